-- The skipped files that may well hold posts or follows. Their reasons end in advice.
select
    path,
    skipped_because
from input_files
where contains(skipped_because, '. ') and not starts_with(skipped_because, 'it holds ')
order by path
