-- snscrape's tweets, and twscrape's. `content` became `rawContent` in 2022.
with tweets as (
    select
        *,
        parsed(json, '{
            "id": "varchar", "date": "varchar", "user": {"id": "varchar", "username": "varchar"},
            "content": "varchar", "rawContent": "varchar", "hashtags": ["varchar"],
            "inReplyToTweetId": "varchar", "quotedTweet": {"id": "varchar"},
            "retweetedTweet": {
                "id": "varchar", "user": {"id": "varchar", "username": "varchar"},
                "content": "varchar", "rawContent": "varchar", "hashtags": ["varchar"]
            }
        }') as tweet
    from records
),

linked as (
    select
        *,
        tweet.retweetedtweet as original
    from tweets
)

select
    source,
    line,
    json,
    'post' as item,
    tweet.id as post_id,
    tweet.user.id as author_id,
    tweet.user.username as handle,
    tweet.date as posted_at,
    coalesce(tweet.rawcontent, tweet.content) as text,
    -- Null stands for none, but early versions did not give hashtags at all.
    coalesce(tweet.hashtags, case when contains(json, '"hashtags"') then [] end) as tags,
    coalesce(
        links_at(json, '$.retweetedTweet.links[*].url'),
        links_at(json, '$.retweetedTweet.outlinks[*]'),
        links_at(json, '$.links[*].url'),
        links_at(json, '$.outlinks[*]')
    ) as links,
    tweet.inreplytotweetid is not null as is_reply,
    tweet.quotedtweet is not null as is_quote,
    original.id as reposted_post_id,
    original.user.id as reposted_author_id,
    original.user.username as reposted_handle,
    coalesce(original.rawcontent, original.content) as reposted_text,
    original.hashtags as reposted_tags
from linked
