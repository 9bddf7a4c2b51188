-- One row per follower, for timelines in memory, where each is an ego.
select
    follower_id as user_id,
    avg((followee_id in (select posts.author_id from posts))::integer) as followee_coverage
from follows
group by follower_id
