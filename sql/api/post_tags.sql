-- One row per given post and hashtag, spelled as a study spells it.
with given as (
    select
        post_id,
        unnest(hashtags) as hashtag
    from posts
)

select distinct
    post_id,
    tag_key(trim(hashtag)) as tag
from given
where tag <> ''
