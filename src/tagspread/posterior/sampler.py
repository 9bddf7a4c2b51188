"""Draws from one topic's posterior, by Markov chain Monte Carlo.

A sweep has three parts. With the outside rates integrated out, it gives each adoption a cause. It
then draws the rates, and with the causes summed out instead, moves the rates and the parameters of
contagion by Metropolis steps. The first part finds new outside causes, and the last trades many
adoptions at once between explanations. No rate is ever maximised: one that was would explain any
adoption by itself, and swallow real contagion.

numba recompiles a kernel only when its own file changes, so the whole chain is in this one.
Plain loops compile several times faster than array expressions.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import lean_kernel
from tagspread.posterior.evidence import Evidence
from tagspread.posterior.likelihood import Singles
from tagspread.posterior.outside import Causes
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import TYPES, Floats
from tagspread.terms import COMPLEX, SIMPLE, SPONTANEOUS

Integers = NDArray[np.int64]
Random = np.random.Generator
Strengths = tuple[float, float, float]  # of each kind of ego that responds

# An ego is of one of four kinds. Two respond to their followees, each by a form that may be simple
# or complex. The twin responds to the crowd, and the immune respond to neither.
TWIN, IMMUNE = 2, 3
# The parameters of these kinds are one vector, with an entry for each kind after each of these
# names. The first five are places on their grids. The first two kinds share HALF_LIFE and Q, and
# the twin's Q is its partition. ODDS are the logarithms of the kinds' unnormalised shares, and each
# group has three entries of TILT, zero or less, which are added to them. REPOSTED is the share of
# transmissions that are reposts.
HALF_LIFE, Q, FORM, CENTRE, SPREAD, ODDS, REPOSTED, TILT = 0, 3, 6, 9, 12, 15, 19, 20
# An adoption's cause is one that it may share with others, one of these, or LONE less its family.
CROWD, SOCIAL, LONE = -1, -2, -3
# What a run of sweeps leaves as it is.
NOTHING, OUTSIDE, RESPONSES = range(3)

# The kinds of proposal, and a sweep's order of them. It ends with a few for the groups.
_STRENGTH, _SHARE, _SHAPE, _TIMING, _TRANSFER, _AFRESH, _SWAP, GROUP = range(8)
MOVES = (_STRENGTH, _SHAPE, _TIMING, _TRANSFER, _SWAP, _SHARE, _AFRESH, _SHAPE, _TRANSFER, _SWAP)
# The tables from which a place on a grid is proposed: the prior, and one that is learnt from the
# draws in which the kind mattered.
UNGUIDED, GUIDED = range(2)
_EXCHANGES = 12  # between outside causes, in each sweep
_IDLE = 1e-3  # an outside cause that is expected to bring fewer adoptions is left out
_MINOR = 0.5  # a mechanism that is expected to bring fewer is not kept at a like strength
_TINY = 1e-30


class State(NamedTuple):
    """Where a chain is. `run_chain` updates it in place."""

    parameters: Floats
    cause: Integers  # of each adoption
    concentration: Singles  # of each family of outside causes


class Draws(NamedTuple):
    """Arrays with a row for each adoption are sums over the draws."""

    adoptions: NDArray[np.int32]  # (draws, groups, 3): how many are due to each mechanism
    parameters: Floats  # (draws, parameters)
    causes: Floats  # (adoptions, 3): the probability of each mechanism
    outside_hazard: Floats  # (adoptions,), of the adopting post
    strengths: Floats  # (draws, 3): about how many adoptions each kind would bring
    fit: Floats  # (draws,): the log-likelihood


class Work(NamedTuple):
    """Room for what follows from the state."""

    moves: Integers
    guide: Floats  # (2, parameters on grids, places): the chances with which each is proposed
    mixed: Singles  # (7, rows): each row's chance by kind, the same as proposed, and a spare
    shares: Floats  # (groups, kinds)
    odds: Floats  # (adoptions, 3): the hazard of simple and complex contagion and of the crowd
    lone: Floats  # (adoptions,): the outside hazard from causes that no other adoption shares
    hazard: Floats  # (2, adoptions): the whole outside hazard, now and as proposed
    weight: Floats  # (causes,): a cause's rate, or what stands for it when it is integrated out
    proposed: Floats  # (parameters,)
    tables: Floats  # (families,)
    shapes: Floats  # (1,): the sum of the prior shapes of the causes that are not idle
    active: Integers  # the causes that are not idle come first


@lean_kernel
def run_chain(
    evidence: Evidence,
    prior: Prior,
    state: State,
    work: Work,
    hold: int,
    powers: Floats,
    kept: Draws,
    rng: Random,
) -> None:
    """Make a sweep for each of `powers`, to which the likelihood of the responses is raised."""
    causes, parameters = evidence.outside, state.parameters
    for kind in range(IMMUNE):
        _mix(work.mixed[kind], evidence.likelihood, prior.type_weights, parameters, kind)
    _set_odds(evidence, prior, parameters, work)
    active = 0
    for draw, power in enumerate(powers):
        if hold != OUTSIDE:
            _draw_concentrations(causes, prior, state, work, rng)
            _draw_causes(causes, state, work, True, rng)
            active = _draw_rates(causes, state, work, rng)
            _draw_reposted(evidence, prior, state, rng)
        if hold != RESPONSES:
            kept.fit[draw] = _move_responses(evidence, prior, parameters, work, active, power, rng)
        _copy(kept.parameters[draw], parameters)
        for kind, strength in enumerate(_strengths(parameters, evidence, prior.type_weights)):
            kept.strengths[draw, kind] = strength
        _set_odds(evidence, prior, parameters, work)
        if hold != OUTSIDE:
            _exchange_rates(causes, state.concentration, work, active, rng)
            _draw_causes(causes, state, work, False, rng)
            _keep(kept, draw, evidence.group, state, work, rng)


@lean_kernel
def _keep(
    kept: Draws, draw: int, groups: NDArray[np.int32], state: State, work: Work, rng: Random
) -> None:
    for adoption, group in enumerate(groups):
        simple, complex_ = work.odds[adoption, SIMPLE], work.odds[adoption, COMPLEX]
        hazard, mechanism = work.hazard[0, adoption] + work.odds[adoption, SPONTANEOUS], SPONTANEOUS
        if state.cause[adoption] == SOCIAL:
            mechanism = SIMPLE if rng.random() * (simple + complex_) < simple else COMPLEX
        kept.adoptions[draw, group, mechanism] += 1
        scale = 1 / (simple + complex_ + hazard)
        kept.causes[adoption, SIMPLE] += simple * scale
        kept.causes[adoption, COMPLEX] += complex_ * scale
        kept.causes[adoption, SPONTANEOUS] += hazard * scale
        kept.outside_hazard[adoption] += hazard


# Outside influence


@lean_kernel
def _draw_causes(causes: Causes, state: State, work: Work, collapsed: bool, rng: Random) -> None:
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


@lean_kernel
def _draw_concentrations(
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
    rate = prior.concentration_rate + math.log1p(prior.largest_cause)
    for family in range(len(shapes)):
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


@lean_kernel
def _draw_rates(causes: Causes, state: State, work: Work, rng: Random) -> int:
    """Draw each cause's rate from its gamma law, and return how many are not idle.

    A gamma of shape a is one of shape a + 1 times exp(-e / a), with e exponential. For nearly all
    causes a is tiny and the rate is idle, so one exponential clock runs through them all.
    """
    weight, active, clock = work.weight, 0, rng.standard_exponential()
    depth = -math.log(_IDLE)
    _copy(work.hazard[0], work.lone)
    work.shapes[0] = 0
    for cause, shape in enumerate(weight):
        weight[cause] = 0
        if clock >= depth * shape:
            clock -= depth * shape
            continue
        rate = rng.standard_gamma(shape + 1.0) * math.exp(-clock / shape)
        clock = rng.standard_exponential()
        weight[cause], work.active[active] = rate, cause
        active += 1
        work.shapes[0] += state.concentration[causes.family[cause]] * causes.reach[cause]
        _add_rate(work.hazard[0], causes, cause, rate)
    return active


@lean_kernel
def _add_rate(hazard: Floats, causes: Causes, cause: int, rate: float) -> None:
    for pair in range(causes.cause_offsets[cause], causes.cause_offsets[cause + 1]):
        hazard[causes.adoption[pair]] += rate * causes.cause_dose[pair]


@lean_kernel
def _exchange_rates(
    causes: Causes, concentration: Singles, work: Work, active: int, rng: Random
) -> None:
    """Move part of one outside cause's rate to another."""
    weight, hazard, odds = work.weight, work.hazard[0], work.odds
    offsets, touched, dose = causes.cause_offsets, causes.adoption, causes.cause_dose
    for _ in range(_EXCHANGES if active > 1 else 0):
        one, other = _cause_by_rate(work, active, rng), work.active[int(rng.random() * active)]
        ratio = weight[one] / weight[other] * math.exp(_step(rng))
        change = (weight[one] + weight[other]) / (1 + ratio) - weight[other]
        if one == other or min(weight[one] - change, weight[other] + change) < _IDLE:
            continue
        log_ratio = 0.0
        for cause, gain in ((other, change), (one, -change)):
            shape = concentration[causes.family[cause]] * causes.reach[cause]
            log_ratio += shape * math.log1p(gain / weight[cause])
            before = after = 1.0
            for pair in range(offsets[cause], offsets[cause + 1]):
                adoption = touched[pair]
                social = (
                    odds[adoption, SIMPLE] + odds[adoption, COMPLEX] + odds[adoption, SPONTANEOUS]
                )
                before *= hazard[adoption] + social
                hazard[adoption] += gain * dose[pair]
                after *= max(hazard[adoption], 0.0) + social
                if not 1e-150 < before < 1e150:
                    log_ratio, before, after = log_ratio + math.log(after / before), 1.0, 1.0
            log_ratio += math.log(after / before)
        if log_ratio > -rng.standard_exponential():
            weight[one] -= change
            weight[other] += change
        else:
            _add_rate(hazard, causes, one, change)
            _add_rate(hazard, causes, other, -change)


