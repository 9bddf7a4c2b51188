-- Bluesky's feeds and search results. A reposted entry gives both the post and the repost.
with entries as (
    select
        *,
        parsed(json, '{
            "post": "json",
            "reason": {
                "uri": "varchar", "indexedAt": "varchar", "indexed_at": "varchar",
                "by": {"did": "varchar", "handle": "varchar"}
            }
        }') as entry
    from records
),

views as (
    select
        *,
        entry.reason,
        parsed(coalesce(entry.post::varchar, json), bluesky_shape('{
            "uri": "varchar", "author": {"did": "varchar", "handle": "varchar"},
            "indexedAt": "varchar", "indexed_at": "varchar", "record": RECORD
        }')) as post,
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
    if(is_repost, reason.by.handle, post.author.handle) as handle,
    case
        when is_repost then coalesce(reason.indexedat, reason.indexed_at)
        else coalesce(post.record.createdat, post.record.created_at)
    end as posted_at,
    case when not is_repost then coalesce(post.indexedat, post.indexed_at) end as seen_at,
    case
        when machine_instant(seen_at) - machine_instant(posted_at) > backdating_margin()
            then 'some posts are dated over a day before Bluesky first saw them, perhaps falsely.'
    end as remark,
    bluesky_links(post.record) as links,
    post.record.text,
    bluesky_tags(post.record) as tags,
    post.record.reply is not null as is_reply,
    post.record.embed.record is not null as is_quote,
    case when is_repost then post.uri end as reposted_post_id,
    case when is_repost then post.author.did end as reposted_author_id
from views
