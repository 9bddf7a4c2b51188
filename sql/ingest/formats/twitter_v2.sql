-- Twitter API v2. In flattened posts, `referenced_tweets` hold the originals themselves.
with tweets as (
    select
        source,
        line,
        json,
        part,
        parsed(json, '{
            "id": "varchar", "author_id": "varchar", "created_at": "varchar",
            "username": "varchar", "author": {"username": "varchar"},
            "text": "varchar", "entities": {"hashtags": [{"tag": "varchar"}]},
            "note_tweet": {"text": "varchar", "entities": {"hashtags": [{"tag": "varchar"}]}},
            "referenced_tweets": [{
                "type": "varchar", "id": "varchar", "author_id": "varchar",
                "author": {"username": "varchar"},
                "text": "varchar", "entities": {"hashtags": [{"tag": "varchar"}]},
                "note_tweet": {"text": "varchar", "entities": {"hashtags": [{"tag": "varchar"}]}}
            }]
        }') as tweet
    from records
),

linked as (
    select
        *,
        [link.type for link in tweet.referenced_tweets] as links,
        tweet.referenced_tweets[list_position(links, 'retweeted')] as original
    from tweets
)

select
    source,
    line,
    json,
    coalesce(part, 'post') as item,
    tweet.id as post_id,
    case when part = 'author' then tweet.id else tweet.author_id end as author_id,
    coalesce(tweet.author.username, tweet.username) as handle,
    tweet.created_at as posted_at,
    coalesce(tweet.note_tweet.text, tweet.text) as text,
    v2_tags(tweet) as tags,
    list_contains(links, 'replied_to') as is_reply,
    list_contains(links, 'quoted') as is_quote,
    -- Without `referenced_tweets` among the fields asked for, only the text shows a repost.
    links is null and credited_in(tweet.text) is not null as is_repost,
    original.id as reposted_post_id,
    original.author_id as reposted_author_id,
    coalesce(original.author.username, credited_in(tweet.text)) as reposted_handle,
    coalesce(original.note_tweet.text, original.text) as reposted_text,
    v2_tags(original) as reposted_tags
from linked
