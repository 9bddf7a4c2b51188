"""Windows are built for a bucket of egos at a time, so that memory does not grow with the study."""

from collections.abc import Iterator
from contextlib import contextmanager

from tagspread.warehouse.database import Database

# A bucket's followed timelines are in memory at 8 bytes a post, and its stimuli beside them.
FEED_ROWS_PER_MB = 60_000


@contextmanager
def opened_bucket(db: Database, bucket: int) -> Iterator[None]:
    """Within this, `windows/stimuli` and `windows/ego_windows` give the bucket's rows.

    `db` has `topic_posts`, `timelines`, `ego_adoptions` and `ego_follows`.
    """
    # Each query names its largest table first. Any other order of joins can be quadratic.
    db.connection.execute("set disabled_optimizers = 'join_order,build_side_probe_side'")
    db.make("windows/bucket_adoptions", bucket=bucket)
    db.make("windows/bucket_follows", bucket=bucket)
    db.make("windows/sightings")
    db.make("windows/feed_counts")
    db.make("windows/window_counts")
    db.make("windows/timed_sightings")
    yield
    db.connection.execute("reset disabled_optimizers")


def buckets_of(db: Database) -> list[int]:
    """The buckets in `ego_buckets`. With no adoption there is one, empty, so that tables exist."""
    rows = db.connection.execute("select distinct bucket from ego_buckets order by all").fetchall()
    return [bucket for (bucket,) in rows] or [0]
