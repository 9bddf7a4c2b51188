-- One row per row of `edges`, with numbers in place of ids.
select
    followers.user_number as follower,
    followees.user_number as followee
from edges
inner join numbered_users as followers on edges.follower_id = followers.user_id
inner join numbered_users as followees on edges.followee_id = followees.user_id
