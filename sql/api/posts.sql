-- One row per given post, in the shape of a study's. A post id, if given, tells copies apart.
with numbered as (
    select
        author_id::varchar as author_id,
        posted_at::timestamptz as posted_at,
        hashtags::varchar[] as hashtags,
        item::varchar as item,
        text::varchar as text,
        reposted_post_id::varchar as reposted_post_id,
        reposted_author_id::varchar as reposted_author_id,
        coalesce(kind::varchar, 'post') as kind,
        coalesce(post_id::varchar, 'row-' || row_number() over (
            order by author_id, posted_at, kind, hashtags, item, text
        )) as post_id
    from given_posts
    where not list_contains($excluded::varchar[], author_id::varchar)
)

select distinct on (post_id) *
from numbered
order by post_id, posted_at, author_id
