"""Stimuli and ego windows beside the naive join, on the same tables, threads and memory.

python -m benchmarks.windows [--sparse SHARE] [--paper SHARE] [--flood SHARE] [--tiny]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.measuring import timed
from benchmarks.shapes import SHAPES, Flood, Shape, write_inputs
from tagspread import open_study
from tagspread.assets import all_steps
from tagspread.cli.run import create_study
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.step import leading_to
from tagspread.warehouse.store import Store
from tagspread.warehouse.writer import open_writer
from tests.windows.oracle import build_naive_windows, differences

TINY = {"sparse": 0.001, "paper": 0.0005, "flood": 0.02}


def compare(name: str, shape: Shape | Flood, folder: Path) -> None:
    """The product's time includes sorting, checking and writing its tables; the join's does not."""
    write_inputs(shape, folder)
    create_study(folder)
    *before, windows = leading_to("ego_windows", all_steps())
    inputs = {"inputs.posts": ["posts"], "inputs.follows": ["follows.parquet"]}
    with open_writer(Store.at(folder), all_steps(), Progress(), changes=inputs) as writer:
        for step in before:
            writer.build(step, "benchmark")
        ours = timed(lambda: writer.build(windows, "benchmark"))
        writer.publish("benchmark")
    print(f"{name}: {shape}\n  tagspread  {ours}", flush=True)
    with open_study(folder).connect() as connection:
        naive = timed(lambda: build_naive_windows(connection, days=7))
        print(f"  naive join {naive}")
        print(f"  ratio {naive.wall / ours.wall:.1f} ({naive.cpu / ours.cpu:.1f} by processor)")
        if differing := len(differences(connection)):
            raise SystemExit(f"{differing:,} rows differ from those of the naive join.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sparse", type=float, default=1, help="share of the shape; 0 skips it")
    parser.add_argument("--paper", type=float, default=0.1, help="share of the shape; 0 skips it")
    parser.add_argument("--flood", type=float, default=0.2, help="share of the shape; 0 skips it")
    parser.add_argument("--tiny", action="store_true", help="only check that it all runs")
    shares = vars(parser.parse_args())
    for name, share in (TINY if shares.pop("tiny") else shares).items():
        if share:
            with tempfile.TemporaryDirectory() as folder:
                compare(name, SHAPES[name].scaled(share), Path(folder))


if __name__ == "__main__":
    main()
