"""DCE, the difference that a participant makes to the chance of success, from a list of traces."""

from dataclasses import dataclass

import numpy as np

from tagspread.ranking.elimination import Factor, solve
from tagspread.ranking.history import Flags, Floats, Integers
from tagspread.ranking.incidence import Incidence
from tagspread.ranking.planning import Plan, plan
from tagspread.ranking.sampling import sample

MOST_FACTORS = 60_000
_CELLS = 2**25  # a cell takes 16 bytes
_FEWEST_CELLS = 2**20
_FEW_TRACES = 3


@dataclass(frozen=True)
class Effects:
    """DCE and its standard error by participant, and the chances of success and of failure."""

    dce: Floats
    errors: Floats
    exact: Flags
    success: float
    failure: float


def affordable_plan(factors: list[Factor], effort: float) -> Plan | None:
    """A plan of elimination that fits in memory. Effort above 1 buys no more of that."""
    if len(factors) > MOST_FACTORS:
        return None
    return plan([factor.scope for factor in factors], max(min(effort, 1) * _CELLS, _FEWEST_CELLS))


def trace_effects(
    incidence: Incidence,
    link_of: Integers,
    chances: Floats,
    effort: float,
    rng: np.random.Generator,
) -> Effects:
    """Exact where the history's width allows, and otherwise sampled."""
    if not incidence.link_count:  # nobody stands between the source and the target
        zeros = np.zeros(len(chances))
        return Effects(zeros, zeros, zeros == 0, success=1, failure=0)
    link_chances = np.ones(incidence.link_count + 1)
    np.multiply.at(link_chances, link_of, chances)
    links = _link_effects(incidence, link_chances[:-1], effort, rng)
    others_up = link_chances[link_of] / chances
    # The last entry serves participants with no link, which change nothing.
    return Effects(
        dce=np.append(links.dce, 0)[link_of] * others_up,
        errors=np.append(links.errors, 0)[link_of] * others_up,
        exact=np.append(links.exact, True)[link_of],
        success=links.success,
        failure=links.failure,
    )


def _link_effects(
    incidence: Incidence, chances: Floats, effort: float, rng: np.random.Generator
) -> Effects:
    factors = _failure_network(incidence) if len(incidence.links) <= 2 * MOST_FACTORS else []
    steps = affordable_plan(factors, effort) if factors else None
    values = np.zeros(len(chances) + 2)  # failure, success, and then each link's DCE
    errors, exact = np.zeros(len(values)), np.zeros(len(values), np.bool_)
    if steps is not None:
        solution = solve(factors, steps, chances)
        values, exact = np.abs(solution.values), solution.reliable
    if not exact.all():
        estimate = sample(incidence, chances, effort, rng)
        values = np.where(exact, values, [estimate.failure, estimate.success, *estimate.dce])
        errors = np.where(exact, 0, [0, 0, *estimate.errors])
    return Effects(values[2:], errors[2:], exact[2:], success=values[1], failure=values[0])


def _failure_network(incidence: Incidence) -> list[Factor]:
    """The chance of failure by inclusion and exclusion: Σ ± P(all of the chosen traces are up).

    Each trace has a variable, chosen or not. A link in few traces is one factor over them. A link
    in many has a variable too, up or not, so that elimination need not hold all its traces at once.
    """
    factors = [Factor.fixed((trace,), (1, -1)) for trace in range(incidence.trace_count)]
    for link in range(incidence.link_count):
        traces = tuple(incidence.traces_through(link).tolist())
        if len(traces) <= _FEW_TRACES:
            cells = 1 << len(traces)
            factors.append(Factor(traces, (1,) + (0,) * (cells - 1), (1,) * cells, link))
        else:
            state = incidence.trace_count + link
            factors.append(Factor((state,), (1, 0), (0, 1), link))
            factors += [Factor.fixed((trace, state), (1, 0, 1, 1)) for trace in traces]
    return factors
