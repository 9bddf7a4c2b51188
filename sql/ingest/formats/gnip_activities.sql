-- Gnip's Activity Streams. Ids end in a number, and a repost is a `share` of its `object`.
with activities as (
    select
        *,
        parsed(json, replace('{POST, "verb": "varchar", "object": {POST}}', 'POST', '
            "id": "varchar", "postedTime": "varchar", "body": "varchar",
            "actor": {"id": "varchar", "preferredUsername": "varchar"},
            "inReplyTo": {"link": "varchar"}, "twitter_quoted_status": {"id": "varchar"},
            "twitter_entities": {
                "hashtags": [{"text": "varchar"}], "urls": [{"expanded_url": "varchar"}]
            },
            "long_object": {"body": "varchar", "twitter_entities": {
                "hashtags": [{"text": "varchar"}], "urls": [{"expanded_url": "varchar"}]
            }}
        ')) as post
    from records
),

shares as (
    select
        *,
        case when post.verb = 'share' then post.object end as original
    from activities
),

linked as (
    select
        *,
        coalesce(
            original.long_object.twitter_entities,
            original.twitter_entities,
            post.long_object.twitter_entities,
            post.twitter_entities
        ) as entities
    from shares
)

select
    source,
    line,
    json,
    case when post.verb not in ('post', 'share') then 'notice' else 'post' end as item,
    split_part(post.id, ':', -1) as post_id,
    split_part(post.actor.id, ':', -1) as author_id,
    post.actor.preferredusername as handle,
    post.postedtime as posted_at,
    coalesce(post.long_object.body, post.body) as text,
    [tag.text for tag in entities.hashtags] as tags,
    [link.expanded_url for link in entities.urls] as links,
    post.inreplyto is not null as is_reply,
    post.twitter_quoted_status is not null as is_quote,
    split_part(original.id, ':', -1) as reposted_post_id,
    split_part(original.actor.id, ':', -1) as reposted_author_id,
    original.actor.preferredusername as reposted_handle,
    case when original is not null then tags end as reposted_tags
from linked
