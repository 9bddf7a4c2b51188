-- A table of profiles, or a list with an account on each line.
select
    source,
    line,
    fault,
    case
        when concat(author_id, handle).trim() = '' or author_id[1] = '#' then 'notice'
        else 'account'
    end as item,
    author_id,
    filled(handle) as handle
from records
