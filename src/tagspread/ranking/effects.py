"""DCE, the difference that a participant makes to the chance of success, from a list of traces."""

from dataclasses import dataclass

import numpy as np

from tagspread.ranking.elimination import eliminate
from tagspread.ranking.factor_graphs import inclusion_exclusion, trace_circuit
from tagspread.ranking.history import Flags, Floats, Integers
from tagspread.ranking.incidence import Incidence
from tagspread.ranking.sampling import sample


@dataclass(frozen=True)
class Effects:
    """DCE and its standard error by participant, and the chances of success and of failure."""

    dce: Floats
    errors: Floats
    exact: Flags
    success: float
    failure: float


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
    networks = (form(incidence) for form in (trace_circuit, inclusion_exclusion))
    values = np.zeros(len(chances) + 2)  # laid out as in a solution
    errors, exact = np.zeros(len(values)), np.zeros(len(values), np.bool_)
    if solution := eliminate(networks, chances, effort):
        values, exact = solution.values, solution.reliable
    if not exact.all():
        estimate = sample(incidence, chances, effort, rng)
        values = np.where(exact, values, [estimate.failure, estimate.success, *estimate.dce])
        errors = np.where(exact, 0, [0, 0, *estimate.errors])
    return Effects(values[2:], errors[2:], exact[2:], success=values[1], failure=values[0])
