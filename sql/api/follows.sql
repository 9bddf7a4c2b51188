-- One row per given follow, without repeats or self-follows.
select distinct
    follower_id::varchar as follower_id,
    followee_id::varchar as followee_id
from given_follows
where follower_id::varchar <> followee_id::varchar
