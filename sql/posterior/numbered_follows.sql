-- One row per follow by an ego. Times are in microseconds, and an unknown one is ±$never.
select
    follower.account as ego,
    followee.account as followee,
    coalesce(epoch_us(follows.followed_at), -$never::bigint) as followed_at,
    coalesce(epoch_us(follows.unfollowed_at), $never::bigint) as unfollowed_at
from follows
inner join accounts as follower on follows.follower_id = follower.user_id
inner join accounts as followee on follows.followee_id = followee.user_id
where follower.is_ego
order by followee.account, follower.account, follows.followed_at
