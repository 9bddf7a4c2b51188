"""Histories made of random walks, as in the paper's evaluation."""

from itertools import islice

import networkx as nx
import numpy as np

_BATCH = 4096  # walks that are taken at once
_MOST_BATCHES = 200  # after these, the target is taken to be out of reach
_MOST_PATHS = 5_000  # one more walk can multiply a sample's paths, so listing stops here


def walk_traces(
    graph: "nx.Graph[str]",
    source: str,
    target: str,
    *,
    count: int,
    steps: int,
    rng: np.random.Generator,
) -> list[tuple[str, ...]]:
    """Return distinct paths that random walks take to the target within `steps`, with loops erased.

    There are fewer than `count` if 800,000 walks do not give as many.
    """
    users = sorted(graph)
    adjacency = nx.to_scipy_sparse_array(graph, users, format="csr")
    adjacency.sort_indices()
    degrees = np.diff(adjacency.indptr)
    end = users.index(target)
    paths: dict[tuple[str, ...], None] = {}
    for _ in range(_MOST_BATCHES):
        walks = np.full((_BATCH, steps + 1), users.index(source))
        for step in range(steps):
            here = walks[:, step]
            choices = adjacency.indptr[here] + rng.integers(degrees[here])
            walks[:, step + 1] = adjacency.indices[choices]
        known = len(paths)
        for walk in walks[(walks == end).any(axis=1)].tolist():
            paths[tuple(users[user] for user in _without_loops(walk[: walk.index(end) + 1]))] = None
        if len(paths) >= count or 0 < known == len(paths):
            break
    return list(paths)[:count]


def _without_loops(walk: list[int]) -> list[int]:
    path: list[int] = []
    for user in walk:
        if user in path:
            del path[path.index(user) :]
        path.append(user)
    return path


def paths_in_sample(walks: list[tuple[str, ...]], count: int) -> list[tuple[str, ...]]:
    """Add walks to a sample of the graph until it has `count` simple paths, and return those."""
    sample: nx.Graph[str] = nx.Graph()
    paths: list[tuple[str, ...]] = []
    for walk in walks:
        nx.add_path(sample, walk)
        found = islice(nx.all_simple_paths(sample, walk[0], walk[-1]), _MOST_PATHS)
        paths = [tuple(path) for path in found]
        if len(paths) >= count:
            break
    return paths
