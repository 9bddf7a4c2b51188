"""The mixed population of experiments 2 and 3, and balanced samples of its adoptions."""

from collections.abc import Callable
from itertools import product

import networkx as nx
import numpy as np

from tagspread.errors import InputError
from tagspread.simulation.network import Network
from tagspread.synchronous.adoptions import Adoptions, class_sizes
from tagspread.synchronous.simulator import simulate
from tagspread.terms import COMPLEX, SIMPLE, SPONTANEOUS

GRID = (0.1, 0.3, 0.5, 0.7, 0.9)
CELLS = tuple(product(GRID, GRID))  # (β, φ)
# The paper's chance of adopting spontaneously in one step.
SPONTANEOUS_RATE = 0.005

# The size, mean degree and number of blocks are those of the paper's graphs.
_NODES = 1000
_MEAN_DEGREE = 4
_BLOCKS = 20
_SHARE_WITHIN_BLOCK = 0.8
_RUNS_PER_GRAPH = 20  # drawing a graph takes far longer than a run on it
# A node adopts spontaneously at least once in 200, and a cell has a fifth of the nodes.
_MOST_ADOPTIONS_PER_ROW = 1500


def _block_model(seed: int) -> "nx.Graph[int]":
    size = _NODES // _BLOCKS
    within = _MEAN_DEGREE * _SHARE_WITHIN_BLOCK / (size - 1)
    between = _MEAN_DEGREE * (1 - _SHARE_WITHIN_BLOCK) / (_NODES - size)
    return nx.planted_partition_graph(_BLOCKS, size, within, between, seed)


GRAPH_MODELS: dict[str, Callable[[int], "nx.Graph[int]"]] = {
    "erdos_renyi": lambda seed: nx.fast_gnp_random_graph(_NODES, _MEAN_DEGREE / _NODES, seed),
    "barabasi_albert": lambda seed: nx.barabasi_albert_graph(_NODES, _MEAN_DEGREE // 2, seed),
    "watts_strogatz": lambda seed: nx.watts_strogatz_graph(_NODES, _MEAN_DEGREE, 0.05, seed),
    "block_model": _block_model,
}


def draw_network(model: str, rng: np.random.Generator) -> Network:
    """The giant component of a graph from one of `GRAPH_MODELS`."""
    network = Network.from_networkx(GRAPH_MODELS[model](int(rng.integers(2**32))))
    return network.among(network.largest_component())


def mixed_run(network: Network, stop_share: float, rng: np.random.Generator) -> Adoptions:
    """One run in which each node draws its mechanism, and its parameter from the grid."""
    is_complex = rng.random(network.size) < 0.5
    parameter = rng.choice(GRID, network.size)
    run = simulate(
        network,
        beta=np.where(is_complex, np.nan, parameter),
        phi=np.where(is_complex, parameter, np.nan),
        spontaneous_rate=SPONTANEOUS_RATE,
        stop_share=stop_share,
        rng=rng,
    )
    return run.adoptions()


class Pool:
    """The adoptions of as many runs as it takes to give every cell `per_class` of each mechanism.

    `graph` is a network, or the name of a model from which fresh ones are drawn.
    """

    def __init__(
        self, graph: Network | str, stop_share: float, per_class: int, rng: np.random.Generator
    ) -> None:
        self.per_class = per_class
        runs: list[Adoptions] = []
        sizes = np.zeros((len(GRID), len(GRID), 3))
        adopted = 0
        while sizes.min() < per_class:
            if adopted > _MOST_ADOPTIONS_PER_ROW * max(per_class, 100):
                raise InputError(
                    "Some mechanism hardly ever acts on this graph before a run stops. "
                    "Give a sparser graph, or stop later."
                )
            if len(runs) % _RUNS_PER_GRAPH == 0:
                network = draw_network(graph, rng) if isinstance(graph, str) else graph
            run = mixed_run(network, stop_share, rng)
            runs.append(run)
            sizes += class_sizes(run.y, run.beta, run.phi, GRID, GRID)
            adopted += network.size
        self.adoptions = Adoptions.concatenate(runs)

    def cell(
        self, beta: float, phi: float, rng: np.random.Generator, per_class: int | None = None
    ) -> Adoptions:
        """A sample of the cell's adoptions, without replacement, in classes of equal size."""
        pool = self.adoptions
        rows = np.flatnonzero(pool.in_cell(beta, phi))
        classes = [rows[pool.y[rows] == label] for label in (SIMPLE, COMPLEX, SPONTANEOUS)]
        size = per_class or self.per_class
        return pool[np.concatenate([rng.choice(each, size, replace=False) for each in classes])]

    def all_cells(self, rng: np.random.Generator, per_cell: int | None = None) -> Adoptions:
        """A balanced sample with an equal part of every cell. By default it is the size of one."""
        part = per_cell or self.per_class // len(CELLS)
        return Adoptions.concatenate([self.cell(beta, phi, rng, part) for beta, phi in CELLS])
