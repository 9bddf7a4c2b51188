"""The smallest contingency set of a link, by branch and bound.

Some trace through the link must survive. For each in turn, the task is to hit all traces without
the link, using none of the survivor's links. Traces that share no usable link need one each,
which gives the bound.

Trace t has the links `links[starts[t]:starts[t + 1]]`, and a set of traces is a row of words.
"""

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel
from tagspread.ranking.history import Flags, Integers
from tagspread.ranking.incidence import Incidence

Bits = NDArray[np.int64]


def trace_sets(incidence: Incidence) -> Bits:
    """Return the set of traces through each link, in shape (links, words)."""
    sets = np.zeros((incidence.link_count, (incidence.trace_count + 63) // 64), np.int64)
    links = np.repeat(np.arange(len(sets)), np.diff(incidence.link_starts))
    np.bitwise_or.at(sets, (links, incidence.traces >> 6), 1 << (incidence.traces & 63))
    return sets


def smallest_contingency(
    incidence: Incidence, sets: Bits, link: int, known: Integers, allowance: int
) -> tuple[Integers, bool, int]:
    """Return a set no larger than `known`, whether it is the smallest, and the work that it took.

    Work is counted in operations on a word, and the search stops when `allowance` is spent.
    """
    best, work, pending = known.copy(), 0, ~sets[link]
    for survivor in incidence.traces_through(link).tolist():
        size, spent = _search(*incidence[:2], sets, pending, survivor, best, allowance - work)
        best, work = best[:size], work + spent
        if work > allowance:
            return best, False, work
    return best, True, work


@kernel
def _search(  # noqa: C901 (more kernels would take longer to compile)
    starts: Integers,
    links: Integers,
    sets: Bits,
    pending: Bits,
    survivor: int,
    best: Integers,
    allowance: int,
) -> tuple[int, int]:
    """Write any smaller set that spares `survivor` into `best`. Return its size, and the work.

    The search is depth first. It removes the link that hits most traces, and on the way back bars
    that link and those that hit no other trace.
    """
    size, words = len(best), len(pending)
    barred = np.zeros(len(sets), np.bool_)
    for step in range(starts[survivor], starts[survivor + 1]):
        barred[links[step]] = True
    order = _loneliest_first(starts, links, sets, pending, barred)
    standing = np.zeros((size + 2, words), np.int64)  # by depth; the last row is scratch
    for trace in order:
        standing[0, trace >> 6] |= 1 << (trace & 63)
    removed, branched_on = np.empty(size + 1, np.int64), np.empty(size + 1, np.int64)
    trail = np.empty(len(sets), np.int64)  # links barred during the search, to be freed again
    trail_marks = np.empty(size + 2, np.int64)
    depth, trail_size, work = 0, 0, len(links) * words
    cost_of_trace = work // (len(starts) - 1)
    while work <= allowance:
        bound, trace = _bound(starts, links, sets, order, standing[depth], barred, standing[-1])
        work += len(order) + cost_of_trace * (1 + min(bound, size))
        if depth + bound < size and bound > 0:
            most = 0
            for link in links[starts[trace] : starts[trace + 1]]:
                hits = 0 if barred[link] else _shared(sets[link], standing[depth])
                if hits > most:
                    removed[depth], most = link, hits
            for word in range(words):
                standing[depth + 1, word] = standing[depth, word] & ~sets[removed[depth], word]
            branched_on[depth], trail_marks[depth + 1] = trace, trail_size
            depth += 1
            continue
        if depth + bound < size:
            size = depth
            for place in range(size):
                best[place] = removed[place]
        if depth == 0:
            break
        while trail_size > trail_marks[depth]:
            trail_size -= 1
            barred[trail[trail_size]] = False
        depth -= 1
        for link in links[starts[branched_on[depth]] : starts[branched_on[depth] + 1]]:
            if not barred[link] and _shared(sets[link], standing[depth + 1]) == 0:
                barred[link], trail[trail_size] = True, link
                trail_size += 1
    return size, work


@kernel
def _bound(
    starts: Integers,
    links: Integers,
    sets: Bits,
    order: Integers,
    standing: Bits,
    barred: Flags,
    apart: Bits,
) -> tuple[int, int]:
    """Return how many more links must go at least, and the trace with the fewest to choose from."""
    for word in range(len(apart)):
        apart[word] = standing[word]
    bound, tightest, fewest = 0, -1, len(sets) + 1
    for trace in order:
        if apart[trace >> 6] >> (trace & 63) & 1:
            bound += 1
            usable = 0
            for link in links[starts[trace] : starts[trace + 1]]:
                if not barred[link]:
                    usable += 1
                    for word in range(len(apart)):
                        apart[word] &= ~sets[link, word]
            if usable == 0:
                return len(sets) + 1, trace
            if usable < fewest:
                tightest, fewest = trace, usable
    return bound, tightest


@kernel
def _loneliest_first(
    starts: Integers, links: Integers, sets: Bits, pending: Bits, barred: Flags
) -> Integers:
    """Order the pending traces by how many others they touch, so that many of the first lie apart.

    This is a counting sort, which compiles a second faster than NumPy's.
    """
    count = len(starts) - 1
    touches, places = np.zeros(count, np.int64), np.zeros(count + 2, np.int64)
    for trace in range(count):
        if pending[trace >> 6] >> (trace & 63) & 1:
            touched = np.zeros(len(pending), np.int64)
            for link in links[starts[trace] : starts[trace + 1]]:
                for word in range(0 if barred[link] else len(touched)):
                    touched[word] |= sets[link, word]
            touches[trace] = _shared(touched, pending)
            places[touches[trace] + 1] += 1
    for touch in range(count + 1):
        places[touch + 1] += places[touch]
    order = np.empty(places[-1], np.int64)
    for trace in range(count):
        if pending[trace >> 6] >> (trace & 63) & 1:
            order[places[touches[trace]]] = trace
            places[touches[trace]] += 1
    return order


@kernel
def _shared(first: Bits, second: Bits) -> int:
    count = 0
    for word in range(len(first)):
        both = first[word] & second[word]
        while both:
            both &= both - 1
            count += 1
    return count
