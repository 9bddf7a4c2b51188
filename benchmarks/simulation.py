"""The activity-driven simulator beside plain Python, and the forest's accuracy on held-out runs.

python -m benchmarks.simulation [--users N] [--seed N] [--tiny]
"""

import argparse

import networkx as nx
import numpy as np

from benchmarks.measuring import timed
from tagspread.forest.model import fit_forest, score
from tagspread.simulation.activity_driven import OUTSIDE_RATE, simulate, spread
from tagspread.simulation.calibration import published_calibration
from tagspread.simulation.network import Network, clustered_network
from tagspread.simulation.timelines import Timelines
from tagspread.simulation.training import simulate_adoptions
from tests.simulation.oracle import plain_spread


def compare_with_plain_python(users: int, rng: np.random.Generator) -> None:
    network = clustered_network(users, rng)
    graph = nx.DiGraph(zip(network.followers.tolist(), network.followees.tolist(), strict=True))
    traits = published_calibration().draw_traits(network.followee_counts, rng)
    timelines = Timelines.draw(traits.activity, 15 * users, rng)
    rates = np.full(len(timelines), OUTSIDE_RATE)
    tagged = {}

    def compiled() -> None:
        cascade = spread(network, traits, timelines, np.random.default_rng(0))
        tagged["compiled"] = cascade.tagged.tolist()

    def plain() -> None:
        draws = np.random.default_rng(0)
        tagged["plain"], _ = plain_spread(graph, traits, timelines, rates, 1, 1, np.inf, draws)

    compiled()  # so that compiling is not timed
    ratio = timed(plain).cpu / timed(compiled).cpu
    print(f"{users:,} users: {ratio:.0f} times as fast as plain Python, by processor time")
    if tagged["compiled"] != tagged["plain"]:
        raise SystemExit("The simulators tag different posts, so their times cannot be compared.")


def time_one_run(network: Network, rng: np.random.Generator) -> None:
    traits = published_calibration().draw_traits(network.followee_counts, rng)
    runs = []
    timing = timed(lambda: runs.append(simulate(network, traits, rng)))
    adopters, posts = len(runs[0].adopters), len(runs[0].timelines)
    print(f"{network.size:,} users: {adopters:,} adopters and {posts:,} posts in {timing}")


def score_published_forest(network: Network, rows: int, rng: np.random.Generator) -> None:
    training, held_out = (
        simulate_adoptions(network, published_calibration(), count, rng)
        for count in (rows, rows // 3)
    )
    for name, value in score(fit_forest(training, rng), held_out).items():
        print(f"  {name:20}{value:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=100_000, help="size of the clustered graph")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    compare_with_plain_python(300 if arguments.tiny else 5_000, rng)
    network = clustered_network(1_000 if arguments.tiny else arguments.users, rng)
    time_one_run(network, rng)
    score_published_forest(network, 300 if arguments.tiny else 18_000, rng)


if __name__ == "__main__":
    main()
