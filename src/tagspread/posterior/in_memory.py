"""The posterior of timelines that are in memory, by the same code as a study's."""

import pyarrow as pa

from tagspread.posterior.topics import fit_topics, screening_parameters
from tagspread.settings import Settings
from tagspread.warehouse.database import Engine


def posterior_of(
    posts: pa.Table, topic_posts: pa.Table, follows: pa.Table, settings: Settings | None = None
) -> dict[str, pa.Table]:
    """`topics` (without the forest's shares), `classifications` and the other fitted tables.

    `posts` has `author_id, posted_at` for every post, tagged or not. `topic_posts` has those,
    `topic` and `post_id`. `follows` has `follower_id, followee_id`, with no repeat and no
    self-follow, and every follower is an ego. Ids may be numbers or text. To mark reposts, give
    `posts` a `kind` and `topic_posts` an `is_repost`.
    """
    settings = settings or Settings()
    with Engine().connect() as db:
        db.register("given_posts", posts)
        db.register("given_topic_posts", topic_posts)
        db.register("follows", follows)
        db.view("posterior/plain_posts", "posts")
        db.view("windows/plain_topic_posts", "topic_posts")
        db.view("windows/followers_as_egos", "egos")
        db.make("windows/adoptions")
        db.make("posterior/topic_screening", **screening_parameters(settings))
        tables = fit_topics(db, settings)
        db.register("topic_fits", tables["topic_fits"])
        return {"topics": db.fetch("posterior/verdicts"), **tables}
