"""The measures by brute force, straight from their definitions. A history is a list of sets."""

from itertools import combinations, pairwise, product
from math import prod

import numpy as np
from scipy.optimize import milp


def succeeds(traces, removed):
    return any(not trace & removed for trace in traces)


def is_contingency(traces, participant, removed):
    return succeeds(traces, removed) and not succeeds(traces, removed | {participant})


def responsibility(traces, participant):
    others = set().union(*traces) - {participant}
    for size in range(len(others) + 1):
        if any(is_contingency(traces, participant, set(c)) for c in combinations(others, size)):
            return 1 / (1 + size)
    return 0


def solved_responsibility(traces, participant):
    """By an integer program over who is removed and which trace with the participant survives."""
    names = sorted(set().union(*traces))
    through, others = (
        np.array([[name in t for name in names] for t in traces if (participant in t) == side], int)
        for side in (True, False)
    )
    removals = np.append(np.ones(len(names)), np.zeros(len(through)))
    rules = [
        (np.hstack([others, np.zeros((len(others), len(through)))]), 1, np.inf),
        (np.hstack([np.eye(len(names)), through.T]), 0, 1),
        (1 - removals, 1, 1),
    ]
    return 1 / (1 + round(milp(removals, integrality=1, bounds=(0, 1), constraints=rules).fun))


def outcomes(traces, chances):
    """By participant: P(it decides), P(failure with it down) and P(success with it up)."""
    names = sorted(chances)
    wins = {
        state: succeeds(traces, {name for name, up in zip(names, state, strict=True) if not up})
        for state in product((False, True), repeat=len(names))
    }
    totals = {name: [0, 0, 0] for name in names}
    for state in wins:
        terms = [chances[n] if up else 1 - chances[n] for n, up in zip(names, state, strict=True)]
        for index, name in enumerate(names):
            if not state[index]:
                weight = prod(terms[:index] + terms[index + 1 :])
                down, up = wins[state], wins[(*state[:index], True, *state[index + 1 :])]
                for slot, happens in enumerate((up and not down, not down, up)):
                    totals[name][slot] += weight * happens
    return totals


def measures(traces, chances):
    return {
        name: {
            "responsibility": responsibility(traces, name),
            "capability": 1 / min(len(trace) for trace in traces if name in trace),
            "dce": decides,
            "ps": decides / fails if fails else None,
            "pn": decides / wins if wins else None,
        }
        for name, (decides, fails, wins) in outcomes(traces, chances).items()
    }


def minimal(traces):
    return [trace for trace in set(map(frozenset, traces)) if not any(t < trace for t in traces)]


def greedy_set(minimal_traces, participant, spare_a_trace=True):
    """Appresp's set, or Nresp's; None if the participant is in no minimal trace."""
    through = [trace for trace in minimal_traces if participant in trace]
    pending = [trace for trace in minimal_traces if participant not in trace]
    if not through:
        return None
    removed = set()
    while pending:
        hits = {}
        for trace in pending:
            for member in trace:
                hits[member] = hits.get(member, 0) + 1
        needed = frozenset.intersection(*through) if spare_a_trace else ()
        choice = min((-count, member) for member, count in hits.items() if member not in needed)[1]
        removed.add(choice)
        through = [trace for trace in through if choice not in trace]
        pending = [trace for trace in pending if choice not in trace]
    return removed


def edge_sets(paths):
    return [set(pairwise(path)) for path in paths]


def node_sets(paths):
    return [set(path) - {path[0], path[-1]} for path in paths]
