"""DCE, the difference that a participant makes to the chance of success: exact, or sampled."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagspread.ranking.circuits import Circuit, fold_traces
from tagspread.ranking.elimination import eliminate
from tagspread.ranking.factor_graphs import circuit_factors, inclusion_exclusion
from tagspread.ranking.history import Flags, Floats, Integers
from tagspread.ranking.incidence import Incidence
from tagspread.ranking.rare_sampling import sample_rare_events
from tagspread.ranking.sampling import LEAST_EFFORT, Sample, sample_plainly

# Visits to an arc in 64 worlds at effort 1. A graph gets more, since it has no second sampler.
_TRACE_VISITS, _GRAPH_VISITS = 1e8, 4e8
_MOST_WORDS = 2**18  # at effort 1, where 17 million worlds give errors of about 0.0002 at most
_RESOLVED = 0.05  # a value with a larger relative error is left to the sampler of rare events
_ROUNDING_MARGIN = 8  # a graph's value within this many roundings of 0 is reported as 0


@dataclass(frozen=True)
class Effects:
    """DCE and its standard error by participant, and the chances of success and of failure."""

    dce: Floats
    errors: Floats
    exact: Flags
    success: float
    failure: float

    @classmethod
    def of(cls, values: Floats, errors: Floats, exact: Flags) -> Self:
        """The arguments start with failure and success, as solutions and samples do."""
        return cls(values[2:], errors[2:], exact[2:], success=values[1], failure=values[0])


def graph_effects(
    circuit: Circuit, chances: Floats, effort: float, rng: np.random.Generator
) -> Effects:
    """Find DCE in a graph without listing its paths, exactly if the graph is narrow enough."""
    exact = np.ones(len(chances) + 2, np.bool_)
    solution = eliminate([circuit_factors(circuit)], chances, effort)
    if solution is None:
        return Effects.of(*_plain_sample(circuit, chances, effort, _GRAPH_VISITS, rng), ~exact)
    # A circuit's rounding stays near the last digit of the rarer outcome, which no sample beats.
    values = np.where(solution.values < _ROUNDING_MARGIN * solution.rounding, 0, solution.values)
    return Effects.of(values, np.zeros(len(values)), exact)


def trace_effects(
    incidence: Incidence,
    link_of: Integers,
    chances: Floats,
    effort: float,
    rng: np.random.Generator,
) -> Effects:
    """Find DCE in a list of traces, exactly if the history is narrow enough."""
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
    """Try elimination, then plain sampling, and then the slow sampler for what is still unclear."""
    circuit = fold_traces(incidence)
    values = np.zeros(len(chances) + 2)
    exact = np.zeros(len(values), np.bool_)
    forms = (lambda: circuit_factors(circuit), lambda: inclusion_exclusion(incidence))
    if solution := eliminate((form() for form in forms), chances, effort):
        values, exact = solution.values, solution.reliable
    if exact.all():
        return Effects.of(values, np.zeros(len(values)), exact)
    sample = _plain_sample(circuit, chances, effort, _TRACE_VISITS, rng)
    if unclear := np.mean(~exact & (sample.errors > _RESOLVED * sample.values)):
        rare = sample_rare_events(incidence, circuit, chances, effort * unclear, rng)
        sample = Sample(*np.where(rare.errors < sample.errors, rare, sample))
    return Effects.of(
        np.where(exact, values, sample.values), np.where(exact, 0, sample.errors), exact
    )


def _plain_sample(
    circuit: Circuit, chances: Floats, effort: float, visits: float, rng: np.random.Generator
) -> Sample:
    words = max(effort, LEAST_EFFORT) * min(visits / len(circuit.tails), _MOST_WORDS)
    return sample_plainly(circuit, chances, words, rng)
