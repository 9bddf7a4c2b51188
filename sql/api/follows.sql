-- One row per spell of a given follow. A copy with no times adds nothing to one that has them.
select
    follower_id,
    followee_id,
    followed_at,
    unfollowed_at
from follow_spells
union all
select
    follower_id,
    followee_id,
    null as followed_at,
    null as unfollowed_at
from follow_copies
group by follower_id, followee_id
having count(followed_at) + count(unfollowed_at) = 0
order by all
