"""Building a study's windows from its Parquet files, in tasks that run side by side."""

import math
from dataclasses import dataclass
from pathlib import Path

from tagspread.terms import microseconds
from tagspread.warehouse.database import Engine, select_parquet
from tagspread.warehouse.parts import Part
from tagspread.warehouse.workers import Mapper
from tagspread.windows.buckets import FEED_ROWS_PER_MB, buckets_of, opened_bucket, shared_queries
from tagspread.windows.tables import EGO_WINDOWS, STIMULI

# Gathering a timeline into a list cannot spill, and takes up to 50 bytes a post.
POSTS_PER_MB = 10_000


@dataclass(frozen=True)
class TimelineTask:
    """A task that gathers the timelines of some authors. Together, `slices` of them cover all."""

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
class WindowTask:
    """A task that writes the stimuli and windows of one bucket of egos."""

    engine: Engine
    folder: Path
    window_us: int
    number: int

    def write(self) -> None:
        with self.engine.connect() as db, opened_bucket(db, self.number, self.window_us):
            Part(STIMULI, self.folder, self.number).write_query(db, "windows/stimuli")
            Part(EGO_WINDOWS, self.folder, self.number).write_query(db, "windows/ego_windows")


def write_windows(engine: Engine, days: float, folder: Path, scratch: Path, mapper: Mapper) -> None:
    """Write the parts of `stimuli` and `ego_windows` in `folder`, by way of files in `scratch`.

    `engine` needs `posts`, `follows`, `egos`, `topic_posts` and `adoptions`.
    """
    window_us, threads = microseconds(days), engine.threads
    task_engine = engine.shared_by(threads)
    with engine.connect() as db:
        # Each slice reads all posts, so there are as few as fit in memory and keep threads busy.
        posts_per_round = threads * task_engine.memory_mb * POSTS_PER_MB
        slices = threads * math.ceil(db.count("posts") / posts_per_round)
        paths = tuple(scratch / f"timelines-{number}.parquet" for number in range(slices))
        tasks = [TimelineTask(task_engine, p, window_us, slices, n) for n, p in enumerate(paths)]
        mapper(TimelineTask.write, tasks, "Gathering timelines")
        db.define("timelines", select_parquet(paths))
        shared = {"timelines": paths}
        feed_rows = task_engine.memory_mb * FEED_ROWS_PER_MB
        for query, parameters in shared_queries(window_us, feed_rows, least=threads).items():
            name = Path(query).name
            shared[name] = (scratch / f"{name}.parquet",)
            db.save(query, *shared[name], **parameters)
            db.define(name, select_parquet(shared[name]))
        numbers = buckets_of(db)
    buckets = [WindowTask(task_engine.with_tables(**shared), folder, window_us, n) for n in numbers]
    mapper(WindowTask.write, buckets, "Building windows")
