"""Adoptions, and what each ego had seen before adopting."""

from tagspread.warehouse.declaration import Check, Column, Table

# A bot can put one hashtag in a thousand feeds many thousands of times. No person comes near this
# many posts on one topic in one window, and the features count every stimulus, listed or not.
MOST_LISTED_STIMULI = 500

USER_ID = Column("user_id", "varchar", "The adopter.", holds="user")
TOPIC = Column(
    "topic",
    "varchar",
    "A hashtag in lower case without its #, or an item, link, domain, phrase or named topic.",
)
ADOPTED_AT = Column("adopted_at", "timestamptz", "When the user first posted with the topic.")
IS_REPOST = Column("is_repost", "boolean", "Whether the adopting post is a repost.")
REPOSTED_AUTHOR_ID = Column(
    "reposted_author_id", "varchar", "Whom the post reposts, if that is known.", holds="user"
)

FEATURES = (
    Column("degree", "integer", "Followees with at least one post in the window."),
    Column("infected_count", "integer", "Followees who gave at least one stimulus."),
    Column("infected_share", "double", "`infected_count` / `degree`; the point estimate of φ."),
    Column("stimuli_total", "integer", "Stimuli in the window. Its inverse estimates β."),
    Column("stimuli_mean", "double", "`stimuli_total` / `degree`."),
    Column(
        "stimuli_std", "double", "Population standard deviation of stimuli per infected followee."
    ),
    Column("since_first", "integer", "Event time of the earliest stimulus."),
    Column(
        "since_last",
        "integer",
        "Event time of the first stimulus from the followee who was infected most recently.",
    ),
)

TOPIC_POSTS = Table(
    "topic_posts",
    "One row per topic and post that has it, with the hashtags of a named topic merged.",
    key=("topic", "author_id", "post_id"),
    columns=(
        TOPIC,
        Column("post_id", "varchar", "The post.", holds="post"),
        Column("author_id", "varchar", "Who posted or reposted it.", holds="user"),
        Column("posted_at", "timestamptz", "When it was posted."),
        Column("is_repost", "boolean", "Whether it is a repost."),
        Column("reposted_post_id", "varchar", "A repost's original, if known.", holds="post"),
        REPOSTED_AUTHOR_ID,
    ),
)

TOPIC_DEFINITIONS = Table(
    "topic_definitions",
    "One row per entry under `[topics]` or `[categories]` in the settings, and thing that it"
    " matches. An entry that matches nothing has one row, with no posts.",
    key=("section", "name", "entry", "matched"),
    columns=(
        Column("section", "varchar", "`topics` or `categories`.", holds="text"),
        Column("name", "varchar", "The named topic or the category.", holds="text"),
        Column("entry", "varchar", "One of the things listed for it.", holds="text"),
        Column("matched", "varchar", "A hashtag or the like that the entry matches.", holds="text"),
        Column("posts", "bigint", "The posts that have it."),
    ),
    checks=(
        Check(
            "entries_match",
            "Every entry under `[topics]` and `[categories]` matches a post.",
            query="windows/unmatched_entries",
            blocking=False,
        ),
    ),
)

ADOPTIONS = Table(
    "adoptions",
    "One row per user and topic: the first post in which they are seen to use it. Reposts count.",
    key=("topic", "user_id"),
    columns=(
        USER_ID,
        TOPIC,
        ADOPTED_AT,
        Column("post_id", "varchar", "The adopting post.", holds="post"),
        IS_REPOST,
        REPOSTED_AUTHOR_ID,
        Column(
            "is_fresh",
            "boolean",
            "False if this first use lies outside the study period, or if the user was probably"
            " using the topic already when their timeline starts. Only fresh ones are explained.",
        ),
    ),
)

STIMULI = Table(
    "stimuli",
    "One row per adoption by an ego and followee's post with the topic in the window before it,"
    f" posted while the follow held. If one follow brings more than {MOST_LISTED_STIMULI} into a"
    " window, only the first and the latest are listed, that many in all.",
    key=("user_id", "topic", "post_id"),
    columns=(
        USER_ID,
        TOPIC,
        Column("followee_id", "varchar", "Who gave the stimulus.", holds="user"),
        Column("post_id", "varchar", "The followee's post.", holds="post"),
        Column("posted_at", "timestamptz", "When it was posted."),
        Column("event_time", "integer", "1 plus the number of later posts in the window."),
    ),
    checks=(
        Check(
            "before_adoption",
            "No stimulus is at or after its adoption.",
            query="windows/late_stimuli",
        ),
    ),
)

EGO_WINDOWS = Table(
    "ego_windows",
    "One row per adoption by an ego: the eight features of what their followees posted in the"
    " window before it. All but `degree` are 0 where there is no stimulus.",
    key=("user_id", "topic"),
    columns=(
        USER_ID,
        TOPIC,
        ADOPTED_AT,
        *FEATURES,
        Column("window_posts", "integer", "Followees' posts in the window, tagged or not."),
        Column("followee_coverage", "double", "Share of the ego's followees whose posts are held."),
        Column("cut_short", "boolean", "Whether the window reaches back before the data begin."),
        IS_REPOST,
    ),
    checks=(
        Check(
            "counts_nest",
            "Infected followees are among the active ones, and stimuli among the window's posts.",
            violation="infected_count > least(degree, stimuli_total)"
            " or greatest(degree, stimuli_total, since_first) > window_posts",
        ),
    ),
)
