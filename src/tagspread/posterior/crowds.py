"""Partitions of the egos into crowds, and quick counts of the posts that a crowd made."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import lean_kernel
from tagspread.posterior.audience import Audience, Population, owners

Integers = NDArray[np.int64]

# Counts are to the millisecond, which leaves room for a crowd's number in the same 64 bits.
TICK = 1000
_CROWD_UNIT = 2**45
_IN_STEP = 256  # keys that are searched for together


def keyed(crowd: NDArray[Any], tick: Any) -> Integers:
    """One number that sorts by crowd and then by time."""
    return np.asarray(crowd.astype(np.int64) * _CROWD_UNIT + tick)


def in_order_of(crowd: NDArray[np.int32]) -> NDArray[np.intp]:
    """The stable order by crowd. NumPy finds it far more quickly in numbers of 16 bits or fewer."""
    return np.argsort(crowd.astype(np.min_scalar_type(crowd.max())), kind="stable")


class Ledger(NamedTuple):
    """Posts, each with the wait before it: since the author's last post, and at most a window."""

    posted: Integers  # keyed, and in order
    waiting_since: Integers

    @classmethod
    def of(cls, crowd: NDArray[np.int32], posted: Integers, waiting_since: Integers) -> "Ledger":
        ledger = cls(keyed(crowd, posted), keyed(crowd, waiting_since))
        for keys in ledger:
            keys.sort()
        return ledger

    def posts(self, crowd: NDArray[Any], edges: Integers) -> Integers:
        """How many were posted from each of the edges, which run down, until before the next."""
        return np.diff(_before(self.posted, keyed(crowd, edges)), axis=0)

    def waits(self, crowd: NDArray[Any], tick: Integers) -> Integers:
        """How many were their author's first post after that moment."""
        after = keyed(crowd, tick + 1)
        return _before(self.waiting_since, after) - _before(self.posted, after)


class Partition(NamedTuple):
    crowd: NDArray[np.int32]  # of each account; one that no ego follows is in the first
    sizes: Integers  # the egos in each crowd
    ledger: Ledger  # of all the egos' posts


def waits_of(
    audience: Audience, ego: NDArray[np.int32], post: Integers, window: int
) -> tuple[Integers, Integers]:
    """When these posts were made, and when the wait before each began, in ticks."""
    posted = audience.post_time[post]
    since = posted - window
    np.maximum(
        since, audience.post_time[post - 1], out=since, where=post > audience.post_offsets[ego]
    )
    posted //= TICK
    since //= TICK
    return posted, since


def partitions_of(
    population: Population, labellings: Sequence[NDArray[np.int32]], window: int
) -> list[Partition]:
    """Each account that is no ego is given the crowd that most of its followers are in."""
    audience, partitions = population.audience, []
    counts = audience.followed_at <= population.learnt_until
    ego = owners(audience.post_offsets)
    waits = waits_of(audience, ego, np.arange(len(ego)), window)
    for labels in labellings:
        crowd = np.zeros(len(audience.follower_offsets) - 1, np.int32)
        crowd[: len(labels)], sizes = labels, np.bincount(labels)
        _vote(audience.follower_offsets, audience.follower, counts, crowd, len(labels), 0 * sizes)
        partitions.append(Partition(crowd, sizes, Ledger.of(labels[ego], *waits)))
    return partitions


def _before(ordered: Integers, keys: Integers) -> Integers:
    """Do as `searchsorted`, but far more quickly where runs of keys are close together."""
    places = np.empty(keys.shape, np.int64)
    _search(ordered, keys.ravel(), places.ravel())
    return places


@lean_kernel
def _search(ordered: Integers, keys: Integers, places: Integers) -> None:
    """Bisect for many keys in step, so that the waits for memory overlap."""
    for first in range(0, len(keys), _IN_STEP):
        some, found = keys[first : first + _IN_STEP], places[first:]
        least = most = some[0]
        for key in some:
            least, most = min(least, key), max(most, key)
        start, left = 0, len(ordered)
        while left:  # as long as all the keys go the same way
            half = (left + 1) // 2
            middle = ordered[start + half - 1]
            if least <= middle < most:
                break
            start, left = start + half * (middle < least), left - half
        for number in range(len(some)):
            found[number] = start
        while left:
            half = (left + 1) // 2
            for number, key in enumerate(some):
                found[number] += half * (ordered[np.uint64(found[number] + half - 1)] < key)
            left -= half


@lean_kernel
def _vote(
    offsets: Integers,
    follower: NDArray[np.int32],
    counts: NDArray[np.bool_],
    crowd: NDArray[np.int32],
    egos: int,
    votes: Integers,
) -> None:
    for account in range(egos, len(crowd)):
        for follow in range(offsets[account], offsets[account + 1]):
            choice = crowd[follower[follow]]
            votes[choice] += counts[follow]
            if votes[choice] > votes[crowd[account]]:
                crowd[account] = choice
        for follow in range(offsets[account], offsets[account + 1]):
            votes[crowd[follower[follow]]] = 0
