-- One row per author or profile, and handle under which it was seen, if any.
with seen as (
    select
        author_id,
        handle,
        address,
        posted_at,
        true as is_author
    from written_posts
    union all by name
    select
        reposted_author_id as author_id,
        reposted_handle as handle
    from written_posts
    where reposted_author_id is not null
    union all by name
    select
        author_id,
        handle,
        address,
        posted_at
    from cached_items
    where
        item in ('account', 'author', 'notice')
        and handle is not null
        and author_id is not null
        and source in (select source from sources)
)

select
    author_id as user_id,
    handle,
    address,
    -- Otherwise the handle only stands in for an id.
    coalesce(ltrim(author_id, '@') <> handle, false) as pairs_id_with_handle,
    coalesce(bool_or(is_author), false) as is_author,
    max(posted_at) as last_seen_at
from seen
group by author_id, handle, address
