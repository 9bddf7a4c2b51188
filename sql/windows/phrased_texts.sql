-- One row per post whose text has any of the named phrases. A repost's own text may be cut short or
-- missing, so it has a second row with its original's.
with found as (
    select
        post_id,
        replace(nfc_normalize(text), 'İ', 'i') as wording  -- as `topic_key` spells a phrase
    from posts
    where regexp_matches(wording, $any_phrase, 'i')
)

select
    post_id,
    wording
from found

union all

select
    posts.post_id,
    found.wording
from posts
inner join found on posts.reposted_post_id = found.post_id
where posts.kind = 'repost'
