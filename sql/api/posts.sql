-- One row per given post, in the shape of a study's. A post id, if given, tells copies apart.
with completed as (
    select * from given_posts  -- noqa: AM04
    union all by name
    select
        null as post_id,
        null as kind,
        null as reposted_author_id
    where false
),

numbered as (
    select
        author_id::varchar as author_id,
        posted_at::timestamptz as posted_at,
        hashtags::varchar[] as hashtags,
        reposted_author_id::varchar as reposted_author_id,
        coalesce(kind::varchar, 'post') as kind,
        coalesce(post_id::varchar, 'row-' || row_number() over (
            order by author_id, posted_at, kind, hashtags
        )) as post_id
    from completed
)

select distinct on (post_id) *
from numbered
order by post_id, posted_at, author_id
