"""Exact counts of ancestors, in memory that grows only as the cascade does."""

import numpy as np

from tagspread.compiled import kernel
from tagspread.ranking.history import Flags, Integers
from tagspread.ranking.sampling import Worlds, count_up

_WORDS = 8  # ancestors are counted 512 at a time


def ancestor_counts(starts: Integers, parents: Integers) -> Integers:
    """How many users lead to each user u, whose parents are `parents[starts[u]:starts[u + 1]]`.

    A user with one parent has one ancestor more than that parent. Only the others need sets.
    """
    degrees = np.diff(starts)
    children = np.repeat(np.arange(len(degrees)), degrees)
    users = np.flatnonzero(_with_ancestors(children, parents, degrees > 1))
    among = np.isin(children, users)
    child_rows, parent_rows = np.searchsorted(users, (children[among], parents[among]))
    counts = np.zeros(len(degrees), np.int64)
    for first in range(0, len(users), 64 * _WORDS):
        edges = slice(np.searchsorted(child_rows, first), None)
        sets = _ancestor_sets(
            child_rows[edges] - first, parent_rows[edges] - first, len(users) - first
        )
        counts[users[first:]] += count_up(sets)
    _extend_chains(starts, parents, counts)
    return counts


@kernel
def _with_ancestors(children: Integers, parents: Integers, marked: Flags) -> Flags:
    for edge in range(len(children) - 1, -1, -1):
        marked[parents[edge]] |= marked[children[edge]]
    return marked


@kernel
def _ancestor_sets(children: Integers, parents: Integers, count: int) -> Worlds:
    """Which of the first 512 users are ancestors of each user. Parents below 0 lead to none."""
    sets = np.zeros((count, _WORDS), np.uint64)
    for edge in range(len(children)):
        child, parent = children[edge], parents[edge]
        if parent >= 0:
            for word in range(_WORDS):
                sets[child, word] |= sets[parent, word]
            if parent < 64 * _WORDS:
                sets[child, parent >> 6] |= np.uint64(1) << np.uint64(parent & 63)
    return sets


@kernel
def _extend_chains(starts: Integers, parents: Integers, counts: Integers) -> None:
    for user in range(len(counts)):
        if starts[user + 1] - starts[user] == 1:
            counts[user] = counts[parents[starts[user]]] + 1
