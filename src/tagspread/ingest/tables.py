"""The tables that are read from the collected files."""

from tagspread.warehouse.declaration import Check, Column, Table

POSTS = Table(
    "posts",
    "One row per post or repost, however many files hold it.",
    key=("post_id",),
    columns=(
        Column(
            "post_id",
            "VARCHAR",
            "The platform's id. In a table without ids, `row-` and a digest of the content.",
            holds="post",
        ),
        Column("author_id", "VARCHAR", "Who posted or reposted it.", holds="user"),
        Column("posted_at", "TIMESTAMPTZ", "When. The start of the day if only a date is known."),
        Column("kind", "VARCHAR", "`post`, `repost`, `reply` or `quote`."),
        Column("text", "VARCHAR", "The text, with HTML entities undone.", holds="text"),
        Column("reposted_post_id", "VARCHAR", "A repost's original, if known.", holds="post"),
        Column("reposted_author_id", "VARCHAR", "The original's author, if known.", holds="user"),
    ),
    checks=(
        Check(
            "has_author_and_time",
            "Every post has an author and a time.",
            violation="author_id is null or posted_at is null",
        ),
    ),
)

POST_TAGS = Table(
    "post_tags",
    "One row per post and hashtag. A repost has its original's; a quote has only its own.",
    key=("post_id", "tag"),
    columns=(
        Column("post_id", "VARCHAR", "The post.", holds="post"),
        Column("tag", "VARCHAR", "The hashtag, in lower case and Unicode NFC, without `#`."),
    ),
)

POST_LINKS = Table(
    "post_links",
    "One row per post and link in it. A repost has its original's links. The table is filled when"
    " a topic is made of links or domains, or when `inputs.links` is set.",
    key=("post_id", "url"),
    columns=(
        Column("post_id", "VARCHAR", "The post.", holds="post"),
        Column(
            "url",
            "VARCHAR",
            "The platform's expanded form of the link, normalised: it starts with `https://`, and"
            " has no `www.`, fragment, tracking parameters or final slash.",
            holds="text",
        ),
        Column("domain", "VARCHAR", "The link's host, in lower case.", holds="text"),
    ),
)

REPOST_PARENTS = Table(
    "repost_parents",
    "One row per repost that was made from another repost. Only Bluesky's records say so.",
    key=("post_id",),
    columns=(
        Column("post_id", "VARCHAR", "The repost.", holds="post"),
        Column("via_post_id", "VARCHAR", "The repost that its author saw.", holds="post"),
        Column("via_author_id", "VARCHAR", "Who made that repost.", holds="user"),
    ),
)

FOLLOWS = Table(
    "follows",
    "One row per follow. A pair that was followed, dropped and followed again has a row for each"
    " spell, and spells never overlap. Handles are replaced by ids where the input gives both.",
    key=("follower_id", "followee_id", "followed_at"),
    columns=(
        Column("follower_id", "VARCHAR", "The account that follows.", holds="user"),
        Column("followee_id", "VARCHAR", "The account that is followed.", holds="user"),
        Column("followed_at", "TIMESTAMPTZ", "When the follow began. Null if that is unknown."),
        Column("unfollowed_at", "TIMESTAMPTZ", "When it ended. Null if no end is known."),
    ),
    checks=(
        Check(
            "no_self_follow", "Nobody follows themselves.", violation="follower_id = followee_id"
        ),
    ),
)

USERS = Table(
    "users",
    "One row per author, reposted author or ego, with the span in which their posts were observed."
    " A timeline may start late, so the first use of a hashtag seen in it need not be the first.",
    key=("user_id",),
    columns=(
        Column("user_id", "VARCHAR", "The user.", holds="user"),
        Column("handle", "VARCHAR", "The handle last seen, if any.", holds="text"),
        Column("posts", "BIGINT", "Their posts in the input, reposts included."),
        Column("first_post_at", "TIMESTAMPTZ", "The time of the first of those."),
        Column("last_post_at", "TIMESTAMPTZ", "The time of the last."),
    ),
)

USER_ATTRIBUTES = Table(
    "user_attributes",
    "One row per user and attribute from `--users`. Empty cells are left out.",
    key=("user_id", "attribute"),
    columns=(
        Column("user_id", "VARCHAR", "The user.", holds="user"),
        Column("attribute", "VARCHAR", "The column's name, as its header has it."),
        Column("value", "VARCHAR", "The cell, as text.", holds="text"),
    ),
)

