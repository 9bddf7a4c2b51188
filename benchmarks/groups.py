"""Whether a planted difference between two groups comes back, and a coin toss stays a coin toss.

python -m benchmarks.groups [--worlds 20] [--tiny]

In each world one group hears of the topic from outside more often, and the other is more easily
convinced. The worlds take turns at simple and complex contagion, and at groups that are scattered
over the follow graph or that keep to their own communities.
"""

import argparse
import sys
from itertools import cycle, islice, product
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchmarks.planted.worlds import block_setting
from tagspread.posterior.in_memory import posterior_of
from tagspread.simulation.activity_driven import spread
from tagspread.simulation.traits import Traits
from tagspread.terms import MECHANISMS

BLOCKS, BLOCK_SIZE = 10, 60
MOST_ERROR = 10  # points
MOST_FALSE_CONTRASTS = 0.1
VALUES = np.array(["first", "second"])


class Comparison(NamedTuple):
    """What the fit made of one world. Errors are the largest over both groups, in points."""

    difference: float  # the first group's true social share less the second's
    social_error: float
    error: float  # of any mechanism's share
    finds_difference: bool  # whether the contrast excludes zero, on the right side
    coin_differs: bool


def compare_groups(
    rng: np.random.Generator, is_complex: bool, is_clustered: bool, blocks: int = BLOCKS
) -> Comparison:
    """Plant one topic, and fit it with the true groups and with groups drawn by coin toss."""
    setting = block_setting(rng, blocks, BLOCK_SIZE)
    users, timelines = setting.network.size, setting.timelines
    group = setting.groups % 2 if is_clustered else rng.integers(2, size=users)
    responds = (group == 0) | (rng.random(users) < 0.5)
    traits = Traits(
        activity=np.ones(users),
        is_complex=responds & is_complex,
        beta=responds * (not is_complex) * rng.uniform(0.005, 0.02, users),
        phi=rng.uniform(0.1, 0.3, users),
    )
    outside = np.array([0.002, 0.015])[group[timelines.authors]] * (timelines.times > setting.start)
    cascade = spread(
        setting.network, traits, timelines, rng, outside_rate=outside, repeat=0.3, window_days=7
    )
    attributes = _attributes(planted=group, coin=rng.integers(2, size=users))
    tables = posterior_of(
        cascade.posts(),
        cascade.topic_posts(),
        setting.network.follows(),
        user_attributes=attributes,
    )
    labels = cascade.labels()
    mechanism, member = labels["mechanism"].to_numpy(), group[labels["user_id"].to_numpy()]
    true = np.array([[np.mean(mechanism[member == g] == m) for m in MECHANISMS] for g in (0, 1)])
    rows = [row for row in tables["group_shares"].to_pylist() if row["attribute"] == "planted"]
    errors = 100 * np.abs(np.array([[row[name] for name in MECHANISMS] for row in rows]) - true)
    contrasts = {row["attribute"]: row for row in tables["group_contrasts"].to_pylist()}
    coin = contrasts["coin"]
    return Comparison(
        difference=true[1, -1] - true[0, -1],
        social_error=errors[:, -1].max(),
        error=errors.max(),
        finds_difference=contrasts["planted"]["difference_low"] > 0,
        coin_differs=not coin["difference_low"] <= 0 <= coin["difference_high"],
    )


def _attributes(**groups: NDArray[np.int64]) -> pa.Table:
    return pa.Table.from_pylist(
        [
            {"user_id": user, "attribute": name, "value": value}
            for name, group in groups.items()
            for user, value in enumerate(VALUES[group].tolist())
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=20)
    parser.add_argument("--tiny", action="store_true", help="only check that it all works")
    arguments = parser.parse_args()
    worlds, blocks = (1, 4) if arguments.tiny else (arguments.worlds, BLOCKS)
    rng, found = np.random.default_rng(0), []
    print("| Contagion | Groups | True difference | Error of `social` | Of any share | Found |")
    for is_complex, is_clustered in islice(cycle(product((False, True), repeat=2)), worlds):
        found.append(world := compare_groups(rng, is_complex, is_clustered, blocks))
        print(
            f"| {MECHANISMS[is_complex]} | {'clustered' if is_clustered else 'scattered'}"
            f" | {100 * world.difference:.0f} | {world.social_error:.1f} | {world.error:.1f}"
            f" | {'yes' if world.finds_difference else 'no'} |",
            flush=True,
        )
    close = sum(world.social_error <= MOST_ERROR for world in found)
    all_close = sum(world.error <= MOST_ERROR for world in found)
    shown, false = (sum(w.finds_difference for w in found), sum(w.coin_differs for w in found))
    print(
        f"Of {worlds} worlds, both groups' social shares are within {MOST_ERROR} points in {close},"
        f" and all their shares in {all_close}. The contrast excludes zero in {shown}. Groups drawn"
        f" by coin toss differ in {false}."
    )
    if not arguments.tiny and (min(close, shown) < worlds or false > MOST_FALSE_CONTRASTS * worlds):
        sys.exit("The comparison of groups misses its goal.")


if __name__ == "__main__":
    main()
