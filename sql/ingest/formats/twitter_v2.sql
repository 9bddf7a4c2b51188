-- Twitter API v2: pages, a stream's messages, and flattened posts, whose `referenced_tweets` hold
-- the originals themselves. Pages are large, so they are parsed whole and not part by part.
with pages as (
    select
        source,
        line,
        json,
        case
            when contains(json, '"data"')
                then
                    parsed(json, v2_shape(
                        '{"data": [POST], "includes": {"tweets": [POST], "users": [POST]}}'
                    ))
        end as page
    from records
),

entries as (
    select
        source,
        line,
        case when len(page.data) > 0 then null else json end as json,
        unnest(list_concat(
            [
                { 'part': 'post', 'tweet': post }
                for post in case when len(page.data) > 0 then page.data else [v2_single(json)] end
            ],
            [{ 'part': 'original', 'tweet': post } for post in page.includes.tweets],
            [{ 'part': 'author', 'tweet': author } for author in page.includes.users]
        )) as entry
    from pages
),

tweets as (
    select
        * exclude (entry),
        entry.part,
        entry.tweet
    from entries
),

linked as (
    select
        *,
        [link.type for link in tweet.referenced_tweets] as relations,
        tweet.referenced_tweets[list_position(relations, 'retweeted')] as original
    from tweets
)

select
    source,
    line,
    json,
    part as item,
    case when part <> 'author' then tweet.id end as post_id,
    tweet.edit_history_tweet_ids[1] as first_id,
    case when part = 'author' then tweet.id else tweet.author_id end as author_id,
    coalesce(tweet.author.username, tweet.username) as handle,
    case when part = 'post' then tweet.created_at end as posted_at,
    coalesce(tweet.note_tweet.text, tweet.text) as text,
    v2_tags(tweet) as tags,
    coalesce(v2_links(original), v2_links(tweet)) as links,
    case when part = 'post' and tweet.note_tweet.text is null then if_cut_short(tweet.text) end
        as remark,
    list_contains(relations, 'replied_to') as is_reply,
    list_contains(relations, 'quoted') as is_quote,
    -- Without `referenced_tweets` among the fields asked for, only the text shows a repost.
    relations is null and credited_in(tweet.text) is not null as is_repost,
    original.id as reposted_post_id,
    original.author_id as reposted_author_id,
    coalesce(original.author.username, credited_in(tweet.text)) as reposted_handle,
    coalesce(original.note_tweet.text, original.text) as reposted_text,
    v2_tags(original) as reposted_tags
from linked
