"""Whole runs through the command line, with each step's time and the peak resident memory.

python -m benchmarks.pipeline [demo] [sparse] [paper:0.1] [paper] [--tiny]
python -m benchmarks.pipeline --posts TABLE --follows PATH [--time-column NAME]

The demo runs twice: as after an install, with no kernel compiled, and then warm. Your own posts,
in one CSV or Parquet table, are timed as a daily study: a first run on all but the last 1%, a
rerun with nothing changed, and a rerun once the last 1% has arrived.
"""

import argparse
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from pathlib import Path

import duckdb

from benchmarks.measuring import time_python
from benchmarks.shapes import SHAPES, write_inputs
from tagspread import open_study
from tagspread.warehouse.records import StepRecord
from tagspread.warehouse.store import Store

LATEST_SHARE = 0.01
QUIET = timedelta(days=30)  # a topic that nobody has used for so long is finished
TINY_SHAPE = "sparse:0.001"


def time_command(label: str, *arguments: object, **environment: str) -> float:
    """Run `tagspread`, print what it cost, and return processor seconds."""
    return time_python(label, "-m", "tagspread", *arguments, **environment)


def time_study(study: Path, posts: Path, follows: Path) -> None:
    """Time the run from files to windows, and from there to the report."""
    inputs = ["--posts", posts, "--follows", follows]
    time_command("run --until ego_windows", "run", study, *inputs, "--until", "ego_windows")
    time_command("run, the rest", "run", study)
    time_finished(study)


def time_finished(study: Path, *options: str) -> None:
    """Print each step's time in the last run, and time the commands that read its results."""
    print_steps(study)
    time_command("run, nothing changed", "run", study, *options)
    time_command("sql", "sql", study, "select * from topic_fits limit 20")
    time_command("--help", "--help")
    size = sum(path.lstat().st_size for path in Store.at(study).folder.rglob("*"))
    print(f"  {size / 1e9:.2f} GB on disk", flush=True)


def step_records(study: Path) -> dict[str, StepRecord]:
    manifest = Store.at(study).manifest()
    return dict(manifest["steps"]) if manifest else {}


def print_steps(study: Path, kept: dict[str, StepRecord] | None = None) -> None:
    """Print each step's time, but for steps whose records are `kept` from an earlier run."""
    for name, record in step_records(study).items():
        if record != (kept or {}).get(name):
            print(f"    {name:<22}{record['seconds']:8.1f} s")


def time_demo(folder: Path) -> None:
    """Time the demo with an empty cache of kernels, and again with the cache that this leaves."""
    for label in ("cold", "warm"):
        time_command(
            f"demo, {label}", "demo", folder / label, NUMBA_CACHE_DIR=str(folder / "numba")
        )
    time_finished(folder / "warm")


def split_posts(posts: Path, time_column: str, earlier: Path, latest: Path) -> None:
    """Write the latest posts to one file and the rest to another, with their cells as they were."""
    is_parquet = posts.suffix == ".parquet"
    with duckdb.connect() as db:
        rows = db.read_parquet(str(posts)) if is_parquet else db.read_csv(posts, all_varchar=True)
        moment = f"epoch({duckdb.ColumnExpression(time_column)}::timestamptz)"
        [(cut,)] = rows.aggregate(f"quantile_disc({moment}, {1 - LATEST_SHARE})").fetchall()
        rows.filter(f"({moment} > {cut}) is not true").write_csv(str(earlier))
        rows.filter(f"{moment} > {cut}").write_csv(str(latest))


def finished_topics(study: Path, table: str) -> dict[str, object]:
    """Return the table's row for each fitted topic that has been quiet for a while."""
    rows = open_study(study).sql(
        "select * from query_table($answers) semi join topic_fits as fits using (topic)"
        " where topic not in (select topic from topic_posts"
        " where posted_at > (select max(posted_at) from posts) - $quiet)",
        answers=table,
        quiet=QUIET,
    )
    return {row["topic"]: row for row in rows.to_pylist()}


def time_daily(
    folder: Path, posts: Path, follows: Path, time_column: str, until: str | None = None
) -> None:
    """Time a first run and a day's rerun, and count the finished topics that the rerun changes."""
    study, arrived, latest = folder / "study", folder / "arrived", folder / "latest.csv"
    options, answers = (["--until", until], until) if until else ([], "topics")
    arrived.mkdir()
    aside(split_posts, posts, time_column, arrived / "earlier.csv", latest)
    first = time_command(
        "run, first", "run", study, "--posts", arrived, "--follows", follows, *options
    )
    time_finished(study, *options)
    before, steps = finished_topics(study, answers), step_records(study)
    latest.rename(arrived / latest.name)
    rerun = time_command(f"run, {LATEST_SHARE:.0%} more posts", "run", study, *options)
    print_steps(study, kept=steps)
    after = finished_topics(study, answers)
    finished = before.keys() & after.keys()
    changed = sum(before[topic] != after[topic] for topic in finished)
    print(
        f"  The rerun took {rerun / first:.0%} of the first run's processor time, and changed"
        f" {changed} of {len(finished)} finished topics."
    )


def aside(work: Callable[..., None], *arguments: object) -> None:
    """Do the work in another process, since a child's peak memory starts from this one's."""
    with ProcessPoolExecutor(1) as process:
        process.submit(work, *arguments).result()


def write_shape(name: str, folder: Path) -> tuple[Path, Path]:
    """Generate a shape, named with an optional `:share`, and return its posts and follows."""
    shape, _, share = name.partition(":")
    aside(write_inputs, SHAPES[shape].scaled(float(share or 1)), folder)
    return folder / "posts", folder / "follows.parquet"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("studies", nargs="*", help=f"demo, or one of {', '.join(SHAPES)}")
    parser.add_argument("--posts", type=Path, help="a table of your own posts")
    parser.add_argument("--follows", type=Path)
    parser.add_argument("--time-column", default="created_at", help="of ISO 8601 times in --posts")
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    arguments = parser.parse_args()
    if bool(arguments.posts) != bool(arguments.follows):
        parser.error("--posts and --follows go together")
    for name in (
        arguments.studies + ["own files"] * bool(arguments.posts) + ["tiny"] * arguments.tiny
    ):
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            if name == "demo":
                time_demo(folder)
            elif name == "own files":
                time_daily(folder, arguments.posts, arguments.follows, arguments.time_column)
            elif name == "tiny":
                posts, follows = write_shape(TINY_SHAPE, folder)
                time_daily(folder, posts / "*.parquet", follows, "posted_at", until="topic_fits")
            else:
                time_study(folder / "study", *write_shape(name, folder))


if __name__ == "__main__":
    main()
