-- One row per post and hashtag, over all its copies. A repost has its original's, where known:
-- those that came embedded in it, or else those found elsewhere in the input.
with reposts as materialized (
    select
        post_id,
        reposted_post_id
    from accepted_posts
    where reposted_post_id is not null and not has_original
),

-- An original with no tags has one row, whose tag is null.
original_tags as (
    select distinct
        post_id,
        unnest(if(len(tags) = 0, [null], tags)) as tag
    from originals
    where post_id in (select reposted_post_id from reposts)
),

inherited as materialized (
    select
        reposts.post_id,
        original_tags.tag
    from reposts
    inner join original_tags on reposts.reposted_post_id = original_tags.post_id
),

carried as (
    select
        post_id,
        tag
    from inherited
    union all
    select
        post_id,
        unnest(tags) as tag
    from accepted_posts
    anti join inherited using (post_id)
    where len(tags) > 0
)

select distinct
    post_id,
    tag_key(tag) as tag
from carried
where ltrim(tag, '#＃') <> ''
