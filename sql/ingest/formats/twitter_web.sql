-- Posts as X's own web pages receive them, which Zeeschuimer saves under `data`. A post whose
-- replies are limited is wrapped once more, under `tweet`.
with wrapped as (
    select
        *,
        coalesce(parsed(json, '{"data": "varchar"}').data, json) as content
    from records
),

tweets as (
    select
        *,
        web_post(content) as tweet
    from wrapped
),

linked as (
    select
        *,
        web_post(tweet.legacy.retweeted_status_result.result) as original,
        tweet.core.user_results.result as author
    from tweets
),

contents as (
    select
        *,
        coalesce(original, tweet) as shown,
        coalesce(original.note_tweet, tweet.note_tweet).note_tweet_results.result as note
    from linked
)

select
    source,
    line,
    json,
    'post' as item,
    coalesce(tweet.rest_id, tweet.legacy.id_str) as post_id,
    tweet.edit_control.initial_tweet_id as first_id,
    coalesce(tweet.legacy.user_id_str, author.rest_id) as author_id,
    coalesce(author.core.screen_name, author.legacy.screen_name) as handle,
    tweet.legacy.created_at as posted_at,
    coalesce(note.text, shown.legacy.full_text) as text,
    [tag.text for tag in coalesce(note.entity_set, shown.legacy.entities).hashtags] as tags,
    [link.expanded_url for link in coalesce(note.entity_set, shown.legacy.entities).urls] as links,
    tweet.legacy.in_reply_to_status_id_str is not null as is_reply,
    tweet.legacy.quoted_status_id_str is not null as is_quote,
    coalesce(original.rest_id, original.legacy.id_str) as reposted_post_id,
    original.legacy.user_id_str as reposted_author_id,
    case when original is not null then tags end as reposted_tags
from contents
