"""What a table holds, and in which columns, told from its header."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from tagspread.ingest import formats
from tagspread.ingest.formats import Format
from tagspread.ingest.saved_cells import Grid, column_key, grids, refuse_twins
from tagspread.ingest.sources import Source

# The usual names of each column, the most telling first.
USUAL_NAMES = {
    "post_id": "post_id tweet_id status_id id_str tweet_id_str id uri message_id",
    "author_id": "author_id user_id_str user_id account_id author_did did from_user_id_str"
    " from_user_id",
    "handle": "author_username user_screen_name screen_name author_handle user_handle handle"
    " user_username username acct account_address from_user author user account",
    "posted_at": "posted_at timestamp_utc created_at tweet_created_at created_utc datetime"
    " timestamp tweet_time published_at date_created created date time",
    "text": "full_text text tweet_text raw_content content tweet post_text message body post",
    "hashtags": "hashtags entities_hashtags hashtag tags tag",
    "item": "item item_id",
    "kind": "kind tweet_type post_type",
    "is_repost": "is_repost is_retweet",
    "reposted_post_id": "reposted_post_id referenced_tweets_retweeted_id retweeted_status_id_str"
    " retweeted_status_id retweet_status_id retweeted_tweet_id retweeted_id retweet_tweet_id"
    " retweet_id reblog_id",
    "reposted_author_id": "reposted_author_id retweeted_status_user_id retweeted_user_id"
    " retweet_user_id",
    "reposted_handle": "retweeted_status_user_screen_name retweeted_username retweet_screen_name"
    " retweeted_user",
    "reposted_text": "retweet_text",
    "replied_to": "in_reply_to_status_id in_reply_to_status_id_str reply_to_status_id to_tweet_id"
    " referenced_tweets_replied_to_id in_reply_to_tweet_id in_reply_to_id",
    "quoted": "quoted_status_id referenced_tweets_quoted_id quoted_id quoted_tweet_id",
    "follower_id": "follower_id follower follower_user_id follower_did follower_handle"
    " follower_screen_name follower_username follower_name",
    "followee_id": "followee_id followee followed_id followed friend_id friend following_id"
    " followee_user_id followed_user_id followee_did followee_handle followee_screen_name"
    " followee_username followee_name friend_screen_name",
    "followed_at": "followed_at followed_on follow_date follow_time following_since",
    "unfollowed_at": "unfollowed_at unfollowed_on unfollow_date unfollow_time",
}
USUAL_KEYS = {name: list(map(column_key, usual.split())) for name, usual in USUAL_NAMES.items()}
COLUMNS = (*USUAL_NAMES, "time_of_day")
FOLLOW_TIMES = ("followed_at", "unfollowed_at")
# In a wider table these are a profile's counts.
PAIR_KEYS = {
    "follower_id": ["followers"],
    "followee_id": ["following", "follows", "friends", "followees"],
}
# Names for the ends of an edge that do not say who follows whom.
EDGE_ENDS = re.compile(
    r"(source|src|from|target|dst|to|node|user|id|[uvij])(node|user)?(id)?[12ab]?"
)
TARGET = re.compile(r"target|dst|to")
NUMBER = re.compile(r"-?\d[\d.,]*([eE]\+?\d+)?")
ACCOUNT = re.compile(r"@?[\w.:@+-]+")
ABOUT_FOLLOWS = re.compile(r"follow|friend|edge|graph|network", re.IGNORECASE)

# Collectors' tables are told by a column of their own. Two have a column of hashtags that is worse
# than their text: rtweet cuts a repost's short, and minet strips accents.
COLLECTORS = {
    "referencedtweetsretweetedid": formats.TWARC_CSV,
    "retweetstatusid": formats.RTWEET,
    "collectedvia": formats.MINET,
}
TAGS_FROM_TEXT = (formats.RTWEET, formats.MINET)


# A format, and the place of each of its columns.
Found = tuple[Format, dict[str, int]]


@dataclass(frozen=True)
class Reading:
    """A source's format, and the way to read its records."""

    format: Format
    read: Callable[[], Iterator[pa.Table]]
    header: Sequence[str] = ()


def recognise_table(source: Source, mapped: Mapping[str, str], named: bool) -> Reading | None:
    """How to read the table, if its header or failing that its shape tells."""
    seen = []
    for grid in grids(source):
        if reading := recognise_header(source, grid, mapped):
            return reading
        seen.append(grid)
    trusted = named or bool(ABOUT_FOLLOWS.search(source.label.rpartition("/")[2]))
    return next(filter(None, (_by_shape(grid, trusted) for grid in seen)), None)


def recognise_header(source: Source, grid: Grid, mapped: Mapping[str, str]) -> Reading | None:
    """How to read the grid, if it has a header of known names."""
    for index, header in grid.headers():
        if found := _by_header(list(map(column_key, header)), mapped, grid.is_spaced):
            format, columns = found
            refuse_twins(source, header, columns.values())
            return Reading(format, partial(grid.read, index + 1, len(header), columns), header)
    return None


def _by_header(keys: list[str], mapped: Mapping[str, str], is_spaced: bool) -> Found | None:
    columns = _match(keys, mapped)
    author = columns.get("author_id", columns.get("handle"))
    has_content = "text" in columns or "hashtags" in columns
    if author is not None and "posted_at" in columns and has_content and not is_spaced:
        return _posts(keys, columns, mapped)
    if author is not None and {"posted_at", "item"} <= columns.keys():
        return formats.EVENT_LOG, columns
    if ends := _edge_ends(keys, columns, author):
        times = {name: columns[name] for name in FOLLOW_TIMES if name in columns}
        return formats.EDGE_LIST, ends | times
    return None if has_content or is_spaced else _accounts(keys, columns)


