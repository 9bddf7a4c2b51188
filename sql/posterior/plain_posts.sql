-- The given posts, which need not say whom they repost.
select
    author_id,
    posted_at,
    reposted_author_id
from (
    select * from given_posts
    union all by name
    select null as reposted_author_id
    where false
) as completed
