-- One row per given post, without its content, as the posterior takes it.
select
    post_id,
    author_id,
    posted_at,
    kind,
    reposted_post_id,
    reposted_author_id
from posts
