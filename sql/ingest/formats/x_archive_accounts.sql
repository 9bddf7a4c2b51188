-- An X account archive's own account, or the accounts that it follows or is followed by.
with entries as (
    select
        *,
        parsed(json, '{
            "account": {"accountId": "varchar", "username": "varchar"},
            "following": {"accountId": "varchar"},
            "follower": {"accountId": "varchar"}
        }') as entry
    from records
)

select
    source,
    line,
    json,
    'account' as item,
    coalesce(entry.account.accountid, entry.following.accountid, entry.follower.accountid)
        as author_id,
    entry.account.username as handle,
    entry.follower is not null as lists_followers
from entries
