"""From posts and follows to what each ego had seen before adopting."""

from tagspread.assets.steps import Build, step
from tagspread.ingest.tables import EGOS, FOLLOWS, POST_LINKS, POST_TAGS, POSTS, USERS
from tagspread.windows.adoptions import set_period
from tagspread.windows.egos import require_feeds
from tagspread.windows.stored import write_windows
from tagspread.windows.tables import ADOPTIONS, EGO_WINDOWS, STIMULI, TOPIC_DEFINITIONS, TOPIC_POSTS
from tagspread.windows.topics import list_categories, match_topics, unmatched_note


@step(
    makes=[TOPIC_POSTS, TOPIC_DEFINITIONS],
    needs=[POSTS, POST_TAGS, POST_LINKS],
    settings=["topics", "topic_kinds", "categories"],
    uses=["ingest.links"],
)
def topic_posts(build: Build) -> None:
    """Each post's topics, and what each topic or category in the settings matches."""
    match_topics(build.db, build.settings)
    build.write_query(TOPIC_POSTS, "windows/topic_posts", **build.settings.topic_kinds.model_dump())
    list_categories(build.db, build.settings)
    build.write_query(TOPIC_DEFINITIONS, "windows/topic_definitions")
    if note := unmatched_note(build.db):
        build.note(note)


@step(makes=[ADOPTIONS], needs=[POSTS, TOPIC_POSTS], settings=["period"])
def adoptions(build: Build) -> None:
    """Each user's first use of each topic, and whether it is a fresh adoption."""
    set_period(build.db, build.settings.period)
    build.write_query(ADOPTIONS, "windows/adoptions")


@step(
    makes=[STIMULI, EGO_WINDOWS],
    needs=[POSTS, FOLLOWS, USERS, EGOS, TOPIC_POSTS, ADOPTIONS],
    settings=["windows"],
)
def windows(build: Build) -> None:
    """The followees' posts before each adoption by an ego, and their eight features."""
    require_feeds(build.db)
    write_windows(build.engine, build.settings.windows.days, build.folder, build.scratch, build.map)
