-- Bluesky's own records, from Jetstream or `listRecords`. Likes and the rest are notices.
with events as (
    select
        *,
        parsed(json, '{
            "did": "varchar", "uri": "varchar", "value": "json",
            "commit": {"collection": "varchar", "rkey": "varchar", "record": "json"}
        }') as event
    from records
),

contents as (
    select
        *,
        coalesce(
            event.uri, concat_ws('/', 'at:/', event.did, event.commit.collection, event.commit.rkey)
        ) as uri,
        parsed(coalesce(event.commit.record, event.value)::varchar, '{
            "createdAt": "varchar", "text": "varchar", "subject": "json",
            "facets": [{"features": [{"tag": "varchar"}]}], "tags": ["varchar"],
            "reply": {"parent": {"uri": "varchar"}}, "embed": {"record": "json"}
        }') as record
    from events
),

sorted as (
    select
        *,
        case when record is not null then split_part(uri, '/', 4) end as collection
    from contents
)

select
    source,
    line,
    json,
    case
        when collection in ('app.bsky.feed.post', 'app.bsky.feed.repost') then 'post'
        when collection = 'app.bsky.graph.follow' then 'follow'
        when coalesce(event.did, event.uri) is not null then 'notice'
        else 'post'
    end as item,
    case when record is not null then uri end as post_id,
    nullif(did_of(uri), '') as author_id,
    record.createdat as posted_at,
    record.text,
    bluesky_tags(record) as tags,
    record.reply is not null as is_reply,
    record.embed.record is not null as is_quote,
    record.subject ->> 'uri' as reposted_post_id,
    did_of(record.subject ->> 'uri') as reposted_author_id,
    case when collection = 'app.bsky.graph.follow' then did_of(uri) end as follower_id,
    case when collection = 'app.bsky.graph.follow' then record.subject ->> '$' end as followee_id
from sorted
