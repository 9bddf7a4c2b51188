"""The posterior of a generated study's 500 largest topics, beside DuckDB's sort of its adoptions.

python -m benchmarks.posterior [--shape paper] [--share 1]

No other tool fits this model, so the sort only shows how fast the machine is.
"""

import argparse
import resource
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from benchmarks.measuring import timed
from benchmarks.shapes import SHAPES, Shape, follows_of, posts_of
from tagspread.posterior.topics import fit_topics, screening_parameters
from tagspread.settings import Settings
from tagspread.warehouse.database import Engine, select_parquet, sql_text


def compare(shape: Shape, folder: Path) -> None:
    rng, settings = np.random.default_rng(0), Settings()
    pq.write_table(follows_of(shape, rng), folder / "follows.parquet")
    for number, posts in enumerate(posts_of(shape, rng)):
        pq.write_table(posts, folder / f"posts-{number}.parquet")
    files = {"follows": (folder / "follows.parquet",), "given_posts": tuple(folder.glob("posts-*"))}
    with Engine(spill=folder, tables=files).connect() as db:
        db.define("given_topic_posts", "select * from given_posts where topic is not null")
        db.define("posts", sql_text("posterior/plain_posts"))
        db.define("topic_posts", sql_text("windows/plain_topic_posts"))
        db.define("egos", sql_text("posterior/followers_as_egos"))
        db.connection.execute("create temp table stored_egos as select * from egos")
        db.define("egos", "select * from stored_egos")
        peer = timed(lambda: db.save("windows/adoptions", folder / "adoptions.parquet"))
        db.define("adoptions", select_parquet([folder / "adoptions.parquet"]))
        parameters = screening_parameters(settings)
        screening = timed(lambda: db.make("posterior/topic_screening", **parameters))
        topics = len(db.fetch("posterior/fitted_topics"))
        fitting = timed(lambda: fit_topics(db, settings))
    print(f"{shape}\n  adoptions  {peer}\n  screening  {screening}")
    print(f"  {topics} fits, on one thread: {fitting}, {fitting.cpu / peer.cpu:.1f} times the sort")
    print(f"  peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", choices=SHAPES, default="paper")
    parser.add_argument("--share", type=float, default=0.2, help="of its egos, accounts and posts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare(SHAPES[options.shape].scaled(options.share), Path(folder))


if __name__ == "__main__":
    main()