def _posts(keys: list[str], columns: dict[str, int], mapped: Mapping[str, str]) -> Found:
    format = next((COLLECTORS[key] for key in keys if key in COLLECTORS), formats.POST_TABLE)
    has_choice = {"text", "hashtags"} <= columns.keys() and "hashtags" not in mapped
    # Beside a text, a column that is merely called `tags` may hold any kind of label.
    if has_choice and (format in TAGS_FROM_TEXT or "hashtag" not in keys[columns["hashtags"]]):
        del columns["hashtags"]
    if keys[columns["posted_at"]] == "date" and "time" in keys:
        columns["time_of_day"] = keys.index("time")
    return format, columns


def _accounts(keys: list[str], columns: dict[str, int]) -> Found | None:
    if "id" in keys and "post_id" in columns:
        columns.setdefault("author_id", keys.index("id"))
    account: dict[str, int] = {
        name: columns[name] for name in ("author_id", "handle") if name in columns
    }
    # With a post's id, these are posts whose text or time is not recognised.
    if len(account) == 2 and columns.get("post_id", account["author_id"]) == account["author_id"]:
        return formats.ACCOUNT_TABLE, account
    listed = {
        name: columns[name] for name in ("author_id", "handle", *PAIR_KEYS) if name in columns
    }
    if listed and (len(keys) == 1 or "accountaddress" in keys):
        return formats.ACCOUNT_LIST, listed
    return None


def _match(keys: list[str], mapped: Mapping[str, str]) -> dict[str, int]:
    """The settings' names come first. Tables without such a column fall back on the usual ones."""
    ours = {name: column_key(theirs) for name, theirs in mapped.items()}
    columns = {name: keys.index(key) for name, key in ours.items() if key and key in keys}
    free = set(keys) - set(ours.values())
    for name, usual in USUAL_KEYS.items():
        if name not in columns and mapped.get(name) != "":
            usual = usual + PAIR_KEYS.get(name, []) if len(keys) == 2 else usual
            if key := next((key for key in usual if key in free), None):
                columns[name] = keys.index(key)
    return columns


def _edge_ends(keys: list[str], columns: Mapping[str, int], user: int | None) -> dict[str, int]:
    """One named end is enough, if the other is the only column left or is plainly a user."""
    ends = {name: columns[name] for name in PAIR_KEYS if name in columns}
    if len(ends) == 1:
        [known] = ends.values()
        other = (
            1 - known
            if len(keys) == 2
            else keys.index("following")
            if "following" in keys
            else user
        )
        if other is None or not keys[other]:
            return {}
        return dict.fromkeys(PAIR_KEYS, other) | ends
    return ends


def _by_shape(grid: Grid, trusted: bool) -> Reading | None:
    """An edge list or a list of accounts, under no header or one that says too little.

    Any two words would pass for an edge, so handles and unknown headers need a file that the user
    named, or whose name speaks of follows.
    """
    rows = {
        index: row
        for index, row in enumerate(grid.head)
        if any(row) and row[0][:1] not in ("#", "%")
    }
    for index, row in list(rows.items())[:5]:
        ends = [place for place, cell in enumerate(row) if EDGE_ENDS.fullmatch(column_key(cell))]
        if len(ends) == 2 and not (len(row) > 2 and grid.is_spaced) and _is_header(row, rows):
            ends.sort(key=lambda place: bool(TARGET.match(column_key(row[place]))))
            columns = dict(zip(PAIR_KEYS, ends, strict=True))
            return Reading(formats.BARE_EDGE_LIST, partial(grid.read, index + 1, len(row), columns))
    numeric = [index for index, row in rows.items() if _is_bare(row, NUMBER)]
    worded = [index for index, row in rows.items() if _is_bare(row, ACCOUNT)]
    data = numeric if 2 * len(numeric) >= len(worded) else worded
    if not data or 2 * len(data) < len(rows):
        return None
    if not trusted and (data is not numeric or data[0] != min(rows)):
        return None
    width = len(rows[data[len(data) // 2]])
    if width > 2 and data[0] != min(rows):
        return None  # a header that names several columns, none of them known
    # Above the first good row, one that has a number is damaged data and not a header.
    titles = (
        index
        for index in rows
        if index < data[0] and not any(map(NUMBER.fullmatch, rows[index][:2]))
    )
    first_row = max(titles, default=-1) + 1
    if width == 1:
        return Reading(formats.ACCOUNT_LIST, partial(grid.read, first_row, 1, {"author_id": 0}))
    columns = {"follower_id": 0, "followee_id": 1}
    return Reading(formats.BARE_EDGE_LIST, partial(grid.read, first_row, width, columns))


def _is_header(row: Sequence[str], rows: Mapping[int, Sequence[str]]) -> bool:
    """Accounts can be called user1 and user2, but then other rows are of that kind too."""
    stems = {re.sub(r"\d+", "", cell) for cell in row}
    others = (other for other in rows.values() if other != row)
    return not any(re.sub(r"\d+", "", cell) in stems for other in others for cell in other if cell)


def _is_bare(row: Sequence[str], account: re.Pattern[str]) -> bool:
    """One or two accounts, then at most a weight and a time."""
    return (
        len(row) <= 4
        and all(account.fullmatch(cell) for cell in row[:2])
        and all(NUMBER.fullmatch(cell) or cell == "{}" for cell in row[2:])
    )
