-- One row per follow by an ego.
select
    follower.account as ego,
    followee.account as followee
from follows
inner join accounts as follower on follows.follower_id = follower.user_id
inner join accounts as followee on follows.followee_id = followee.user_id
where follower.is_ego
