-- Bluesky's own records, from Jetstream (versions 1 and 2), `listRecords` or a repository.
-- Likes and the rest are notices. Two kinds of notice carry a fact: a deleted follow gives the
-- time at which it ended, and an identity event gives an account's handle.
with messages as (
    select
        *,
        parsed(json, '{
            "did": "varchar", "time_us": "varchar", "kind": "varchar",
            "uri": "varchar", "value": "json", "identity": {"handle": "varchar"},
            "commit": {
                "operation": "varchar", "collection": "varchar", "rkey": "varchar", "record": "json"
            },
            "payload": {
                "did": "varchar", "time": "varchar", "handle": "varchar",
                "identity": {"handle": "varchar"},
                "operation": "varchar", "collection": "varchar", "rkey": "varchar", "record": "json"
            }
        }') as message
    from records
),

events as (
    select
        *,
        coalesce(message.did, message.payload.did, did_of(message.uri)) as did,
        coalesce(message.time_us, message.payload.time) as seen_at,
        coalesce(
            message.commit.collection, message.payload.collection, split_part(message.uri, '/', 4)
        ) as collection,
        coalesce(
            message.uri,
            'at://' || did || '/' || collection || '/'
            || coalesce(message.commit.rkey, message.payload.rkey)
        ) as uri,
        collection = 'app.bsky.graph.follow' as is_follow,
        is_follow and coalesce(message.commit.operation, message.payload.operation) = 'delete'
            as is_unfollow,
        coalesce(message.identity.handle, message.payload.identity.handle, message.payload.handle)
            as handle,
        coalesce(message.commit.record, message.payload.record, message.value)::varchar as content
    from messages
),

contents as (
    select
        *,
        case
            when is_follow or collection in ('app.bsky.feed.post', 'app.bsky.feed.repost')
                then parsed(content, bluesky_shape('RECORD'))
        end as record
    from events
)

select
    source,
    line,
    json,
    case
        when did is not null and record is null then 'notice'
        when is_follow then 'follow'
        -- tagspread's collector marks in this way a post that it holds only because of a repost.
        when message.kind = 'original' then 'original'
        else 'post'
    end as item,
    case when record is not null or is_unfollow then uri end as post_id,
    nullif(did, '') as author_id,
    handle,
    case when handle is null then coalesce(record.createdat, record.created_at) else seen_at end
        as posted_at,
    seen_at,
    record.text,
    bluesky_tags(record) as tags,
    bluesky_links(record) as links,
    record.reply is not null as is_reply,
    record.embed.record is not null as is_quote,
    record.subject ->> 'uri' as reposted_post_id,
    did_of(record.subject ->> 'uri') as reposted_author_id,
    record.via.uri as via_post_id,
    case when is_follow then did end as follower_id,
    case when is_follow then record.subject ->> '$' end as followee_id,
    case when is_unfollow then seen_at end as unfollowed_at
from contents
