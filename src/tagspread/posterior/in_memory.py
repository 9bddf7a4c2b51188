"""The posterior of timelines that are in memory, by the same code as a study's."""

import pyarrow as pa

from tagspread.posterior.categories import add_categories, category_tables
from tagspread.posterior.topics import fit_topics, screening_parameters
from tagspread.settings import Settings
from tagspread.warehouse.database import Database, Engine
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.workers import mapper_of
from tagspread.windows.adoptions import set_period

_NO_ATTRIBUTES = pa.schema(dict.fromkeys(("user_id", "attribute", "value"), pa.string()))


def posterior_of(
    posts: pa.Table,
    topic_posts: pa.Table,
    follows: pa.Table,
    settings: Settings | None = None,
    *,
    user_attributes: pa.Table | None = None,
    is_event_log: bool = False,
) -> dict[str, pa.Table]:
    """`topics` (without the forest's shares), `classifications` and the other fitted tables.

    `posts` has `author_id, posted_at` for every post, tagged or not. `topic_posts` has those,
    `topic` and `post_id`. `follows` has `follower_id, followee_id`, with no repeat and no
    self-follow, and every follower is an ego. Ids may be numbers or text. Each may have the other
    columns of the study's table of its name, which mark reposts and give the times of follows.
    """
    settings = settings or Settings()
    with Engine().connect() as db:
        add_timelines(db, posts, topic_posts, follows, settings, user_attributes)
        db.make("posterior/topic_screening", **screening_parameters(settings, is_event_log))
        tables = fit_topics(db, settings, mapper_of(settings.compute, Progress()))
        for name, rows in tables.items():
            db.register(name, rows)
        add_categories(db, settings)
        return {"topics": db.fetch("posterior/verdicts"), **tables, **category_tables(db)}


def add_timelines(
    db: Database,
    posts: pa.Table,
    topic_posts: pa.Table,
    follows: pa.Table,
    settings: Settings,
    user_attributes: pa.Table | None = None,
) -> None:
    """Give `db` the tables that a study has before its topics are screened."""
    db.register("given_posts", posts)
    db.register("given_topic_posts", topic_posts)
    db.register("given_follows", follows)
    db.register("user_attributes", user_attributes or _NO_ATTRIBUTES.empty_table())
    db.view("posterior/plain_posts", "posts")
    db.view("windows/plain_topic_posts", "topic_posts")
    db.view("windows/plain_follows", "follows")
    db.view("windows/followers_as_egos", "egos")
    set_period(db, settings.period)
    db.make("windows/adoptions")
