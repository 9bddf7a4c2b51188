"""The smallest contingency set of a link, by branch and bound.

Some trace through the link must survive. For each in turn, the task is to hit all traces without
the link, using none of the survivor's links. Traces that share no usable link need one each,
which gives the bound. Sets of traces are rows of 64-bit words.
"""

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel
from tagspread.ranking.history import Flags, Integers
from tagspread.ranking.incidence import Incidence

Bits = NDArray[np.int64]


@kernel
def trace_sets(incidence: Incidence) -> Bits:
    """The traces through each link. Shape (links, words)."""
    trace_count = len(incidence.trace_starts) - 1
    sets = np.zeros((len(incidence.link_starts) - 1, (trace_count + 63) // 64), np.int64)
    for trace in range(trace_count):
        for link in _links(incidence, trace):
            sets[link, trace >> 6] |= 1 << (trace & 63)
    return sets


@kernel
def smallest_contingency(
    incidence: Incidence, sets: Bits, link: int, known: Integers, allowance: int
) -> tuple[Integers, bool, int]:
    """A set no larger than `known`, whether it is the smallest, and the work that this took.

    Work is counted in operations on a word, and the search stops when `allowance` is spent.
    """
    trace_count = len(incidence.trace_starts) - 1
    pending = np.zeros(sets.shape[1], np.int64)
    for trace in range(trace_count):
        if not _has(sets[link], trace):
            pending[trace >> 6] |= 1 << (trace & 63)
    best, work = known, 0
    for survivor in incidence.traces[incidence.link_starts[link] : incidence.link_starts[link + 1]]:
        barred = np.zeros(len(sets), np.bool_)
        for member in _links(incidence, survivor):
            barred[member] = True
        best, spent = _search(incidence, sets, pending, barred, best, allowance - work)
        work += spent
        if work > allowance:
            return best, False, work
    return best, True, work


@kernel
def _search(
    incidence: Incidence, sets: Bits, pending: Bits, barred: Flags, best: Integers, allowance: int
) -> tuple[Integers, int]:
    """Depth first: remove a link; on the way back, bar it and the links that it outdoes."""
    order = _loneliest_first(incidence, sets, pending, barred)
    standing = np.empty((len(best) + 1, len(pending)), np.int64)
    _without(pending, np.zeros_like(pending), standing[0])
    scratch = np.empty_like(pending)
    removed = np.empty(len(best) + 1, np.int64)
    branched_on = np.empty(len(best) + 1, np.int64)
    trail = np.empty(len(sets), np.int64)  # links barred during the search, to be freed again
    trail_marks = np.zeros(len(best) + 2, np.int64)
    depth, trail_size, work = 0, 0, len(incidence.links) * len(pending)
    cost_of_trace = work // (len(incidence.trace_starts) - 1)
    while work <= allowance:
        bound, trace = _bound(incidence, sets, order, standing[depth], barred, scratch)
        work += len(order) + cost_of_trace * (1 + min(bound, len(best)))
        if depth + bound < len(best) and bound > 0:
            removed[depth] = _busiest_link(incidence, sets, trace, standing[depth], barred)
            branched_on[depth] = trace
            _without(standing[depth], sets[removed[depth]], standing[depth + 1])
            depth += 1
            trail_marks[depth] = trail_size
            continue
        if depth + bound < len(best):
            best = removed[:depth].copy()
        if depth == 0:
            break
        while trail_size > trail_marks[depth]:
            trail_size -= 1
            barred[trail[trail_size]] = False
        depth -= 1
        for other in _links(incidence, branched_on[depth]):
            if not barred[other] and _shared(sets[other], standing[depth + 1]) == 0:
                barred[other] = True
                trail[trail_size] = other
                trail_size += 1
    return best, work


@kernel
def _bound(
    incidence: Incidence, sets: Bits, order: Integers, standing: Bits, barred: Flags, apart: Bits
) -> tuple[int, int]:
    """How many more links must go at least, and the trace to branch on."""
    for word in range(len(apart)):
        apart[word] = standing[word]
    bound, tightest, fewest = 0, -1, len(sets) + 1
    for trace in order:
        if _has(apart, trace):
            bound += 1
            usable = 0
            for link in _links(incidence, trace):
                if not barred[link]:
                    usable += 1
                    _without(apart, sets[link], apart)
            if usable == 0:
                return len(sets) + 1, trace
            if usable < fewest:
                tightest, fewest = trace, usable
    return bound, tightest


@kernel
def _loneliest_first(incidence: Incidence, sets: Bits, pending: Bits, barred: Flags) -> Integers:
    """Pending traces, by how many others they touch: taken in this order, many lie apart."""
    count = len(incidence.trace_starts) - 1
    keys = np.empty(count, np.int64)
    touched = np.empty_like(pending)
    size = 0
    for trace in range(count):
        if _has(pending, trace):
            touched[:] = 0
            for link in _links(incidence, trace):
                if not barred[link]:
                    for word in range(len(touched)):
                        touched[word] |= sets[link, word]
            keys[size] = _shared(touched, pending) * count + trace
            size += 1
    return np.sort(keys[:size]) % count


@kernel
def _busiest_link(
    incidence: Incidence, sets: Bits, trace: int, standing: Bits, barred: Flags
) -> int:
    busiest, most = -1, 0
    for link in _links(incidence, trace):
        hits = 0 if barred[link] else _shared(sets[link], standing)
        if hits > most:
            busiest, most = link, hits
    return busiest


@kernel
def _links(incidence: Incidence, trace: int) -> Integers:
    return incidence.links[incidence.trace_starts[trace] : incidence.trace_starts[trace + 1]]


@kernel
def _has(traces: Bits, trace: int) -> bool:
    return bool(traces[trace >> 6] >> (trace & 63) & 1)


@kernel
def _without(traces: Bits, dropped: Bits, rest: Bits) -> None:
    for word in range(len(traces)):
        rest[word] = traces[word] & ~dropped[word]


@kernel
def _shared(first: Bits, second: Bits) -> int:
    count = 0
    for word in range(len(first)):
        both = first[word] & second[word]
        while both:
            both &= both - 1
            count += 1
    return count
