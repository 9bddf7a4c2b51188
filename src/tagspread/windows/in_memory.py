"""Building windows for timelines in memory, such as simulated ones, with a study's own SQL."""

import pyarrow as pa

from tagspread.terms import microseconds
from tagspread.warehouse.database import Engine
from tagspread.windows.buckets import FEED_ROWS_PER_MB, buckets_of, opened_bucket, shared_queries

# A bucket gets one of so many shares of the memory, since the given tables are there too.
MEMORY_SHARES = 8


def windows_of(
    posts: pa.Table, topic_posts: pa.Table, follows: pa.Table, days: float = 7.0
) -> tuple[pa.Table, pa.Table]:
    """Return `stimuli` and `ego_windows`, in the order of their keys. Every follower is an ego.

    `posts` has `author_id` and `posted_at`. `topic_posts` has those, `topic` and `post_id`.
    `follows` has `follower_id` and `followee_id`, and may have `followed_at` and `unfollowed_at`.
    It has no self-follow, and no two rows of a pair overlap in time. Ids may be numbers or text.
    """
    engine, window_us = Engine(), microseconds(days)
    stimuli, windows = [], []
    with engine.connect() as db:
        db.register("posts", posts)
        db.register("given_follows", follows)
        db.register("given_topic_posts", topic_posts)
        db.view("windows/plain_topic_posts", "topic_posts")
        db.view("windows/plain_follows", "follows")
        db.view("windows/followers_as_egos", "egos")
        db.make("windows/adoptions")
        db.make("windows/timelines", window_us=window_us, slices=1, slice=0)
        feed_rows = engine.memory_mb * FEED_ROWS_PER_MB // MEMORY_SHARES
        for query, parameters in shared_queries(window_us, feed_rows, least=1).items():
            db.make(query, **parameters)
        for bucket in buckets_of(db):
            with opened_bucket(db, bucket, window_us):
                stimuli.append(db.fetch("windows/stimuli"))
                windows.append(db.fetch("windows/ego_windows"))
        db.register("stimuli", pa.concat_tables(stimuli))
        db.register("ego_windows", pa.concat_tables(windows))
        return (
            db.connection.table("stimuli").order("user_id, topic, post_id").to_arrow_table(),
            db.connection.table("ego_windows").order("user_id, topic").to_arrow_table(),
        )
