-- One row per follower, for timelines in memory, where each is an ego.
with pairs as (
    select distinct
        follower_id,
        followee_id
    from follows
)

select
    follower_id as user_id,
    count(*) as followees,
    count(*) filter (followee_id in (select posts.author_id from posts)) as observed_followees,
    observed_followees / followees as followee_coverage
from pairs
group by follower_id
