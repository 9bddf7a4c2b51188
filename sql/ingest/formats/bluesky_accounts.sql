-- Bluesky's `getFollows` and `getFollowers`.
with profiles as (
    select
        *,
        parsed(json, '{"did": "varchar", "handle": "varchar"}') as profile
    from records
)

select
    source,
    line,
    json,
    'account' as item,
    profile.did as author_id,
    profile.handle,
    about ->> 'did' as owner_id,
    part = 'follower' as lists_followers
from profiles
