-- One row per copy of a post, with its author as the file has it and its time settled.
select
    sources.place,
    items.line,
    items.position,
    items.post_id,
    items.version_id,
    coalesce(items.author_id, sources.owner_id) as author_id,
    items.handle,
    items.address,
    in_order(sources.month_first, items.month_first_at, items.posted_at) as posted_at,
    items.date_only and sources.date_only as date_only,
    items.kind,
    items.text,
    items.tags,
    items.links,
    items.is_event,
    items.has_original,
    items.reposted_post_id,
    items.reposted_author_id,
    items.reposted_handle,
    items.via_post_id
from cached_items as items
inner join sources on items.source = sources.source
where items.item = 'post' and sources.gives_posts
