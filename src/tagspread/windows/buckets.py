"""Windows are built for a bucket of egos at a time, so that memory does not grow with the study."""

from collections.abc import Iterator
from contextlib import contextmanager

from tagspread.warehouse.database import Database
from tagspread.windows.tables import MOST_LISTED_STIMULI

# A bucket's followed timelines are in memory at 8 bytes a post, and its stimuli beside them.
FEED_ROWS_PER_MB = 60_000


def shared_queries(window_us: int, feed_rows: int, least: int) -> dict[str, dict[str, int]]:
    """The queries whose rows all buckets read, in order, each with its parameters.

    They read `timelines`. There will be at least `least` buckets, of about `feed_rows` posts each.
    """
    return {
        "windows/ego_buckets": {"feed_rows": feed_rows, "least": least},
        "windows/ego_adoptions": {"window_us": window_us},
        "windows/ego_follows": {},
        "windows/floods": {"most": MOST_LISTED_STIMULI},
    }


@contextmanager
def opened_bucket(db: Database, bucket: int, window_us: int) -> Iterator[None]:
    """Within this, `windows/stimuli` and `windows/ego_windows` give the bucket's rows.

    `db` needs `topic_posts`, `timelines` and the rows of the shared queries.
    """
    # Each query names its largest table first. Any other order of joins can be quadratic.
    db.connection.execute("set disabled_optimizers = 'join_order,build_side_probe_side'")
    db.make("windows/bucket_adoptions", bucket=bucket)
    db.make("windows/bucket_follows", bucket=bucket)
    db.make("windows/sightings", most=MOST_LISTED_STIMULI)
    db.make("windows/held_posts", window_us=window_us)
    db.make("windows/feed_counts")
    db.make("windows/window_counts")
    db.make("windows/timed_sightings")
    yield
    db.connection.execute("reset disabled_optimizers")


def buckets_of(db: Database) -> list[int]:
    """The buckets' numbers. A study with no adoption has one empty bucket, to make its tables."""
    rows = db.connection.execute("select distinct bucket from ego_buckets order by all").fetchall()
    return [bucket for (bucket,) in rows] or [0]
