"""The benchmarks in turn, each in a process of its own and on inputs that it generates.

python -m benchmarks          the speed benchmarks, at small sizes
python -m benchmarks --large  those, and then the full sizes
python -m benchmarks --tiny   every benchmark once, only to show that it runs and its results agree
"""

import argparse
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SMALL = [
    "ingest v1 --posts 200000",
    "ingest v2 --posts 40000",
    "windows --sparse 0.1 --paper 0.03",
    "collect --accounts 100",
    "simulation",
    "cascade",
    "ranking",
    "posterior --topics 2",
    "features --egos 400",
    "pipeline demo paper:0.1",
]
LARGE = [
    "ingest v1",
    "ingest v2",
    "ingest tables",
    "collect",
    "windows",
    "features --egos 4000",
    "pipeline sparse paper flood long_flood",
]


def tiny_runs() -> list[str]:
    """Find every other module here that is a program. Each must take the option `--tiny`."""
    return [
        f"{path.stem} --tiny"
        for path in sorted(Path(__file__).parent.glob("[!_]*.py"))
        if 'if __name__ == "__main__":' in path.read_text(encoding="utf-8")
    ]


def run(benchmark: str) -> int:
    """Run one in a process of its own, and return its exit code."""
    print(f"\n$ python -m benchmarks.{benchmark}", flush=True)
    started = time.perf_counter()
    code = subprocess.call([sys.executable, "-m", *f"benchmarks.{benchmark}".split()])
    print(f"({benchmark}: {time.perf_counter() - started:.0f} s)", flush=True)
    return code


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--large", action="store_true")
    size.add_argument("--tiny", action="store_true")
    arguments = parser.parse_args()
    benchmarks = tiny_runs() if arguments.tiny else SMALL + LARGE * arguments.large
    # Tiny runs measure nothing, so they may share the machine.
    with ThreadPoolExecutor(2 if arguments.tiny else 1) as threads:
        codes = list(threads.map(run, benchmarks))
    failed = [benchmark for benchmark, code in zip(benchmarks, codes, strict=True) if code]
    if failed:
        sys.exit(f"These benchmarks failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
