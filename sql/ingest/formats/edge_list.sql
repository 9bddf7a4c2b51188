-- A table of follows. Blank lines and comments are notices.
select
    source,
    line,
    fault,
    case
        when
            regexp_matches(concat(follower_id, followee_id), '^( *$|[%#])')
            and (trim(concat(follower_id, followee_id)) = '' or filled(follower_id) is not null)
            then 'notice'
        else 'follow'
    end as item,
    follower_id,
    followee_id,
    filled(followed_at) as posted_at,
    filled(unfollowed_at) as unfollowed_at
from records
