"""Integer programs, solved by HiGHS within a budget that does not depend on the machine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from tagspread.ranking.history import Flags, Floats

_OPTIMAL, _INFEASIBLE = 0, 2
_WORK = 1.5e6  # coefficients, for a whole history
_MOST_NODES = 50
_MOST_COEFFICIENTS = 30_000
_MOST_FAILURES = 3
_SETUP_COST = 1_000  # of any call, in coefficients


@dataclass
class Solver:
    """Each program spends its coefficients from the budget, and more as its search branches."""

    budget: float
    failures: int = 0

    @classmethod
    def with_effort(cls, effort: float) -> Self:
        return cls(effort * _WORK)

    @property
    def spent(self) -> bool:
        return self.budget <= 0 or self.failures >= _MOST_FAILURES

    def minimise(
        self,
        costs: Floats,
        whole: Flags,
        bounds: tuple[Floats | float, Floats | float],
        constraints: Sequence[tuple[Any, Floats | float, Floats | float]],
    ) -> tuple[Floats | None, bool]:
        """The best solution found, if any, and whether it is proved that none is better.

        A constraint is a matrix, and the least and the most that its rows may come to.
        """
        from scipy.optimize import Bounds, LinearConstraint, milp  # slow, and seldom needed

        size = sum(matrix.size for matrix, _, _ in constraints)
        if size > _MOST_COEFFICIENTS:
            self.failures += 1
            return None, False
        result = milp(
            costs,
            integrality=whole,
            bounds=Bounds(*bounds),
            constraints=[LinearConstraint(*constraint) for constraint in constraints],
            options={"node_limit": _MOST_NODES},
        )
        nodes = result.mip_node_count or 0
        self.budget -= _SETUP_COST + size * (1 if nodes <= 1 else 10 + nodes)
        proved = result.status in (_OPTIMAL, _INFEASIBLE)
        self.failures += not proved
        return result.x, proved
