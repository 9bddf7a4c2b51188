-- One row per repost that names the repost through which its author saw the original.
select
    post_id,
    via_post_id,
    did_of(via_post_id) as via_author_id
from accepted_posts
where via_post_id is not null and fate = 'kept'
