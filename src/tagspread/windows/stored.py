"""Windows of a study's timelines, from Parquet to Parquet, as tasks that run side by side."""

import math
from dataclasses import dataclass
from pathlib import Path

from tagspread.terms import microseconds
from tagspread.warehouse.context import Build
from tagspread.warehouse.database import Engine
from tagspread.warehouse.parts import Part
from tagspread.windows.buckets import FEED_ROWS_PER_MB, buckets_of, opened_bucket
from tagspread.windows.egos import require_feeds
from tagspread.windows.tables import EGO_WINDOWS, STIMULI

# Gathering a timeline into a list cannot spill, and takes up to 50 bytes a post.
POSTS_PER_MB = 10_000


@dataclass(frozen=True)
class TimelineSlice:
    """The timelines of one in `slices` authors."""

    engine: Engine
    path: Path
    window_us: int
    slices: int
    number: int

    def write(self) -> None:
        with self.engine.connect() as db:
            db.save(
                "windows/timelines",
                self.path,
                window_us=self.window_us,
                slices=self.slices,
                slice=self.number,
            )


@dataclass(frozen=True)
class Bucket:
    """The stimuli and windows of a run of egos."""

    engine: Engine
    folder: Path
    number: int

    def write(self) -> None:
        with self.engine.connect() as db, opened_bucket(db, self.number):
            Part(STIMULI, self.folder, self.number).write_query(db, "windows/stimuli")
            Part(EGO_WINDOWS, self.folder, self.number).write_query(db, "windows/ego_windows")


def write_windows(build: Build) -> None:
    """Write `stimuli` and `ego_windows`."""
    require_feeds(build.db)
    window_us = microseconds(build.settings.windows.days)
    engine = build.task_engine
    # Each slice reads all posts, so there are as few as fit in memory and keep every thread busy.
    threads = build.engine.threads
    slices = threads * math.ceil(
        build.db.count("posts") / (threads * engine.memory_mb * POSTS_PER_MB)
    )
    paths = [build.scratch / f"timelines-{number}.parquet" for number in range(slices)]
    tasks = [TimelineSlice(engine, path, window_us, slices, n) for n, path in enumerate(paths)]
    build.map(TimelineSlice.write, tasks, "Gathering timelines")
    build.attach("timelines", paths)
    feed_rows = engine.memory_mb * FEED_ROWS_PER_MB
    build.stage("windows/ego_buckets", feed_rows=feed_rows, least=threads)
    build.stage("windows/ego_adoptions", window_us=window_us)
    build.stage("windows/ego_follows")
    buckets = [Bucket(build.task_engine, build.folder, n) for n in buckets_of(build.db)]
    build.map(Bucket.write, buckets, "Building windows")
