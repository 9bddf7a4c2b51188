-- One row per author or profile, and handle under which it was seen, if any.
with seen as (
    select
        author_id,
        handle,
        posted_at,
        true as is_author
    from written_posts
    union all
    select
        reposted_author_id,
        reposted_handle,
        null as posted_at,
        false as is_author
    from written_posts
    where reposted_author_id is not null
    union all
    select
        author_id,
        handle,
        null as posted_at,
        false as is_author
    from cached_items
    where
        item in ('account', 'author')
        and handle is not null
        and source in (select source from sources)
)

select
    author_id as user_id,
    handle,
    -- Otherwise the handle only stands in for an id.
    coalesce(ltrim(author_id, '@') <> handle, false) as pairs_id_with_handle,
    bool_or(is_author) as is_author,
    max(posted_at) as last_seen_at
from seen
group by author_id, handle
