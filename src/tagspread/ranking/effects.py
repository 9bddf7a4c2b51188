"""DCE, the difference that a participant makes to the chance of success: exact, or sampled."""

from functools import partial
from typing import NamedTuple

import numpy as np

from tagspread.ranking.circuits import Circuit, fold_traces
from tagspread.ranking.elimination import eliminate
from tagspread.ranking.factor_graphs import circuit_factors, inclusion_exclusion
from tagspread.ranking.history import Flags, Floats
from tagspread.ranking.incidence import Component, ReducedHistory
from tagspread.ranking.rare_sampling import sample_rare_events
from tagspread.ranking.sampling import LEAST_EFFORT, Sample, sample_plainly

# Visits to an arc in 64 worlds at effort 1. A graph gets more, since it has no second sampler.
_TRACE_VISITS, _GRAPH_VISITS = 1e8, 4e8
_MOST_WORDS = 2**18  # at effort 1, where 17 million worlds give errors of about 0.0002 at most
# A value is left to the sampler of rare events if its relative error is above this. Past a study's
# usual effort the bar falls in proportion, so that more effort sharpens every value.
_RESOLVED, _USUAL_EFFORT = 0.05, 0.25
_ROUNDING_MARGIN = 8  # a graph's value within this many roundings of 0 is reported as 0


class Effects(NamedTuple):
    """By participant: DCE, its standard error, whether it is exact, and Pearl's PS and PN."""

    dce: Floats
    errors: Floats
    exact: Flags
    sufficiency: Floats
    necessity: Floats


def graph_effects(
    circuit: Circuit, chances: Floats, effort: float, rng: np.random.Generator
) -> Effects:
    """Find DCE in a graph without listing its paths, exactly if the graph is narrow enough."""
    if solution := eliminate([circuit_factors(circuit)], chances, effort):
        # A circuit's rounding stays near the last digit of the rarer outcome: no sample beats it.
        values = solution.values * (solution.values >= _ROUNDING_MARGIN * solution.rounding)
        errors = np.zeros(len(values))
    else:
        values, errors = _plain_sample(circuit, chances, effort, _GRAPH_VISITS, rng)
    dce = values[2:]
    return Effects(
        dce,
        errors[2:],
        np.full(len(dce), solution is not None),
        _share(dce, values[0] + chances * dce),
        _share(dce, values[1] + (1 - chances) * dce),
    )


def trace_effects(
    history: ReducedHistory, chances: Floats, effort: float, rng: np.random.Generator
) -> Effects:
    """Find DCE in a list of traces, exactly if each component is narrow enough.

    A link decides the outcome when it decides its own component and all the others fail.
    """
    solved = [
        _solve(component, share, rng)
        for component, share in zip(history.components, history.effort_shares(effort), strict=True)
    ]
    if not solved:  # the source reaches the target through nobody
        zeros = np.zeros(len(chances))
        return Effects(zeros, zeros, zeros == 0, zeros * np.nan, zeros)
    copies = np.array([len(component.copies) for component in history.components])
    failures, successes, failure_errors, inexact = np.transpose(
        [(*values[:2], errors[0], not exact[0]) for values, errors, exact in solved]
    )
    others_fail = _of_the_others(np.multiply, failures**copies) * failures ** (copies - 1)
    variances = np.nan_to_num(_share(failure_errors, failures)) ** 2  # relative ones
    others_variance = _of_the_others(np.add, variances * copies**2) + variances * (copies - 1) ** 2
    with np.errstate(divide="ignore"):
        success = -np.expm1(copies @ np.log1p(-successes.clip(max=1)))

    certain = copies @ (failures == 0)  # beside a component that cannot fail, PS is 0 / 0
    sampled = copies @ inexact
    # The rows are unpacked below. The last column serves participants with no link.
    by_link = np.tile([[0.0], [0], [1], [1], [not certain]], history.link_count + 1)
    for index, (values, errors, exact) in enumerate(solved):
        by_link[:, history.components[index].copies] = np.broadcast_arrays(
            values[None, 2:],
            np.hypot(errors[2:], values[2:] * others_variance[index] ** 0.5),
            exact[2:] & (sampled == inexact[index]),
            others_fail[index],
            values[0] if certain == (values[0] == 0) else np.nan,
        )
    own, errors, exact, others_fail, own_failure = by_link[:, history.link_of]
    own, errors = own * history.others_up, errors * history.others_up
    dce = own * others_fail
    return Effects(
        dce,
        errors * others_fail,
        exact == 1,
        _share(own, own_failure + chances * own),  # the others' failure cancels, however small
        _share(dce, success + (1 - chances) * dce),
    )


def _solve(
    component: Component, effort: float, rng: np.random.Generator
) -> tuple[Floats, Floats, Flags]:
    """Return a component's values and errors, laid out as in a `Sample`, and which are exact.

    Elimination is tried first, then plain sampling, and the slow sampler for what is still unclear.
    """
    incidence, chances, _ = component
    if len(chances) == 1:
        return np.array([1 - chances[0], chances[0], 1]), np.zeros(3), np.ones(3, np.bool_)
    circuit = fold_traces(incidence)
    values, exact = np.zeros(len(chances) + 2), np.zeros(len(chances) + 2, np.bool_)
    forms = (partial(circuit_factors, circuit), partial(inclusion_exclusion, incidence))
    if solution := eliminate((form() for form in forms), chances, effort):
        values, exact = solution.values, solution.reliable
    if exact.all():
        return values, np.zeros(len(values)), exact
    sample = _plain_sample(circuit, chances, effort, _TRACE_VISITS, rng)
    bar = _RESOLVED / max(1, effort / _USUAL_EFFORT)
    if unclear := float(np.mean(~exact & (sample.errors > bar * sample.values))):
        rare = sample_rare_events(incidence, circuit, chances, effort * unclear, rng)
        sample = Sample(*np.where(rare.errors < sample.errors, rare, sample))
    return np.where(exact, values, sample.values), np.where(exact, 0, sample.errors), exact


def _of_the_others(combine: np.ufunc, values: Floats) -> Floats:
    """Combine all the values but one, for each in turn, without dividing or subtracting."""
    padded = np.concatenate([[combine.identity], values, [combine.identity]])
    combined: Floats = combine(
        combine.accumulate(padded)[:-2], combine.accumulate(padded[::-1])[-3::-1]
    )
    return combined


def _share(part: Floats, whole: Floats) -> Floats:
    """Divide, giving NaN for 0 / 0."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.minimum(part / whole, 1)


def _plain_sample(
    circuit: Circuit, chances: Floats, effort: float, visits: float, rng: np.random.Generator
) -> Sample:
    words = max(effort, LEAST_EFFORT) * min(visits / len(circuit.tails), _MOST_WORDS)
    return sample_plainly(circuit, chances, words, rng)
