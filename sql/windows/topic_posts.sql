-- One row per topic and post that has it. A hashtag that is not merged into a named topic is a
-- topic of its own.
with

other_topics as (
    select
        post_id,
        topic
    from named_posts
    union
    select
        post_id,
        unnest([if($links, url, null), if($domains, domain, null)]) as topic
    from post_links
    where $links or $domains
),

post_topics as (
    select
        post_tags.post_id,
        post_tags.tag as topic
    from post_tags
    anti join named_tags on post_tags.tag = named_tags.tag and named_tags.is_merged
    anti join other_topics
        on post_tags.post_id = other_topics.post_id and post_tags.tag = other_topics.topic
    union all
    select
        post_id,
        topic
    from other_topics
    where topic is not null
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
