-- The given rows of topics and posts, which need not say anything of reposts.
with

completed as (
    select * from given_topic_posts
    union all by name
    select
        false as is_repost,
        null as reposted_post_id,
        null as reposted_author_id
    where false
)

select
    topic,
    post_id,
    author_id,
    posted_at,
    coalesce(is_repost, false) as is_repost,
    reposted_post_id,
    reposted_author_id
from completed
