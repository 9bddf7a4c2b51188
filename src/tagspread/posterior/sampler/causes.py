"""The updates of the outside causes: their concentrations, their rates, and whom they explain."""

import math

import numpy as np

from tagspread.compiled import lean_part
from tagspread.posterior.likelihood import Singles
from tagspread.posterior.outside import Causes
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import Floats
from tagspread.posterior.sampler.state import (
    CROWD,
    LONE,
    SOCIAL,
    Random,
    State,
    Work,
    copy,
)
from tagspread.terms import COMPLEX, SIMPLE, SPONTANEOUS

IDLE = 1e-3  # an outside cause that is expected to bring fewer adoptions is left out
_ALL_OR_NOTHING = 0.3  # the chance that an exchange leaves the first cause idle, and so the second


@lean_part
def draw_causes(causes: Causes, state: State, work: Work, collapsed: bool, rng: Random) -> None:
    """Give each adoption a cause: given the rates, or if `collapsed`, given the other adoptions."""
    offsets, cause, dose, weight = causes.offsets, causes.cause, causes.dose, work.weight
    for adoption, was in enumerate(state.cause):
        first, end = offsets[adoption], offsets[adoption + 1]
        outside = work.hazard[0, adoption]
        if collapsed:
            if was >= 0:
                weight[was] = max(weight[was] - 1, 1e-12)
            outside = work.lone[adoption]
            for pair in range(first, end):
                outside += weight[cause[pair]] * dose[pair]
        crowd = work.odds[adoption, SPONTANEOUS]
        responses = work.odds[adoption, SIMPLE] + work.odds[adoption, COMPLEX] + crowd
        left = rng.random() * (responses + outside) - responses
        picked = SOCIAL if left < -crowd else CROWD
        if 0 <= left < work.lone[adoption]:
            for family, concentration in enumerate(state.concentration):
                if left >= 0:
                    left, picked = (
                        left - concentration * causes.lone[adoption, family],
                        LONE - family,
                    )
        elif left >= 0:
            left -= work.lone[adoption]
            for pair in range(first, end):
                left, picked = left - weight[cause[pair]] * dose[pair], cause[pair]
                if left < 0:
                    break
        state.cause[adoption] = picked
        if collapsed and picked >= 0:
            weight[picked] += 1


@lean_part
def draw_concentrations(
    causes: Causes, prior: Prior, state: State, work: Work, rng: Random
) -> None:
    """Draw them by way of the Chinese restaurant's tables, and integrate the rates out."""
    weight, concentration = work.weight, state.concentration
    shapes = work.tables
    for family in range(len(shapes)):
        shapes[family] = prior.concentration_shape
    for cause in state.cause:
        if cause >= 0:
            weight[cause] = 0
    for cause in state.cause:
        if cause >= 0:
            fresh = concentration[causes.family[cause]] * causes.reach[cause]
            shapes[causes.family[cause]] += rng.random() * (fresh + weight[cause]) <= fresh
            weight[cause] += 1
        elif cause <= LONE:
            shapes[LONE - cause] += 1
    for family, scale in enumerate(causes.scale):
        rate = prior.concentration_rate + math.log1p(scale)
        concentration[family] = rng.standard_gamma(shapes[family]) / rate + 1e-12
    for cause in range(len(weight)):
        weight[cause] = concentration[causes.family[cause]] * causes.reach[cause]
    for adoption, cause in enumerate(state.cause):
        if cause >= 0:
            weight[cause] += 1
        lone = np.float32(0)
        for family in range(len(concentration)):
            lone += concentration[family] * causes.lone[adoption, family]
        work.lone[adoption] = lone


@lean_part
def draw_rates(causes: Causes, state: State, work: Work, rng: Random) -> int:
    """Draw each cause's rate from its gamma law, and return how many are not idle.

    A gamma of shape a is one of shape a + 1 times exp(-e / a), with e exponential. For nearly all
    causes a is tiny and the rate is idle, so one exponential clock runs through them all.
    """
    weight, active, clock = work.weight, 0, rng.standard_exponential()
    depth = -math.log(IDLE)
    copy(work.hazard[0], work.lone)
    work.shapes[0] = 0
    for cause, shape in enumerate(weight):
        weight[cause] = 0
        if shape < 1 and clock >= depth * shape:  # a cause of some adoption is never idle
            clock -= depth * shape
            continue
        rate = rng.standard_gamma(shape + 1.0) * math.exp(-clock / shape)
        clock = rng.standard_exponential()
        weight[cause], work.active[active] = rate, cause
        active += 1
        work.shapes[0] += state.concentration[causes.family[cause]] * causes.reach[cause]
        add_rate(work.hazard[0], causes, cause, rate)
    return active


@lean_part
def add_rate(hazard: Floats, causes: Causes, cause: int, rate: float) -> None:
    for pair in range(causes.cause_offsets[cause], causes.cause_offsets[cause + 1]):
        hazard[causes.adoption[pair]] += rate * causes.cause_dose[pair]


@lean_part
def total_rate(work: Work, active: int) -> float:
    total = 0.0
    for place in range(active):
        total += work.weight[work.active[place]]
    return total


