"""The smallest contingency set as an integer program, for links that the search leaves open."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tagspread.ranking.history import Integers
from tagspread.ranking.incidence import Incidence

_OPTIMAL, _INFEASIBLE = 0, 2
_MOST_NODES = 50
_MOST_STEPS = 10_000  # beyond this the solver's first node alone may take long
_MOST_FAILURES = 2
_SETUP_COST = 1_000  # of any call, in steps


@dataclass
class Solver:
    """HiGHS, limited by counts and not by time, so that every machine gives the same answer.

    Each program spends the history's steps from `budget`, and more if it has to branch.
    """

    incidence: Incidence
    budget: float
    failures: int = 0

    def improve(self, link: int, known: Integers) -> tuple[Integers, bool]:
        """A set no larger than `known`, and whether it is proved to be the smallest."""
        steps = len(self.incidence.links)
        if self.budget <= 0 or self.failures >= _MOST_FAILURES or steps > _MOST_STEPS:
            return known, False
        result = _solve(self.incidence, link, len(known) - 1)
        nodes = result.mip_node_count or 0
        self.budget -= _SETUP_COST + steps * (1 if nodes <= 1 else 10 + nodes)
        proved = result.status in (_OPTIMAL, _INFEASIBLE)
        self.failures += not proved
        if result.x is None:
            return known, proved
        return np.flatnonzero(result.x[: self.incidence.link_count] > 0.5), proved


def _solve(incidence: Incidence, link: int, most: int) -> Any:
    """The unknowns are which links are removed, and then which trace through `link` survives."""
    from scipy import sparse  # slow to import, and seldom needed
    from scipy.optimize import Bounds, LinearConstraint, milp

    count = incidence.link_count
    matrix = sparse.csr_array(
        (np.ones(len(incidence.links)), incidence.links, incidence.trace_starts)
    )
    through = incidence.traces_through(link)
    others = np.setdiff1d(np.arange(incidence.trace_count), through)
    removals = np.append(np.ones(count), np.zeros(len(through)))
    hit: Any = sparse.hstack([matrix[others], sparse.csr_array((len(others), len(through)))])
    removed_or_needed: Any = sparse.hstack([sparse.eye_array(count), matrix[through].T])
    return milp(
        removals,
        integrality=np.ones(len(removals), np.int64),
        bounds=Bounds(0, 1),
        constraints=[
            LinearConstraint(hit, lb=1),
            LinearConstraint(removed_or_needed, ub=1),
            LinearConstraint(1 - removals, lb=1, ub=1),  # one survivor
            LinearConstraint(removals, ub=most),
        ],
        options={"node_limit": _MOST_NODES},
    )
