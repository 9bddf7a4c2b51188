-- One row per given post and hashtag or item, spelled as a study spells it. A repost also has the
-- hashtags of its original, if that is among the posts.
with

written as (
    select
        post_id,
        unnest(coalesce(hashtags, uncut_tags(tags_in(text), text))) as hashtag
    from posts
),

own as (
    select
        post_id,
        tag_key(trim(hashtag)) as tag
    from written
    union all
    select
        post_id,
        trim(item) as tag
    from posts
)

select
    post_id,
    tag
from own
where tag <> ''
union
select
    posts.post_id,
    own.tag
from posts
inner join own on posts.reposted_post_id = own.post_id
where posts.kind = 'repost' and own.tag <> ''
