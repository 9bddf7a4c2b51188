-- One row: the counts of all files together.
select
    count(*) filter (where skipped_because is null) as files,
    sum(posts)::bigint as posts,
    sum(follows)::bigint as follows,
    sum(duplicates)::bigint as duplicates,
    sum(notices)::bigint as notices
from input_files