@lean_kernel
def _cause_by_rate(work: Work, active: int, rng: Random) -> int:
    left, place = rng.random() * _total_rate(work, active), -1
    while left >= 0 and place + 1 < active:
        place += 1
        left -= work.weight[work.active[place]]
    return int(work.active[place])


@lean_kernel
def _total_rate(work: Work, active: int) -> float:
    total = 0.0
    for place in range(active):
        total += work.weight[work.active[place]]
    return total


# The responses to followees and to the crowd


@lean_kernel
def _draw_reposted(evidence: Evidence, prior: Prior, state: State, rng: Random) -> None:
    seen, own_words = prior.repost_shape, 1.0
    for adoption, is_seen in enumerate(evidence.is_seen):
        seen += is_seen
        own_words += state.cause[adoption] == SOCIAL and not is_seen
    seen = rng.standard_gamma(seen) + _TINY
    state.parameters[REPOSTED] = seen / (seen + rng.standard_gamma(own_words))


@lean_kernel
def _move_responses(
    evidence: Evidence,
    prior: Prior,
    now: Floats,
    work: Work,
    active: int,
    power: float,
    rng: Random,
) -> float:
    """Make each of the sweep's proposals, and return the log-likelihood."""
    weights, proposed = prior.type_weights, work.proposed
    fit = _log_likelihood(evidence, now, work, (0, 1, TWIN), 0)
    old, total = _strengths(now, evidence, weights), _total_rate(work, active)
    for move in work.moves:
        _copy(proposed, now)
        log_ratio = _propose(proposed, now, old, move, evidence, prior, work.guide, rng)
        if log_ratio == -np.inf:
            continue
        # The number of reposts that contagion would bring stays as it is.
        new = _strengths(proposed, evidence, weights)
        proposed[REPOSTED] *= (old[0] + old[1]) / (new[0] + new[1])
        log_ratio += prior.repost_shape * math.log(proposed[REPOSTED] / now[REPOSTED])
        # Where the responses would bring more adoptions, outside causes may bring as many fewer.
        scale = 1.0
        if active > 0 and move in (_STRENGTH, _SHARE, _AFRESH) and rng.random() < 0.7:
            scale -= (sum(new) - sum(old)) * (0.6 + 1.2 * rng.random()) / total
        if scale <= _IDLE or proposed[REPOSTED] >= 1:
            continue
        log_ratio += (work.shapes[0] - 1) * math.log(scale) - (scale - 1) * total
        for adoption, lone in enumerate(work.lone):
            work.hazard[1, adoption] = lone + scale * (work.hazard[0, adoption] - lone)
        rows = (
            _remix(evidence, weights, now, work, 0),
            _remix(evidence, weights, now, work, 1),
            _remix(evidence, weights, now, work, TWIN),
        )
        other = _log_likelihood(evidence, proposed, work, rows, 1)
        if power * (other - fit) + log_ratio > -rng.standard_exponential():
            fit, old, total = other, new, total * scale
            _accept(now, work, rows, active, scale)
    return fit - total


