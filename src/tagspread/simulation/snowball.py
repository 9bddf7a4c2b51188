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
    # Neighbours ranked by exponential keys come up with the same chances as in a fresh weighted
    # draw at each visit, and a hub's list is read once however often the walk returns to it.
    keys = rng.standard_exponential(len(network.followers)) * network.degree[network.followers]
    ranked = network.followers[np.lexsort((keys, network.followees))]
    return np.flatnonzero(_walk(network.offsets, ranked, int(rng.choice(component)), size, rng))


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
        while cursor[user] < offsets[user + 1] and sampled[ranked[cursor[user]]]:
            cursor[user] += 1
        if cursor[user] < offsets[user + 1]:
            place = open_count
            frontier[place] = ranked[cursor[user]]
            sampled[frontier[place]] = True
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
