-- One row per user with a post.
select
    author_id as user_id,
    count(*) as posts,
    min(posted_at) as first_post_at,
    max(posted_at) as last_post_at
from posts
group by author_id
