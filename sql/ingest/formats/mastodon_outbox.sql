-- The `outbox.json` of a Mastodon account's archive. It names accounts and posts by their web
-- addresses, and a boost holds only the address of its original. Direct messages are notices.
with activities as (
    select
        *,
        parsed(json, '{
            "id": "varchar", "type": "varchar", "actor": "varchar", "published": "varchar",
            "to": ["varchar"], "cc": ["varchar"], "object": "json"
        }') as activity
    from records
),

notes as (
    select
        *,
        parsed(activity.object::varchar, '{
            "id": "varchar", "inReplyTo": "varchar", "content": "varchar",
            "tag": [{"type": "varchar", "name": "varchar"}]
        }') as note,
        list_concat(activity.to, activity.cc)::varchar as audience,
        case
            when activity.type = 'Announce'
                then coalesce(activity.object ->> 'id', activity.object ->> '$')
        end as boosted
    from activities
)

select
    source,
    line,
    json,
    case
        when activity.type not in ('Create', 'Announce') then 'notice'
        when activity.to is not null and not regexp_matches(audience, 'Public|/followers')
            then 'notice'
        else 'post'
    end as item,
    case when boosted is null then coalesce(note.id, activity.id) else activity.id end as post_id,
    coalesce(address_in(activity.actor), activity.actor) as author_id,
    activity.published as posted_at,
    without_html(note.content) as text,
    [tag.name for tag in note.tag if tag.type = 'Hashtag'] as tags,
    links_in_html(note.content) as links,
    note.inreplyto is not null as is_reply,
    boosted as reposted_post_id,
    address_in(boosted) as reposted_author_id
from notes