@lean_kernel
def _remix(evidence: Evidence, weights: Singles, now: Floats, work: Work, kind: int) -> int:
    """The row of `work.mixed` that has one kind's chances under the proposed parameters."""
    for place in range(kind, ODDS, IMMUNE):
        if work.proposed[place] != now[place]:
            _mix(work.mixed[IMMUNE + kind], evidence.likelihood, weights, work.proposed, kind)
            return IMMUNE + kind
    return kind


@lean_kernel
def _accept(now: Floats, work: Work, rows: tuple[int, int, int], active: int, scale: float) -> None:
    _copy(now, work.proposed)
    _copy(work.hazard[0], work.hazard[1])
    for kind, row in enumerate(rows):
        if row != kind:
            _copy(work.mixed[kind], work.mixed[row])
    for place in range(active):
        work.weight[work.active[place]] *= scale


@lean_kernel
def _propose(
    new: Floats,
    old: Floats,
    strengths: Strengths,
    move: int,
    evidence: Evidence,
    prior: Prior,
    guide: Floats,
    rng: Random,
) -> float:
    """Change `new`. Returns the log ratio of the priors and of the proposals' densities."""
    weights, tagged, one = prior.type_weights, evidence.tagged, int(IMMUNE * rng.random())
    other = (one + 1 + int(2 * rng.random())) % IMMUNE
    if move in (_SHAPE, _TIMING, GROUP) and strengths[one] <= _MINOR < strengths[other]:
        one = other  # which these moves leave true, so they are still reversible
    if move == GROUP:
        log_ratio = _change_tilt(new, one, prior, rng)
    elif move == _SWAP:
        log_ratio = _swap(new, old, one, other, strengths, guide, rng)
    else:
        log_ratio = _change(new, old, move, one, prior, guide, rng)
    if log_ratio == -np.inf or not _is_on_grids(new, tagged, evidence.partitions, weights):
        return -np.inf
    if move == _TRANSFER:
        left = strengths[one] + strengths[other] - _strengths(new, evidence, weights)[one]
        log_ratio += _match(new, other, left, old, other, evidence, weights)
    elif move in (_SHAPE, _TIMING, _SWAP, GROUP):
        reached = _strengths(new, evidence, weights)
        for kind in range(IMMUNE):
            source = one + other - kind if move == _SWAP and kind in (one, other) else kind
            if strengths[source] <= _MINOR < reached[kind]:
                return -np.inf
            if _MINOR < strengths[source] != reached[kind]:
                log_ratio += _match(new, kind, strengths[source], old, source, evidence, weights)
    return log_ratio + _log_prior_ratio(new, old, prior, guide[UNGUIDED])


