-- The given posts, which need not say what kind they are.
select
    author_id,
    posted_at,
    coalesce(kind, 'post') as kind
from (
    select * from given_posts
    union all by name
    select 'post' as kind
    where false
) as completed
