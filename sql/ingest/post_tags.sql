-- One row per post and hashtag, over all its copies. A repost has its original's, where known:
-- those that came embedded in it, or else those found elsewhere in the input.
-- An event's item keeps its spelling, but for no-break spaces and the form of its accents.
with carried as (
    select
        post_id,
        tag,
        false as is_event
    from inherited_tags
    union all
    select
        post_id,
        tag,
        false as is_event
    from long_forms
    union all
    select
        accepted_posts.post_id,
        unnest(accepted_posts.tags) as tag,
        accepted_posts.is_event
    from accepted_posts
    anti join inherited_tags on accepted_posts.post_id = inherited_tags.post_id
    where len(accepted_posts.tags) > 0
)

select distinct
    post_id,
    if(is_event, nfc_normalize(replace(tag, chr(160), ' ')), tag_key(tag)) as tag
from carried
where is_event or ltrim(tag, '#＃') <> ''
