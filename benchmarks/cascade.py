"""One threshold cascade in tagspread, CyNetDiff and NDlib: `python -m benchmarks.cascade`.

Each library gets the same graph, thresholds and seeds in its own form before the clock starts,
and the best CPU time of several runs counts. tagspread's includes checking its arguments.
"""

import argparse
import time
from array import array
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from tagspread.simulation.network import Network
from tagspread.synchronous.simulator import simulate

Runs = Iterator[Callable[[], Any]]  # each is ready to start, and only the call is timed


def tagspread_runs(graph: "nx.Graph[int]", phi: NDArray[np.float64], seeds: list[int]) -> Runs:
    """A run gives each node's step of adoption."""
    network = Network.from_networkx(graph)
    while True:
        yield lambda: simulate(network, phi=phi, seeds=seeds).adopted_at


def cynetdiff_runs(graph: "nx.Graph[int]", phi: NDArray[np.float64], seeds: list[int]) -> Runs:
    """A run gives the number of adopters. Equal edge weights make its threshold a share."""
    from cynetdiff.models import LinearThresholdModel

    network = Network.from_networkx(graph)
    model = LinearThresholdModel(array("I", network.offsets[:-1]), array("I", network.followers))
    model.set_seeds(seeds)

    def run() -> int:
        model.advance_until_completion()
        return model.get_num_activated_nodes()

    while True:
        model.reset_model()
        model._assign_thresholds(array("f", phi))
        yield run


def ndlib_runs(graph: "nx.Graph[int]", phi: NDArray[np.float64], seeds: list[int]) -> Runs:
    """A run gives each node's step of adoption."""
    from ndlib.models.epidemics import ThresholdModel
    from ndlib.models.ModelConfig import Configuration

    configuration = Configuration()
    configuration.add_model_initial_configuration("Infected", seeds)
    configuration.add_node_set_configuration("threshold", dict(enumerate(phi.tolist())))

    def run(model: ThresholdModel) -> NDArray[np.int64]:
        adopted_at, step = np.full(len(graph), -1), 0
        while adopters := [node for node, state in model.iteration()["status"].items() if state]:
            adopted_at[adopters] = step
            step += 1
        return adopted_at

    while True:
        model = ThresholdModel(graph)
        model.set_initial_status(configuration)
        yield partial(run, model)


def fastest(runs: Runs, count: int) -> tuple[float, Any]:
    """Return the least processor time of so many runs, and the result."""
    seconds = []
    for run in islice(runs, count):
        start = time.process_time()
        result = run()
        seconds.append(time.process_time() - start)
    return min(seconds), result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--edges", type=int, default=1_000_000)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    size = parser.parse_args()
    if size.tiny:
        size.nodes, size.edges = 500, 5_000

    rng = np.random.default_rng(0)
    graph = nx.gnm_random_graph(size.nodes, size.edges, seed=0)
    phi = rng.uniform(0.01, 0.5, size.nodes)
    seeds = rng.choice(size.nodes, max(1, size.nodes // 100), replace=False).tolist()

    ours, adopted_at = fastest(tagspread_runs(graph, phi, seeds), 10)
    cynetdiff, adopters = fastest(cynetdiff_runs(graph, phi, seeds), 10)
    ndlib, ndlib_adopted_at = fastest(ndlib_runs(graph, phi, seeds), 2)
    if not np.array_equal(adopted_at, ndlib_adopted_at) or adopters != np.sum(adopted_at >= 0):
        raise SystemExit("The simulators disagree, so their times cannot be compared.")

    print(
        f"{size.nodes:,} nodes, {size.edges:,} edges; {adopters:,} adopt by step {adopted_at.max()}"
    )
    print("Every node adopts at the same step as in NDlib.")
    for name, seconds in ("tagspread", ours), ("CyNetDiff", cynetdiff), ("NDlib", ndlib):
        print(f"{name:10} {1000 * seconds:9.1f} ms {seconds / ours:7.1f}×")


if __name__ == "__main__":
    main()
