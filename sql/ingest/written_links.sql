-- One row per copy of a post and link as it is written. A repost has its original's, where known.
with inherited as (
    select
        bare_reposts.post_id,
        originals.links
    from originals
    inner join bare_reposts on originals.post_id = bare_reposts.reposted_post_id
)

select
    post_id,
    unnest(links) as link
from inherited
union all
select
    accepted_posts.post_id,
    unnest(accepted_posts.links) as link
from accepted_posts
anti join inherited on accepted_posts.post_id = inherited.post_id
