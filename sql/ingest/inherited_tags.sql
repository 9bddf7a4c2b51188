-- One row per repost that came without its original, and hashtag of that original in the input.
-- An original with no hashtags gives one row, whose tag is null.
with original_tags as (
    select distinct
        post_id,
        unnest(if(len(tags) = 0, [null], tags)) as tag
    from originals
    where post_id in (select bare_reposts.reposted_post_id from bare_reposts)
)

select
    bare_reposts.post_id,
    original_tags.tag
from bare_reposts
inner join original_tags on bare_reposts.reposted_post_id = original_tags.post_id
