-- One row per copy of a repeated post. The fullest copy is kept, whatever the order of the files.
select
    *,
    case
        when row_number() over fullest_first = 1 then 'kept'
        when author_id = first_value(author_id) over fullest_first then 'duplicate'
        else 'clash'
    end as fate
from post_copies
where hash(post_id) in (select id_hash from repeated_ids)
window fullest_first as (
    partition by post_id
    order by
        date_only asc,
        reposted_post_id is null,
        length(text) desc nulls last,
        posted_at,
        hash(author_id, kind, text, reposted_post_id, reposted_author_id, reposted_handle),
        place asc,
        line asc
)
