"""Every speed benchmark in turn, each in a process of its own and on inputs that it generates.

python -m benchmarks [--large]
"""

import argparse
import subprocess
import sys

SMALL = [
    "ingest v1 --posts 200000",
    "ingest v2 --posts 40000",
    "windows --sparse 0.1 --paper 0.03",
    "simulation",
    "cascade",
    "ranking",
    "posterior",
    "pipeline demo paper:0.1",
]
LARGE = ["ingest v1", "ingest v2", "ingest tables", "windows", "pipeline sparse paper"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="add the full sizes")
    for benchmark in SMALL + LARGE * parser.parse_args().large:
        print(f"\n$ python -m benchmarks.{benchmark}", flush=True)
        subprocess.run([sys.executable, "-m", *f"benchmarks.{benchmark}".split()], check=True)


if __name__ == "__main__":
    main()
