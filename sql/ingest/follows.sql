-- One row per follow, or per spell of a follow that ended and began again.
select
    follower_id,
    followee_id,
    followed_at,
    unfollowed_at
from kept_follows
where not is_left_out
