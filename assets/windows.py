"""From posts and follows to what each ego had seen before adopting."""

from tagspread.assets.steps import Build, step
from tagspread.ingest.tables import EGOS, FOLLOWS, POST_TAGS, POSTS, USERS
from tagspread.windows.adoptions import set_period
from tagspread.windows.stored import write_windows
from tagspread.windows.tables import ADOPTIONS, EGO_WINDOWS, STIMULI, TOPIC_POSTS


@step(makes=[TOPIC_POSTS], needs=[POSTS, POST_TAGS], settings=["topics"])
def topic_posts(build: Build) -> None:
    """Each post's topics: its hashtags, with the variants of a named topic merged."""
    topic_of = build.settings.topic_of_tag
    build.write_query(
        TOPIC_POSTS, "windows/topic_posts", tags=list(topic_of), topics=list(topic_of.values())
    )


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
    write_windows(build)
