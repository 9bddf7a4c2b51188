-- One row per copy of a repost that names its original and does not hold it.
select
    post_id,
    reposted_post_id
from accepted_posts
where reposted_post_id is not null and not has_original
