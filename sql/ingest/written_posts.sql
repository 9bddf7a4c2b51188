-- One row per copy of a post, with its author as the file has it and its time settled.
with copies as not materialized (
    select
        sources.place,
        items.line,
        items.post_id,
        coalesce(items.author_id, sources.owner_id) as author_id,
        items.handle,
        case
            when sources.month_first then coalesce(items.month_first_at, items.posted_at)
            else items.posted_at
        end as posted_at,
        items.date_only and sources.date_only as date_only,
        items.kind,
        items.text,
        items.tags,
        items.has_original,
        items.reposted_post_id,
        items.reposted_author_id,
        items.reposted_handle
    from cached_items as items
    inner join sources on items.source = sources.source
    where items.item = 'post' and sources.gives_posts
)

-- Without an id, a post is known by its content, so that a second export of it is a duplicate.
-- Equal rows with a mere date may be different posts, and are told apart by counting them.
select * replace (coalesce(post_id, content_id(author_id, posted_at, text, tags)) as post_id)
from copies
where post_id is not null or not date_only
union all
select
    * replace (
        content_id(author_id, posted_at, text, tags) || '-' || row_number() over (
            partition by place, content_id(author_id, posted_at, text, tags) order by line
        ) as post_id
    )
from copies
where post_id is null and date_only