@lean_kernel
def _change(
    new: Floats, old: Floats, move: int, one: int, prior: Prior, guide: Floats, rng: Random
) -> float:
    """Make a move's random change to the kind `one`, and return its log ratio of densities."""
    pick, log_ratio = rng.random(), 0.0
    if move == _AFRESH or (move == _TRANSFER and pick < 0.4):
        table = int(2 * rng.random())  # GUIDED for a birth, whose reverse is UNGUIDED
        for field in (FORM, SPREAD, HALF_LIFE, Q):
            if one == TWIN or field >= FORM:
                log_ratio += _redraw(new, field + one, guide[table], guide[1 - table], rng)
        shape = prior.kind_shapes[one]
        new[CENTRE + one] = rng.random() * (prior.type_weights.shape[1] - 1)
        new[ODDS + one] = math.log(rng.standard_gamma(shape) + _TINY)
        log_ratio += _log_gamma(old[ODDS + one], shape) - _log_gamma(new[ODDS + one], shape)
    elif move == _STRENGTH or (move == _TRANSFER and pick < 0.6):
        new[CENTRE + one] += 4 * _step(rng)
    elif move in (_SHARE, _TRANSFER):
        new[ODDS + one] += _step(rng)
    elif move == _TIMING:
        kind = TWIN * (one == TWIN)
        if pick < 0.3:
            new[Q + kind] += round(rng.standard_normal() * 2)
        if pick > 0.5:
            log_ratio += _redraw(new, Q + kind, guide[GUIDED], guide[GUIDED], rng)
        if 0.3 < pick < 0.8:
            log_ratio += _redraw(new, HALF_LIFE + kind, guide[GUIDED], guide[GUIDED], rng)
    else:
        if pick < 0.5:
            log_ratio += _redraw(new, FORM + one, guide[GUIDED], guide[GUIDED], rng)
        if pick > 0.25:
            log_ratio += _redraw(new, SPREAD + one, guide[GUIDED], guide[GUIDED], rng)
        new[ODDS + (IMMUNE if rng.random() < 0.6 else one)] += _step(rng)
    new[HALF_LIFE + 1], new[Q + 1] = new[HALF_LIFE], new[Q]
    return log_ratio