EGOS = Table(
    "egos",
    "One row per user whose own list of followees is in the input, or per ego in the settings.",
    key=("user_id",),
    columns=(
        Column("user_id", "VARCHAR", "The ego.", holds="user"),
        Column("followees", "BIGINT", "The accounts that they follow."),
        Column("observed_followees", "BIGINT", "Those of them with a post in the input."),
        Column("followee_coverage", "DOUBLE", "The share of followees that are observed."),
    ),
)

INPUT_FILES = Table(
    "input_files",
    "One row per input file or member of an archive, with the fate of its records. A record is a"
    " line, a row, or an entry on a page. Embedded and included posts are not counted.",
    key=("path",),
    columns=(
        Column("path", "VARCHAR", "From the study's folder, if it is inside.", holds="text"),
        Column("format", "VARCHAR", "The format recognised, or `skipped`."),
        Column("bytes", "BIGINT", "The size of the file, or of the archive that holds it."),
        Column("sha256", "VARCHAR", "The digest of those bytes. Null for pictures and the like."),
        Column("records", "BIGINT", "The sum of kept, duplicates, notices and rejected."),
        Column("kept", "BIGINT", "Posts, follows and profiles taken from this file."),
        Column("duplicates", "BIGINT", "Posts and follows of which another copy was kept."),
        Column(
            "notices",
            "BIGINT",
            "Records that are neither data nor faults: delete and limit notices, blank lines,"
            " comments, empty pages, likes, self-follows, and what is excluded or imported.",
        ),
        Column("rejected", "BIGINT", "Records listed in `rejected_records`."),
        Column("posts", "BIGINT", "The posts among the kept records."),
        Column("follows", "BIGINT", "The follows among the kept records."),
        Column("read_as", "VARCHAR", "In a table, which column was taken for what.", holds="text"),
        Column("skipped_because", "VARCHAR", "Why the file was not read.", holds="text"),
    ),
    checks=(
        Check(
            "counts_add_up",
            "Every record is kept, a duplicate, a notice or rejected.",
            violation="records <> kept + duplicates + notices + rejected",
        ),
        Check(
            "kept_rows_are_in_the_tables",
            "The kept posts and follows are as many as the rows of those tables.",
            query="ingest/unaccounted_rows",
        ),
        Check(
            "data_files_are_read",
            "No file that may hold posts or follows was skipped.",
            query="ingest/unread_files",
            blocking=False,
        ),
    ),
)

REJECTED_RECORDS = Table(
    "rejected_records",
    "One row per record that could not be used.",
    key=(),
    columns=(
        Column("path", "VARCHAR", "The file, as in `input_files`.", holds="text"),
        Column("line", "BIGINT", "The line on which it or its page starts; in Parquet, the row."),
        Column("reason", "VARCHAR", "What is wrong with it.", holds="text"),
    ),
)

DATA_FITNESS = Table(
    "data_fitness",
    "One row per measure of how much the input can tell.",
    key=("measure",),
    columns=(
        Column(
            "measure",
            "VARCHAR",
            "`posts`, `authors`, `egos`, `egos_with_posts`, `followee_coverage` (over all egos'"
            " follows), `untagged_share`, `time_resolution_seconds`, or `capped_timelines` (those"
            " of about 3,200 posts, where Twitter's API stops).",
        ),
        Column("value", "DOUBLE", "Its value; null where there is nothing to measure."),
        Column("caution", "VARCHAR", "What this value means for the results, if it limits them."),
    ),
    checks=tuple(
        Check(name, description, f"measure = '{measure}' and caution is not null", blocking=False)
        for name, measure, description in (
            ("egos_have_posts", "egos_with_posts", "Some ego has posts in the input."),
            ("followees_are_covered", "followee_coverage", "Half of the followees have posts."),
            ("timelines_are_whole", "untagged_share", "There are posts with and without hashtags."),
            (
                "times_are_fine",
                "time_resolution_seconds",
                "Times are given to the minute or finer.",
            ),
        )
    ),
)

TABLES = (
    *(POSTS, POST_TAGS, POST_LINKS, REPOST_PARENTS, FOLLOWS, USERS, USER_ATTRIBUTES, EGOS),
    *(INPUT_FILES, REJECTED_RECORDS, DATA_FITNESS),
)
