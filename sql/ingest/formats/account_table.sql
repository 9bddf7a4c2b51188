-- A table of profiles, or a list with an account on each line.
select
    source,
    line,
    fault,
    case
        when
            trim(concat(author_id, handle, follower_id, followee_id)) = '' or author_id[1] = '#'
            then 'notice'
        else 'account'
    end as item,
    coalesce(author_id, follower_id, followee_id) as author_id,
    filled(handle) as handle,
    exact_id(owner_id, false) as owner_id,
    case when follower_id is not null then true when followee_id is not null then false end
        as lists_followers
from records
