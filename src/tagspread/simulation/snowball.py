"""Snowball samples of an undirected network."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel
from tagspread.simulation.network import Network


def snowball_walk(network: Network, size: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Up to `size` connected users of the largest component, ascending.

    The walk of Andres et al. (2025) moves to an unsampled neighbour with a chance in inverse
    proportion to that neighbour's degree, which offsets the pull of hubs.
    """
    component = network.largest_component()
    if len(component) <= size:
        return component
    start = int(rng.choice(component))
    return np.flatnonzero(_walk(network.offsets, network.followers.copy(), start, size, rng))


@kernel
def _rank(
    neighbours: NDArray[np.int32], offsets: NDArray[np.int64], rng: np.random.Generator
) -> None:
    """Order neighbours by exponential keys, in place.

    The first unsampled one then comes up with the same chances as in a fresh weighted draw, and a
    hub's list is read once however often the walk returns to it.
    """
    keys = np.empty(len(neighbours))
    for place, user in enumerate(neighbours):
        keys[place] = -np.log1p(-rng.random()) * (offsets[user + 1] - offsets[user])
    unranked = neighbours.copy()
    for place, source in enumerate(np.argsort(keys)):
        neighbours[place] = unranked[source]


@kernel
def _walk(
    offsets: NDArray[np.int64],
    ranked: NDArray[np.int32],
    start: int,
    size: int,
    rng: np.random.Generator,
) -> NDArray[np.bool_]:
    sampled = np.zeros(len(offsets) - 1, np.bool_)
    cursor = offsets[:-1].copy()
    frontier = np.empty(size, np.int64)  # sampled users not yet known to be dead ends
    sampled[start], frontier[0] = True, start
    place, open_count, count = 0, 1, 1
    while count < size:
        user = frontier[place]
        if cursor[user] == offsets[user]:
            _rank(ranked[offsets[user] : offsets[user + 1]], offsets, rng)
        while cursor[user] < offsets[user + 1] and sampled[ranked[cursor[user]]]:
            cursor[user] += 1
        if cursor[user] < offsets[user + 1]:
            place = open_count
            frontier[place] = ranked[cursor[user]]
            sampled[frontier[place]] = True
            cursor[user] += 1
            open_count += 1
            count += 1
        else:
            open_count -= 1
            frontier[place] = frontier[open_count]
            place = int(rng.random() * open_count)
    return sampled


def snowball_waves(
    network: Network, seeds: Sequence[int], size: int, rng: np.random.Generator
) -> NDArray[np.intp]:
    """The seeds, their neighbours, theirs, and so on, ascending. The last wave is cut at random."""
    sampled = np.zeros(network.size, np.bool_)
    wave, room = np.unique(np.asarray(seeds, np.int32)), size
    while wave.size and room:
        wave = rng.permutation(wave)[:room]
        sampled[wave] = True
        room -= wave.size
        reached = np.concatenate(
            [network.followers[network.offsets[user] : network.offsets[user + 1]] for user in wave]
        )
        wave = np.unique(reached[~sampled[reached]])
    return np.flatnonzero(sampled)
