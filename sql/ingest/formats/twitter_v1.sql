-- Twitter API v1.1 and Gnip. A long post has its whole text and tags under `extended_tweet`.
with tweets as (
    select
        source,
        line,
        json,
        parsed(json, '{
            "id": "varchar", "id_str": "varchar", "created_at": "varchar",
            "user": {"id": "varchar", "id_str": "varchar", "screen_name": "varchar"},
            "in_reply_to_status_id": "double", "in_reply_to_status_id_str": "varchar",
            "truncated": "boolean", "edit_history": {"initial_tweet_id": "varchar"},
            "is_quote_status": "boolean", "quoted_status_id_str": "varchar",
            "text": "varchar", "full_text": "varchar",
            "entities": {"hashtags": [{"text": "varchar"}]},
            "extended_tweet": {
                "full_text": "varchar", "entities": {"hashtags": [{"text": "varchar"}]}
            },
            "retweeted_status": {
                "id": "varchar", "id_str": "varchar",
                "user": {"id": "varchar", "id_str": "varchar", "screen_name": "varchar"},
                "text": "varchar", "full_text": "varchar",
                "entities": {"hashtags": [{"text": "varchar"}]},
                "extended_tweet": {
                    "full_text": "varchar", "entities": {"hashtags": [{"text": "varchar"}]}
                }
            }
        }') as tweet
    from records
),

linked as (
    select
        *,
        tweet.retweeted_status as original
    from tweets
)

select
    source,
    line,
    json,
    'post' as item,
    coalesce(tweet.id_str, tweet.id) as post_id,
    tweet.edit_history.initial_tweet_id as first_id,
    coalesce(tweet.user.id_str, tweet.user.id) as author_id,
    tweet.user.screen_name as handle,
    tweet.created_at as posted_at,
    v1_text(tweet) as text,
    v1_tags(tweet) as tags,
    coalesce(
        links_at(json, '$.retweeted_status.extended_tweet.entities.urls[*].expanded_url'),
        links_at(json, '$.retweeted_status.entities.urls[*].expanded_url'),
        links_at(json, '$.extended_tweet.entities.urls[*].expanded_url'),
        links_at(json, '$.entities.urls[*].expanded_url'),
        case when tweet.entities is not null then [] end
    ) as links,
    case when tweet.truncated and tweet.extended_tweet is null then if_cut_short(tweet.text) end
        as remark,
    tweet.in_reply_to_status_id is not null
    or tweet.in_reply_to_status_id_str is not null as is_reply,
    tweet.is_quote_status or tweet.quoted_status_id_str is not null as is_quote,
    coalesce(original.id_str, original.id) as reposted_post_id,
    coalesce(original.user.id_str, original.user.id) as reposted_author_id,
    original.user.screen_name as reposted_handle,
    v1_text(original) as reposted_text,
    v1_tags(original) as reposted_tags
from linked
