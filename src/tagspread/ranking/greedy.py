"""The papers' greedy contingency sets: Appresp, and its baseline Nresp (Qin et al.)."""

import numpy as np

from tagspread.compiled import kernel
from tagspread.ranking.history import Flags, Integers
from tagspread.ranking.incidence import Incidence


@kernel
def greedy_contingency(incidence: Incidence, link: int, spare_a_trace: bool) -> Integers:
    """Remove the link that hits most traces without `link`, until none of them is left.

    Appresp spares a trace through `link`, which makes the set valid; Nresp does not. Of tied
    links the first is taken. The cost is linear in the history's size.
    """
    link_starts, traces = incidence.link_starts, incidence.traces
    link_count = len(link_starts) - 1
    hits = link_starts[1:] - link_starts[:-1]  # standing traces without `link`, by link
    harms = np.zeros(link_count, np.int64)  # standing traces with `link`, by link
    through = np.zeros(len(incidence.trace_starts) - 1, np.bool_)
    standing = np.ones(len(through), np.bool_)
    survivors = 0
    for trace in traces[link_starts[link] : link_starts[link + 1]]:
        through[trace] = True
        survivors += 1
        _count(incidence, trace, hits, -1)
        _count(incidence, trace, harms, 1)

    removed = np.empty(link_count, np.int64)
    size = 0
    # Counts only fall, so one scan takes in order every link that has the highest count.
    highest = len(through)
    while highest > 0:
        next_highest = 0
        for candidate in range(link_count):
            if spare_a_trace and harms[candidate] == survivors:
                continue
            if hits[candidate] == highest:
                removed[size] = candidate
                size += 1
                survivors -= harms[candidate]
                _remove(incidence, candidate, standing, through, hits, harms)
            next_highest = max(next_highest, hits[candidate])
        highest = next_highest
    return removed[:size].copy()


@kernel
def _remove(
    incidence: Incidence,
    link: int,
    standing: Flags,
    through: Flags,
    hits: Integers,
    harms: Integers,
) -> None:
    for trace in incidence.traces[incidence.link_starts[link] : incidence.link_starts[link + 1]]:
        if standing[trace]:
            standing[trace] = False
            _count(incidence, trace, harms if through[trace] else hits, -1)


@kernel
def _count(incidence: Incidence, trace: int, counts: Integers, change: int) -> None:
    for step in range(incidence.trace_starts[trace], incidence.trace_starts[trace + 1]):
        counts[incidence.links[step]] += change
