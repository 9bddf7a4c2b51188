-- One row per topic and post that has it. A hashtag that is not merged into a named topic is a
-- topic of its own.
with post_topics as (
    select
        post_id,
        tag as topic
    from post_tags
    where tag not in (
        select named_tags.tag from named_tags
        where named_tags.is_merged
    )
    union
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
where post_topics.topic is not null
