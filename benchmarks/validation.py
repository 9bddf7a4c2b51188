"""How well the posterior finds planted mechanisms. Every fit is blind, with default settings.

python -m benchmarks.validation [PART]... [--seed N] [--graph EDGES.csv] [--study STUDY]

`--graph` adds a sample of a real follow graph to `accuracy`. `--study` adds a study's own
timelines and follows to `confounders` and `coverage`, and is what `timelines` plants in.
"""

import argparse
from pathlib import Path

from benchmarks.planted import accuracy, confounders, online, shares
from benchmarks.planted.worlds import block_setting, study_setting
from tagspread.randomness import named_rng

ONLINE = {
    "online": online.WORLDS,
    "further": online.FURTHER_WORLDS,
    "held_out": online.HELD_OUT_WORLDS,
}
PARTS = (*ONLINE, "accuracy", "shares", "timelines", "confounders", "coverage")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--graph", type=Path, help="a CSV file of follower and followee")
    parser.add_argument("--study", type=Path, help="a study that has posts and follows")
    parser.add_argument("--repeats", type=int, default=4, help="worlds of each kind")
    parser.add_argument("--tiny", action="store_true", help="one small world, to show that it runs")
    options = parser.parse_args()
    if options.tiny:
        first = dict([next(iter(online.WORLDS.items()))])
        online.report(first, 1, named_rng(options.seed, "tiny"), users=200)
        return
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    real = [study_setting(options.study)] if options.study else []
    for part in options.parts or PARTS:
        rng = named_rng(options.seed, part)
        print(f"\n## {part}", flush=True)
        match part:
            case _ if part in ONLINE:
                online.report(ONLINE[part], options.repeats, rng)
            case "accuracy":
                accuracy.report(options.graph, options.repeats, rng)
            case "shares":
                shares.report_simulated(options.repeats, rng)
            case "timelines":
                for setting in real or [block_setting(rng)]:
                    shares.report_planted(setting, options.repeats, rng)
            case "confounders":
                for setting in [block_setting(rng), *real]:
                    confounders.report(setting, options.repeats, rng)
            case "coverage":
                confounders.report_coverage(real, options.repeats, rng)


if __name__ == "__main__":
    main()
