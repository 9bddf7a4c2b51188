"""The papers' greedy contingency sets: Appresp, and its baseline Nresp (Qin et al.)."""

import numpy as np

from tagspread.compiled import kernel
from tagspread.ranking.history import Integers
from tagspread.ranking.incidence import Incidence


@kernel
def greedy_contingency(incidence: Incidence, link: int, spare_a_trace: bool) -> Integers:
    """Remove the link that hits most traces without `link`, until none of them is left.

    Appresp spares a trace through `link`, which makes the set valid; Nresp does not. Of tied
    links the first is taken. The cost is linear in the history's size.
    """
    trace_starts, links, link_starts, traces = incidence
    link_count = len(link_starts) - 1
    # For each link, how many standing traces it hits: those without `link`, and those with it.
    hits = np.zeros((2, link_count), np.int64)
    through = np.zeros(len(trace_starts) - 1, np.int64)
    fallen = np.zeros(len(through), np.bool_)
    for other in range(link_count):
        hits[0, other] = link_starts[other + 1] - link_starts[other]
    for trace in traces[link_starts[link] : link_starts[link + 1]]:
        through[trace] = 1
        for member in links[trace_starts[trace] : trace_starts[trace + 1]]:
            hits[0, member] -= 1
            hits[1, member] += 1

    removed = np.empty(link_count, np.int64)
    size = 0
    # Counts only fall, so one scan takes in order every link that has the highest count.
    highest = len(through)
    while highest > 0:
        next_highest = 0
        for candidate in range(link_count):
            if spare_a_trace and hits[1, candidate] == hits[1, link]:
                continue
            if hits[0, candidate] == highest:
                removed[size] = candidate
                size += 1
                for trace in traces[link_starts[candidate] : link_starts[candidate + 1]]:
                    if not fallen[trace]:
                        fallen[trace] = True
                        for member in links[trace_starts[trace] : trace_starts[trace + 1]]:
                            hits[through[trace], member] -= 1
            next_highest = max(next_highest, hits[0, candidate])
        highest = next_highest
    return removed[:size]
