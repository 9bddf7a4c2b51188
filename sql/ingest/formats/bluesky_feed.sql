-- Bluesky's feeds and search results. A reposted entry gives both the post and the repost.
with entries as (
    select
        *,
        parsed(json, '{
            "post": "json",
            "reason": {
                "uri": "varchar", "indexedAt": "varchar",
                "by": {"did": "varchar", "handle": "varchar"}
            }
        }') as entry
    from records
),

views as (
    select
        *,
        entry.reason,
        parsed(coalesce(entry.post::varchar, json), '{
            "uri": "varchar", "author": {"did": "varchar", "handle": "varchar"},
            "record": {
                "createdAt": "varchar", "text": "varchar",
                "facets": [{"features": [{"tag": "varchar"}]}], "tags": ["varchar"],
                "reply": {"parent": {"uri": "varchar"}}, "embed": {"record": "json"}
            }
        }') as post,
        unnest(if(entry.reason.by is null, [false], [false, true])) as is_repost
    from entries
)

select
    source,
    line,
    json,
    'post' as item,
    -- Older feeds do not give a repost's own address.
    if(is_repost, coalesce(reason.uri, reason.by.did || '/repost/' || post.uri), post.uri)
        as post_id,
    if(is_repost, reason.by.did, post.author.did) as author_id,
    nullif(if(is_repost, reason.by.handle, post.author.handle), 'handle.invalid') as handle,
    if(is_repost, reason.indexedat, post.record.createdat) as posted_at,
    post.record.text,
    bluesky_tags(post.record) as tags,
    post.record.reply is not null as is_reply,
    post.record.embed.record is not null as is_quote,
    case when is_repost then post.uri end as reposted_post_id,
    case when is_repost then post.author.did end as reposted_author_id
from views
