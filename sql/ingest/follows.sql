-- One row per follow.
select
    follower_id,
    followee_id
from distinct_follows
where follower_id <> followee_id
