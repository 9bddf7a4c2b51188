"""Every format that can be read. To add one, write its projection and declare it here.

A projection is a file in `sql/ingest/formats/`. It selects from `records` those columns of
`sql/ingest/no_fields.sql` that the format can fill.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

POSTS, FOLLOWS, EITHER = ("posts",), ("follows",), ("posts", "follows")


@dataclass(frozen=True, eq=False)
class Format:
    """A format, and for JSON the way to recognise and unwrap a record.

    A record is of the format if it has all the paths in one of the `signs`; a path goes into the
    first element of a list. `parts` says where a page keeps its records, and what they are.
    `about` is where it says whose list it is. `roles` are the inputs as which it is read.
    A list of accounts that `needs_owner` is an error among the follows without one.
    """

    name: str
    projection: str
    roles: tuple[str, ...]
    signs: tuple[str, ...] = ()
    parts: Mapping[str, str] = field(default_factory=dict)
    about: str = "$.__twarc.url"
    needs_owner: bool = False

    def recognises(self, record: object) -> bool:
        """Whether a JSON record is of this format."""
        return any(all(_has(record, path) for path in paths) for paths in self._sign_paths)

    @cached_property
    def _sign_paths(self) -> list[list[list[str]]]:
        return [[path.split(".") for path in sign.split()] for sign in self.signs]


def _has(value: object, path: list[str]) -> bool:
    for key in path:
        value = value[0] if isinstance(value, list) and value else value
        if not isinstance(value, dict) or value.get(key) is None:
            return False
        value = value[key]
    return True


@cache
def post_table_of(collector: str) -> Format:
    """The format of a known collector's table of posts."""
    return Format(collector, "post_table", POSTS)


POST_TABLE = Format("table of posts", "post_table", POSTS)
TIMELINE_TABLE = Format("table of one account's posts", "post_table", POSTS)
EVENT_LOG = Format("event log", "event_log", POSTS)
EDGE_LIST = Format("edge list", "edge_list", FOLLOWS)
BARE_EDGE_LIST = Format("edge list, first follows second", "edge_list", FOLLOWS)
GRAPH_FILE = Format("graph file", "edge_list", FOLLOWS)
OWNED_LISTS = Format("lists of accounts with their owners", "account_table", FOLLOWS)
ACCOUNT_TABLE = Format("table of accounts", "account_table", EITHER)
ACCOUNT_LIST = Format("list of accounts", "account_table", FOLLOWS, needs_owner=True)

ARCHIVE_ACCOUNT = Format("X archive account", "x_archive_accounts", EITHER, ("account.accountId",))
ID_LIST = Format(
    "Twitter v1.1 id list",
    "twitter_ids",
    FOLLOWS,
    ("ids",),
    parts={"$.ids": "account"},
    about="$.user_id",
    needs_owner=True,
)

BLUESKY_REPOSITORY = Format("Bluesky repository", "bluesky_records", EITHER, ("uri value",))

# The first that recognises a record is taken.
JSON_FORMATS = (
    Format("snscrape", "snscrape", POSTS, ("date user.username id",)),
    Format(
        "Twitter v1.1",
        "twitter_v1",
        POSTS,
        ("user.id_str created_at", "user.id created_at", "delete.status", "limit.track"),
    ),
    Format(
        "Twitter v1.1 search", "twitter_v1", POSTS, ("statuses.user",), parts={"$.statuses": "post"}
    ),
    Format(
        "Twitter v2", "twitter_v2", POSTS, ("data.id data.text", "id author_id text created_at")
    ),
    Format("X archive posts", "x_archive_posts", POSTS, ("tweet.id_str tweet.full_text",)),
    Format("X archive long posts", "x_archive_long_posts", POSTS, ("noteTweet.core",)),
    Format("X archive posts, 2019", "x_archive_posts", POSTS, ("id_str full_text retweeted",)),
    Format(
        "X web pages, Zeeschuimer",
        "twitter_web",
        POSTS,
        ("data.legacy.full_text", "data.tweet.legacy.full_text", "rest_id legacy.full_text"),
    ),
    Format("Gnip activities", "gnip_activities", POSTS, ("verb postedTime actor.id",)),
    Format(
        "Mastodon outbox",
        "mastodon_outbox",
        POSTS,
        ("orderedItems.actor",),
        parts={"$.orderedItems": "post"},
    ),
    Format("Mastodon statuses", "mastodon_statuses", POSTS, ("account.acct created_at",)),
    Format("Bluesky feed", "bluesky_feed", POSTS, ("feed.post",), parts={"$.feed": "post"}),
    Format("Bluesky search", "bluesky_feed", POSTS, ("posts.record",), parts={"$.posts": "post"}),
    Format("Bluesky posts", "bluesky_feed", POSTS, ("post.record", "uri author.did record")),
    Format(
        "Bluesky Jetstream",
        "bluesky_records",
        EITHER,
        ("did time_us kind", "payload.did payload.time", "uri value.$type", "uri value.py_type"),
    ),
    Format(
        "Bluesky records",
        "bluesky_records",
        EITHER,
        ("records.uri records.value",),
        parts={"$.records": "post"},
    ),
    Format(
        "Bluesky follows",
        "bluesky_accounts",
        EITHER,
        ("subject.did follows", "subject.did followers"),
        parts={"$.follows": "followee", "$.followers": "follower"},
        about="$.subject",
    ),
    ARCHIVE_ACCOUNT,
    Format(
        "X archive follows",
        "x_archive_accounts",
        FOLLOWS,
        ("following.accountId", "follower.accountId"),
        needs_owner=True,
    ),
    Format(
        "Twitter profiles",
        "accounts",
        EITHER,
        ("data.username data.id includes __twarc.url", "users.username"),
        parts={"$.data": "account", "$.users": "account"},
    ),
    Format(
        "Twitter accounts",
        "accounts",
        EITHER,
        (
            "data.username data.id",
            "users.screen_name",
            "id screen_name followers_count",
            "id username name",
        ),
        parts={"$.data": "account", "$.users": "account"},
        needs_owner=True,
    ),
    Format("Mastodon accounts", "accounts", EITHER, ("id acct",), needs_owner=True),
    ID_LIST,
)
