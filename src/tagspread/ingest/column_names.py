"""The names under which tables have each of our columns, and the exports that are known whole."""

from collections.abc import Mapping
from dataclasses import dataclass

from tagspread.ingest.grids import column_key

# A name before a `|` says more than one after it, and is preferred. Names that no `|` parts are
# rivals: if a table has two of them, with different values, the user is asked.
USUAL_NAMES = {
    "post_id": "post_id | tweet_id_str | tweet_id status_id | id_str | id | uri | message_id",
    "author_id": "author_id | user_id_str | user_id account_id | author_did user_did | did"
    " | from_user_id_str | from_user_id",
    "handle": "author_username author_screen_name author_handle | user_screen_name screen_name"
    " user_handle handle twitter_screen_name account_acct acct account_address | user_username"
    " username account_username | from_user author user account",
    "server": "instance | server",
    "posted_at": "posted_at | timestamp_utc created_at tweet_created_at created_utc datetime"
    " timestamp tweet_time tweet_date post_time post_date record_created_at published_at"
    " date_created created date time",
    "time_zone": "timezone | tz | utc_offset",
    "text": "full_text | text | tweet_text raw_content post_text record_text | content tweet"
    " message body post",
    "long_text": "extended_tweet_full_text | note_tweet_text",
    "hashtags": "hashtags | entities_hashtags | hashtag | tags tag",
    "links": "entities_urls | urls_expanded_url | expanded_urls | expanded_url | links | urls",
    "item": "item | item_id",
    "kind": "kind | tweet_type | post_type",
    "is_repost": "is_repost | is_retweet",
    "edit_history": "edit_history_tweet_ids",
    "reposted_post_id": "reposted_post_id | referenced_tweets_retweeted_id"
    " | retweeted_status_id_str | retweeted_status_id | retweet_status_id | retweeted_tweet_id"
    " | retweeted_id | retweet_tweet_id | retweet_id | reblog_id",
    "reposted_author_id": "reposted_author_id | retweeted_status_user_id_str"
    " | retweeted_status_user_id | retweeted_user_id | retweet_user_id | retweet_author_id"
    " | reblog_account_id",
    "reposted_handle": "retweeted_status_user_screen_name | retweeted_username"
    " | retweet_screen_name | retweeted_user | retweet_author_username | reblog_account_acct",
    "reposted_text": "retweet_full_text | retweet_text | retweeted_status_full_text"
    " | reblog_content",
    "replied_to": "in_reply_to_status_id | in_reply_to_status_id_str | reply_to_status_id"
    " | to_tweet_id | referenced_tweets_replied_to_id | in_reply_to_tweet_id | in_reply_to_id",
    "quoted": "quoted_status_id | referenced_tweets_quoted_id | quoted_id | quoted_tweet_id",
    "follower_id": "follower_id | follower_user_id follower_did | follower | follower_handle"
    " follower_screen_name follower_username | follower_name followed_by friend_of friends_of",
    "followee_id": "followee_id | followed_id friend_id following_id followee_user_id"
    " followed_user_id followee_did | followee followed friend | followee_handle"
    " followee_screen_name followee_username friend_screen_name | followee_name follower_of"
    " followers_of",
    "followed_at": "followed_at | followed_on follow_date follow_time following_since",
    "unfollowed_at": "unfollowed_at | unfollowed_on unfollow_date unfollow_time",
    # In a table of profiles, the account whose list it is.
    "owner_id": "from_id ego_id owner_id source_id seed_id | ego owner seed source_user",
    "relation": "relationship | relation | edge_type | interaction | type",
}
USUAL_KEYS = {
    name: [list(map(column_key, rivals.split())) for rivals in usual.split("|")]
    for name, usual in USUAL_NAMES.items()
}
# Every column that a table's projection can read. Those added here have no usual name.
COLUMNS = (
    *USUAL_NAMES,
    *("time_of_day", "more_hashtags", "joined_at", "reposter_id", "reposter_handle", "reposted_at"),
)


@dataclass(frozen=True)
class Export:
    """A collector's table, known by having every column in `signature`.

    `columns` gives its names where the usual ones would mislead. An empty name leaves one out.
    """

    name: str
    signature: str
    columns: Mapping[str, str]


EXPORTS = (
    Export(
        "twarc-csv",
        "id author_id referenced_tweets.retweeted.id",
        {"posted_at": "created_at", "hashtags": "entities.hashtags"},
    ),
    # rtweet cuts a repost's hashtags short.
    Export("rtweet", "user_id status_id retweet_status_id", {"hashtags": ""}),
    Export(
        "minet, Bluesky",
        "did uri user_did timestamp_utc",
        {
            "post_id": "uri",
            "author_id": "user_did",
            "posted_at": "timestamp_utc",
            "text": "original_text",
            "quoted": "quoted_uri",
            "reposter_id": "repost_by_user_did",
            "reposter_handle": "repost_by_user_handle",
            "reposted_at": "repost_timestamp_utc",
            "hashtags": "",
        },
    ),
    # minet strips accents from hashtags, and adds those of a quoted post.
    Export("minet", "id timestamp_utc user_id collected_via", {"hashtags": ""}),
    Export(
        "Scweet",
        "UserScreenName UserName Timestamp Embedded_text",
        {"handle": "UserName", "text": "Embedded_text"},
    ),
    Export(
        "Meltwater",
        "Hit_Sentence Influencer Date",
        {"author_id": "Twitter Id", "handle": "Influencer", "text": "Hit Sentence"},
    ),
    # A widely copied tweepy script saves display names alone. The day of joining parts namesakes.
    Export(
        "posts by display name",
        "user_name user_created date text",
        {"author_id": "user_name", "handle": "", "joined_at": "user_created"},
    ),
)


def export_with(keys: list[str]) -> Export | None:
    """The known export that has this header, if any."""
    present = set(keys)
    return next((e for e in EXPORTS if present >= set(map(column_key, e.signature.split()))), None)
