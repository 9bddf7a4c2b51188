-- An X account archive's `note-tweet.js`: the whole text of posts that `tweets.js` has cut short.
with notes as (
    select
        *,
        parsed(json, '{"noteTweet": {"createdAt": "varchar", "core": {"text": "varchar"}}}')
            as entry
    from records
)

select
    source,
    line,
    json,
    'long form' as item,
    true as lacks_post_id,
    entry.notetweet.createdat as posted_at,
    entry.notetweet.core.text
from notes