@lean_kernel
def _swap(
    new: Floats, old: Floats, one: int, other: int, strengths: Strengths, guide: Floats, rng: Random
) -> float:
    """Put each of two kinds in the other's place, with a form and a timing that may suit it."""
    log_ratio, retimes = 0.0, rng.random() < 0.6
    for kind, source in ((one, other), (other, one)):
        forth, back = guide[int(strengths[source] > _MINOR)], guide[int(strengths[kind] > _MINOR)]
        for field in (FORM, SPREAD):
            log_ratio += _redraw(new, field + kind, forth, back, rng)
        if retimes and (TWIN in (one, other) or kind == one):
            if TWIN not in (one, other):
                forth = back = guide[GUIDED]
            for field in (HALF_LIFE, Q):
                log_ratio += _redraw(new, field + TWIN * (kind == TWIN), forth, back, rng)
        for field in (CENTRE, ODDS):
            new[field + kind] = old[field + source]
        for field in range(TILT, len(new), IMMUNE):
            new[field + kind] = old[field + source]
    new[HALF_LIFE + 1], new[Q + 1] = new[HALF_LIFE], new[Q]
    return log_ratio


@lean_kernel
def _redraw(parameters: Floats, which: int, forth: Floats, back: Floats, rng: Random) -> float:
    """Draw a place from one table. Returns the log ratio to the old place's chance in the other."""
    left, place, was = rng.random(), 0, int(parameters[which])
    for each, chance in enumerate(forth[which]):
        if left >= 0 and chance > 0:
            left, place = left - chance, each
    parameters[which] = place
    return math.log(back[which, was] / forth[which, place])


