-- One row per topic and post that has it. A hashtag that no named topic claims is its own topic.
with

variants as (
    select
        unnest($tags::varchar[]) as tag,
        unnest($topics::varchar[]) as topic
),

post_topics as (
    select distinct
        post_tags.post_id,
        coalesce(variants.topic, post_tags.tag) as topic
    from post_tags
    left join variants on post_tags.tag = variants.tag
)

select
    post_topics.topic,
    posts.post_id,
    posts.author_id,
    posts.posted_at,
    posts.reposted_post_id,
    posts.reposted_author_id,
    posts.kind = 'repost' as is_repost
from posts
inner join post_topics on posts.post_id = post_topics.post_id
