-- One row per user and topic: the first post in which they used it.
select
    author_id as user_id,
    topic,
    posted_at as adopted_at,
    post_id,
    reposted_author_id,
    is_repost,
    coalesce(posted_at >= getvariable('period_start'), true)
    and coalesce(posted_at < getvariable('period_end'), true) as is_fresh
from topic_posts
qualify row_number() over (
    partition by author_id, topic
    -- Ids grow with time and settle posts made in the same second. As text, shorter is smaller.
    order by posted_at, length(post_id::varchar), post_id
) = 1
