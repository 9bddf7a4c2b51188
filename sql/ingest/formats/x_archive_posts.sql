-- An X account archive's posts. They do not name their author, and a repost shows only in its text.
with tweets as (
    select
        source,
        line,
        json,
        parsed(coalesce(parsed(json, '{"tweet": "varchar"}').tweet, json), '{
            "id_str": "varchar", "created_at": "varchar", "full_text": "varchar",
            "in_reply_to_status_id_str": "varchar",
            "edit_info": {"edit": {"initialTweetId": "varchar"}},
            "entities": {
                "hashtags": [{"text": "varchar"}], "urls": [{"expanded_url": "varchar"}],
                "user_mentions": [{"id_str": "varchar", "screen_name": "varchar"}]
            }
        }') as tweet
    from records
),

linked as (
    select
        *,
        credited_in(tweet.full_text) as credited
    from tweets
)

select
    source,
    line,
    json,
    'post' as item,
    tweet.id_str as post_id,
    tweet.edit_info.edit.initialtweetid as first_id,
    true as lacks_author,
    tweet.created_at as posted_at,
    tweet.full_text as text,
    [hashtag.text for hashtag in tweet.entities.hashtags] as tags,
    [link.expanded_url for link in tweet.entities.urls] as links,
    credited is not null as is_repost,
    tweet.in_reply_to_status_id_str is not null as is_reply,
    -- An account that no longer exists has the id -1.
    [
        nullif(mention.id_str, '-1') for mention in tweet.entities.user_mentions
        if mention.screen_name = credited
    ][1] as reposted_author_id,
    credited as reposted_handle
from linked