@lean_kernel
def _change_tilt(parameters: Floats, kind: int, prior: Prior, rng: Random) -> float:
    """Switch one group's tilt on or off, or move it. The ratio includes the tilt's prior."""
    tilt = TILT + kind + IMMUNE * int(rng.random() * ((len(parameters) - TILT) // IMMUNE))
    old, log_odds = parameters[tilt], math.log(prior.tilt_chance / (1 - prior.tilt_chance))
    if rng.random() < 0.7:
        parameters[tilt] = 0.0 if old else -abs(prior.tilt_spread * rng.standard_normal())
        return -log_odds if old else log_odds
    parameters[tilt] += _step(rng)
    if not old or parameters[tilt] >= 0:
        return -np.inf
    return float(old**2 - parameters[tilt] ** 2) / (2 * prior.tilt_spread**2)


@lean_kernel
def _is_on_grids(parameters: Floats, tagged: Singles, partitions: int, weights: Singles) -> bool:
    inside = True
    for kind in range(IMMUNE):
        inside &= 0 <= parameters[HALF_LIFE + kind] < len(tagged)
        inside &= 0 <= parameters[Q + kind] < (partitions if kind == TWIN else tagged.shape[1])
        inside &= 0 <= parameters[CENTRE + kind] < weights.shape[1] - 1
        inside &= 0 <= parameters[SPREAD + kind] < weights.shape[2]
    return inside


@lean_kernel
def _log_prior_ratio(new: Floats, old: Floats, prior: Prior, chances: Floats) -> float:
    ratio, total = 1.0, 0.0
    for which in (HALF_LIFE, FORM, FORM + 1):  # the others on grids have even chances
        ratio *= chances[which, int(new[which])] / chances[which, int(old[which])]
    for kind, shape in enumerate(prior.kind_shapes):
        if new[ODDS + kind] != old[ODDS + kind]:
            total += _log_gamma(new[ODDS + kind], shape) - _log_gamma(old[ODDS + kind], shape)
    return total + math.log(ratio)


@lean_kernel
def _log_gamma(odds: float, shape: float) -> float:
    """The log density of the logarithm of a gamma variate, but for a constant."""
    return shape * odds - math.exp(odds)


@lean_kernel
def _strengths(parameters: Floats, evidence: Evidence, weights: Singles) -> Strengths:
    """Roughly how many adoptions each kind of ego would bring. It rises with the kind's centre."""
    tagged = evidence.tagged
    first, second, twin = _shares(parameters, evidence.group_weight)
    return (
        first * _tagged(parameters, 0, tagged, weights),
        second * _tagged(parameters, 1, tagged, weights),
        twin * _tagged(parameters, TWIN, tagged, weights),
    )


@lean_kernel
def _tagged(parameters: Floats, kind: int, tagged: Singles, weights: Singles) -> float:
    knot = int(parameters[CENTRE + kind])
    low = _tagged_at(parameters, kind, knot, tagged, weights)
    high = _tagged_at(parameters, kind, knot + 1, tagged, weights)
    return float(low + (high - low) * (parameters[CENTRE + kind] - knot))


@lean_kernel
def _match(
    new: Floats,
    kind: int,
    wanted: float,
    old: Floats,
    source: int,
    evidence: Evidence,
    weights: Singles,
) -> float:
    """Set a kind's centre so that it has the wanted strength, and return the log Jacobian."""
    tagged = evidence.tagged
    share, first, last = _shares(new, evidence.group_weight)[kind], 0, weights.shape[1] - 1
    low = share * _tagged_at(new, kind, first, tagged, weights)
    high = share * _tagged_at(new, kind, last, tagged, weights)
    if not low <= wanted < high:
        return -np.inf
    while last - first > 1:
        middle = (first + last) // 2
        found = share * _tagged_at(new, kind, middle, tagged, weights)
        if found <= wanted:
            first, low = middle, found
        else:
            last, high = middle, found
    new[CENTRE + kind] = first + (wanted - low) / (high - low)
    knot = int(old[CENTRE + source])
    slope = _tagged_at(old, source, knot + 1, tagged, weights)
    slope -= _tagged_at(old, source, knot, tagged, weights)
    return math.log(max(_shares(old, evidence.group_weight)[source] * slope, _TINY) / (high - low))


@lean_kernel
def _tagged_at(
    parameters: Floats, kind: int, knot: int, tagged: Singles, weights: Singles
) -> float:
    life, q = int(parameters[HALF_LIFE + kind]), int(parameters[Q + kind])
    form, spread = int(parameters[FORM + kind]), int(parameters[SPREAD + kind])
    total = np.float32(0)
    for each in range(TYPES):
        total += weights[form, knot, spread, each] * tagged[life, q, form, each]
    return float(total)


@lean_kernel
def _shares(parameters: Floats, group_weight: Floats) -> Strengths:
    """The shares of the kinds that respond, averaged over the groups."""
    usual, first, second, twin = _odds(parameters), 0.0, 0.0, 0.0
    for group, weight in enumerate(group_weight):
        own = _group_shares(parameters, usual, group)
        first, second, twin = (
            first + weight * own[0],
            second + weight * own[1],
            twin + weight * own[2],
        )
    return first, second, twin


@lean_kernel
def _odds(parameters: Floats) -> Strengths:
    immune = parameters[ODDS + IMMUNE]
    return (
        math.exp(parameters[ODDS] - immune),
        math.exp(parameters[ODDS + 1] - immune),
        math.exp(parameters[ODDS + TWIN] - immune),
    )


@lean_kernel
def _group_shares(
    parameters: Floats, odds: Strengths, group: int
) -> tuple[float, float, float, float]:
    tilts = TILT + IMMUNE * group
    first = odds[0] * math.exp(parameters[tilts]) if parameters[tilts] else odds[0]
    second = odds[1] * math.exp(parameters[tilts + 1]) if parameters[tilts + 1] else odds[1]
    twin = odds[2] * math.exp(parameters[tilts + 2]) if parameters[tilts + 2] else odds[2]
    immune = 1 / (1 + first + second + twin)
    return first * immune, second * immune, twin * immune, immune


@lean_kernel
def _step(rng: Random) -> float:
    """Steps come in every size, since a parameter may be pinned down or free over many decades."""
    return float(rng.standard_normal() * 0.1 * math.exp(3.7 * rng.random()))


# The likelihood


@lean_kernel
def _mix(
    total: Singles, likelihood: Singles, weights: Singles, parameters: Floats, kind: int
) -> None:
    """Average every row's chance over the types of one kind of ego."""
    life, q = int(parameters[HALF_LIFE + kind]), int(parameters[Q + kind])
    form, spread = int(parameters[FORM + kind]), int(parameters[SPREAD + kind])
    knot = int(parameters[CENTRE + kind])
    for row in range(len(total)):
        total[row] = 0
    for each in range(TYPES):
        low, high = weights[form, knot, spread, each], weights[form, knot + 1, spread, each]
        weight = np.float32(low + (high - low) * (parameters[CENTRE + kind] - knot))
        if weight > 0:
            for row in range(len(total)):
                total[row] += weight * likelihood[life, q, form, each, row]


@lean_kernel
def _set_shares(shares: Floats, parameters: Floats) -> None:
    odds = _odds(parameters)
    for group in range(len(shares)):
        for kind, share in enumerate(_group_shares(parameters, odds, group)):
            shares[group, kind] = share


@lean_kernel
def _set_odds(evidence: Evidence, prior: Prior, parameters: Floats, work: Work) -> None:
    """Each response's chance of tagging the adopting post, over that of no post being tagged."""
    mixed, shares, odds = work.mixed, work.shares, work.odds
    _set_shares(shares, parameters)
    for adoption, group in enumerate(evidence.group):
        row, unshown = evidence.block_offsets[-1] + adoption, shares[group, IMMUNE]
        for kind in range(IMMUNE):
            unshown += shares[group, kind] * mixed[kind, row]
        odds[adoption, SIMPLE], odds[adoption, COMPLEX] = _TINY * evidence.is_seen[adoption], 0.0
        for kind in range(IMMUNE):
            chance = shares[group, kind] * mixed[kind, row + len(odds)] / unshown
            if kind == TWIN:
                odds[adoption, SPONTANEOUS] = 0.0 if evidence.is_seen[adoption] else chance
            else:
                mechanism = SIMPLE if parameters[FORM + kind] < prior.simple_forms else COMPLEX
                odds[adoption, mechanism] += chance * (1 - parameters[REPOSTED])


@lean_kernel
def _log_likelihood(
    evidence: Evidence, parameters: Floats, work: Work, rows: tuple[int, int, int], outside_row: int
) -> float:
    """The log chance of every ego's posts, but for the term of minus the outside rates' sum.

    Chances are multiplied until they near underflow, so that hundreds cost one logarithm.
    """
    mixed, hazard, shares = work.mixed, work.hazard[outside_row], work.shares
    offsets, groups, is_seen = evidence.block_offsets, evidence.group, evidence.is_seen
    first, second, twin, spare = mixed[rows[0]], mixed[rows[1]], mixed[rows[TWIN]], mixed[-1]
    _set_shares(shares, parameters)
    total = 0.0
    for block, weight in enumerate(evidence.block_weight):
        a, b = np.float32(shares[block // 2, 0]), np.float32(shares[block // 2, 1])
        c, d = np.float32(shares[block // 2, TWIN]), np.float32(shares[block // 2, IMMUNE])
        start, size = np.uint64(offsets[block]), np.uint64(offsets[block + 1] - offsets[block])
        for row in range(size):
            spare[row] = (
                a * first[start + row] + b * second[start + row] + c * twin[start + row] + d
            )
        total += weight * _log_product(spare, int(size))
    product, reposted, adopters = 1.0, parameters[REPOSTED], len(groups)
    for adoption in range(adopters):
        group, row = groups[adoption], offsets[-1] + adoption
        a, b, c = shares[group, 0], shares[group, 1], shares[group, TWIN]
        social = a * first[row + adopters] + b * second[row + adopters]
        unshown = a * first[row] + b * second[row] + c * twin[row] + shares[group, IMMUNE]
        outside = c * twin[row + adopters] + max(hazard[adoption], 0.0) * unshown
        product *= (
            reposted * social if is_seen[adoption] else (1 - reposted) * social + outside
        ) + _TINY
        if not 1e-150 < product < 1e150:
            total, product = total + math.log(product), 1.0
    return total + math.log(product)


@lean_kernel
def _log_product(terms: Singles, count: int) -> float:
    total, product = 0.0, 1.0
    for four in range(count // 4):
        product *= (np.float64(terms[4 * four]) * terms[4 * four + 1]) * (
            np.float64(terms[4 * four + 2]) * terms[4 * four + 3]
        )
        if not 1e-150 < product < 1e150:
            total, product = total + math.log(product), 1.0
    for place in range(count // 4 * 4, count):
        product *= terms[place]
    return total + math.log(product)


@lean_kernel
def _copy(target: NDArray[np.floating], values: NDArray[np.floating]) -> None:
    for place in range(len(values)):
        target[place] = values[place]
