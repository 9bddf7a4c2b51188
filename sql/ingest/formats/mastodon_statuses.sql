-- Mastodon statuses. Their content is HTML, and a boost holds its original under `reblog`.
with statuses as (
    select
        *,
        parsed(json, '{
            "id": "varchar", "created_at": "varchar", "in_reply_to_id": "varchar",
            "account": {"id": "varchar", "acct": "varchar", "url": "varchar"},
            "quote": {"state": "varchar"},
            "content": "varchar", "tags": [{"name": "varchar"}],
            "reblog": {
                "id": "varchar", "account": {"id": "varchar", "acct": "varchar"},
                "content": "varchar", "tags": [{"name": "varchar"}]
            }
        }') as status
    from records
)

select
    source,
    line,
    json,
    'post' as item,
    status.id as post_id,
    status.account.id as author_id,
    status.account.acct as handle,
    full_address(status.account.acct, status.account.url) as address,
    status.created_at as posted_at,
    without_html(coalesce(status.reblog.content, status.content)) as text,
    links_in_html(coalesce(status.reblog.content, status.content)) as links,
    [tag.name for tag in status.tags] as tags,
    status.in_reply_to_id is not null as is_reply,
    status.quote is not null as is_quote,
    status.reblog.id as reposted_post_id,
    status.reblog.account.id as reposted_author_id,
    status.reblog.account.acct as reposted_handle,
    [tag.name for tag in status.reblog.tags] as reposted_tags
from statuses