@lean_part
def exchange_rates(causes: Causes, concentration: Singles, work: Work, rng: Random) -> None:
    """Share out afresh the rates of a cause that explains some adoption and of one that could.

    Either may be left idle. Without this, a new cause would have to win its adoptions one by one.
    """
    weight, hazard, adoption = work.weight, work.hazard[0], int(rng.random() * len(work.lone))
    first, end = np.int64(causes.offsets[adoption]), np.int64(causes.offsets[adoption + 1])
    giver, taker = (
        _acting_pair(causes, work, adoption, rng),
        first + int(rng.random() * (end - first)),
    )
    if giver < 0 or giver == taker:
        return
    one, other = causes.cause[giver], causes.cause[taker]
    total, pick = weight[one] + weight[other], rng.random()
    kept = total * (
        0.0 if pick < _ALL_OR_NOTHING else 1.0 if pick > 1 - _ALL_OR_NOTHING else rng.random()
    )
    change = weight[one] - kept
    if change == 0 or 0 < min(kept, total - kept) < IDLE:
        return
    shapes = (
        concentration[causes.family[one]] * causes.reach[one],
        concentration[causes.family[other]] * causes.reach[other],
    )
    log_ratio = _log_split(shapes, kept, total - kept) - _log_split(
        shapes, weight[one], weight[other]
    )
    held = weight[one] * causes.dose[giver] + weight[other] * causes.dose[taker]
    gain = change * (causes.dose[taker] - causes.dose[giver])
    log_ratio += math.log((1 + gain / held) / (1 + gain / hazard[adoption]))
    rises, falls = (other, one) if change > 0 else (one, other)
    log_ratio += _log_gain(hazard, work.odds, causes, rises, abs(change))
    log_ratio += _log_gain(hazard, work.odds, causes, falls, -abs(change))
    if log_ratio > -rng.standard_exponential():
        weight[one], weight[other] = kept, total - kept
    else:
        add_rate(hazard, causes, one, change)
        add_rate(hazard, causes, other, -change)


@lean_part
def offer_cause(
    causes: Causes, concentration: Singles, work: Work, most: float, rng: Random
) -> tuple[int, float, float]:
    """Propose that an idle cause take over up to `most` adoptions, or that one give up all of its.

    Returns the cause, the change in its rate, and the log ratio of the priors and the proposals.
    """
    adoption, wakes = int(rng.random() * len(work.lone)), rng.random() < 0.5
    first, end = np.int64(causes.offsets[adoption]), np.int64(causes.offsets[adoption + 1])
    pair = (
        first + int(rng.random() * (end - first))
        if wakes
        else _acting_pair(causes, work, adoption, rng)
    )
    if not first <= pair < end or (wakes and work.weight[causes.cause[pair]] > 0):
        return 0, 0.0, -np.inf
    cause, dose, hazard = (
        int(np.int64(causes.cause[pair])),
        causes.dose[pair],
        work.hazard[0, adoption],
    )
    rate = IDLE + most * rng.random() if wakes else work.weight[cause]
    # The most that is on offer, and the adoption's outside hazard, while the cause is idle and not.
    most, hazard = (most, hazard + rate * dose) if wakes else (most + rate, hazard)
    shape = concentration[causes.family[cause]] * causes.reach[cause]
    log_ratio = (
        math.log(shape * most * (end - first) * dose / hazard)
        + shape * math.log(rate / IDLE)
        - rate
    )
    return (cause, rate, log_ratio) if wakes else (cause, -rate, -log_ratio)


@lean_part
def _acting_pair(causes: Causes, work: Work, adoption: int, rng: Random) -> int:
    """One of an adoption's causes, in proportion to their hazards, or -1 for one that is lone."""
    left = rng.random() * work.hazard[0, adoption]
    for pair in range(np.int64(causes.offsets[adoption]), np.int64(causes.offsets[adoption + 1])):
        left -= work.weight[causes.cause[pair]] * causes.dose[pair]
        if left < 0:
            return pair
    return -1


@lean_part
def _log_split(shapes: tuple[float, float], one: float, other: float) -> float:
    """The prior of two rates with a given sum, over the chance of proposing them."""
    density, power = 1 / (1 - 2 * _ALL_OR_NOTHING if one and other else _ALL_OR_NOTHING), 0.0
    for shape, rate in ((shapes[0], one), (shapes[1], other)):
        if rate:
            density *= shape * (one + other) / rate
            power += shape * math.log(rate / IDLE)
    return math.log(density) + power


@lean_part
def _log_gain(hazard: Floats, odds: Floats, causes: Causes, cause: int, rate: float) -> float:
    """Add to a cause's rate, and return what that adds to the log-likelihood of the adoptions."""
    total, before, after = 0.0, 1.0, 1.0
    for pair in range(causes.cause_offsets[cause], causes.cause_offsets[cause + 1]):
        adoption = causes.adoption[pair]
        responses = odds[adoption, SIMPLE] + odds[adoption, COMPLEX] + odds[adoption, SPONTANEOUS]
        before *= hazard[adoption] + responses
        hazard[adoption] += rate * causes.cause_dose[pair]
        after *= max(hazard[adoption], 0.0) + responses
        if not 1e-150 < before < 1e150:
            total, before, after = total + math.log(after / before), 1.0, 1.0
    return total + math.log(after / before)
