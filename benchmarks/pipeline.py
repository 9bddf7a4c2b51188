"""Whole runs through the command line, with each step's time and the peak resident memory.

python -m benchmarks.pipeline [demo] [sparse] [paper:0.1] [paper] [--posts PATH --follows PATH]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.shapes import SHAPES, write_inputs
from tagspread.warehouse.store import Store


def time_command(label: str, *arguments: object) -> None:
    """Run `tagspread` in a process of its own, and print what it cost."""
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        command = [sys.executable, "-m", "tagspread", *map(str, arguments)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read())
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    print(
        f"  {label:<24}{time.perf_counter() - started:8.1f} s"
        f"{usage.ru_utime + usage.ru_stime:8.1f} s of processor{kilobytes * 1024 / 1e9:7.2f} GB",
        flush=True,
    )


def time_study(study: Path, posts: Path, follows: Path) -> None:
    """From files to windows, and from there to the report."""
    inputs = ["--posts", posts, "--follows", follows]
    time_command("run --until ego_windows", "run", study, *inputs, "--until", "ego_windows")
    time_command("run, the rest", "run", study)
    time_finished(study)


def time_finished(study: Path) -> None:
    """Each step of the run that has ended, and the commands that read its results."""
    store = Store.at(study)
    for name, record in store.manifest()["steps"].items():
        print(f"    {name:<22}{record['seconds']:8.1f} s")
    time_command("run, nothing changed", "run", study)
    time_command("sql", "sql", study, "select * from topics order by adopters desc limit 20")
    time_command("--help", "--help")
    size = sum(path.lstat().st_size for path in store.folder.rglob("*"))
    print(f"  {size / 1e9:.2f} GB on disk", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", help="demo, or a shape with an optional :share")
    parser.add_argument("--posts", type=Path, help="your own posts, timed as a further study")
    parser.add_argument("--follows", type=Path)
    arguments = parser.parse_args()
    for name in arguments.studies + ["own files"] * bool(arguments.posts):
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            if name == "demo":
                time_command("demo", "demo", folder / "study")
                time_finished(folder / "study")
            elif name == "own files":
                time_study(folder / "study", arguments.posts, arguments.follows)
            else:
                shape, _, share = name.partition(":")
                # A child's peak memory starts from its parent's, so this process stays small.
                with ProcessPoolExecutor(1) as aside:
                    aside.submit(
                        write_inputs, SHAPES[shape].scaled(float(share or 1)), folder
                    ).result()
                time_study(folder / "study", folder / "posts", folder / "follows.parquet")


if __name__ == "__main__":
    main()
