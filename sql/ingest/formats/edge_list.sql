-- A table of follows. Blank lines and comments are notices.
select
    source,
    line,
    fault,
    case
        when concat(follower_id, followee_id).trim() = '' then 'notice'
        when follower_id[1] in ('#', '%') and follower_id <> '#N/A' then 'notice'
        else 'follow'
    end as item,
    follower_id,
    followee_id
from records
