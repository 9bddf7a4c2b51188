-- Profiles from Twitter's APIs or Mastodon's. twarc2 records whose list it asked for.
with profiles as (
    select
        *,
        parsed(json, '{
            "id": "varchar", "id_str": "varchar",
            "acct": "varchar", "username": "varchar", "screen_name": "varchar", "url": "varchar"
        }') as profile,
        regexp_extract(about, '/users/(\d+)/(following|followers)', ['owner', 'list']) as request
    from records
)

select
    source,
    line,
    json,
    'account' as item,
    coalesce(profile.id_str, profile.id) as author_id,
    coalesce(profile.acct, profile.username, profile.screen_name) as handle,
    full_address(profile.acct, profile.url) as address,
    nullif(request.owner, '') as owner_id,
    nullif(request.list, '') = 'followers' as lists_followers
from profiles
