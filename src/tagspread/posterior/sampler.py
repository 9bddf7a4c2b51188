"""Draws from one topic's posterior, by Markov chain Monte Carlo.

Every hazard is averaged over and none is maximised. One maximised hour by hour would explain any
adoption by itself and swallow real contagion; averaged, it bends only where the data demand it.

numba recompiles a kernel only when its own file changes, so the whole chain is in this one.
Plain loops compile several times faster than array expressions.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel
from tagspread.posterior.evidence import Evidence
from tagspread.posterior.outside import Chances
from tagspread.posterior.prior import Prior
from tagspread.terms import COMPLEX, SIMPLE, SPONTANEOUS

Floats = NDArray[np.float64]

_STAY, _STEP, _JUMP = range(3)
_TRAITS_PER_SWEEP = 3
_TINY = 1e-35


class State(NamedTuple):
    """Where a chain is. `sweep` updates it in place."""

    q_level: NDArray[np.int64]  # (1,), on the prior's grid
    log_beta: Floats  # its centre and spread
    weights: Floats  # of the simple family, each bin of φ, and the immune
    level: NDArray[np.int64]  # (periods,), of the outside hazard
    moves: Floats  # (2, 3): for posts and for news, the chances that it stays, steps or jumps
    variance: Floats  # (traits,), of the factors
    factors: Floats  # (traits, classes)
    hazard: Floats  # (chances,), the level times the factors
    survived: Floats  # (chances,), how much of each passed before any tag came of it
    fired: NDArray[np.int64]  # (adoptions,), the chance that brought the tag, or -1


class Draws(NamedTuple):
    """Arrays over adoptions and periods are sums over the draws."""

    shares: Floats  # (draws, 3), of the mechanisms among the adoptions
    q: Floats  # (draws,)
    weights: Floats  # (draws, types)
    causes: Floats  # (adoptions, 3), the probability of each mechanism
    outside_chance: Floats  # (adoptions,), that the outside would tag the adopting post
    outside_tags: Floats  # (periods of posts,), expected


class _Fit(NamedTuple):
    """Each ego's likelihood under the current weights, and room for it under proposed ones."""

    current: Floats
    proposed: Floats
    log_likelihood: Floats  # (1,)
    adopters: int
    holdout_weight: float


@kernel
def run_chain(
    evidence: Evidence,
    prior: Prior,
    state: State,
    sweeps: int,
    hold_outside: bool,
    kept: Draws,
    rng: np.random.Generator,
) -> None:
    """Advance the chain, and add its last sweeps to `kept`, as many as that has room for."""
    chances, traits = evidence.outside, len(state.variance)
    chance = _outside_chance(chances, state)
    for sweep in range(sweeps):
        _draw_contagion(evidence, prior, state, chance, rng)
        weights = _type_weights(prior, state)
        q = prior.qs[state.q_level[0]]
        causes = _causes(evidence, prior, state.q_level[0], weights, chance)
        _draw_firings(chances, state, causes, q, chance, rng)
        draw = sweep - sweeps + len(kept.q)
        if draw >= 0:
            kept.q[draw] = q
            _add(kept.weights[draw], weights, 1.0)
            _keep(kept, draw, chances, state, causes, chance, rng)
        if not hold_outside:
            _draw_levels(chances, prior, state, rng)
            for turn in range(sweep * _TRAITS_PER_SWEEP, (sweep + 1) * _TRAITS_PER_SWEEP):
                _draw_factors(chances, prior, state, turn % traits, rng)
            chance = _outside_chance(chances, state)


# Causes


@kernel
def _outside_chance(chances: Chances, state: State) -> Floats:
    chance = np.zeros(len(state.fired))
    for adoption in range(len(chance)):
        hazard = 0.0
        for row in range(chances.offsets[adoption], chances.offsets[adoption + 1]):
            hazard += state.hazard[row] * chances.size[row]
        chance[adoption] = -math.expm1(-hazard)
    return chance


@kernel
def _causes(
    evidence: Evidence, prior: Prior, q_level: int, weights: Floats, chance: Floats
) -> Floats:
    """Each adoption's probability of each mechanism given the parameters, shape (3, adoptions)."""
    total, aware = evidence.likelihood.total[q_level], evidence.likelihood.aware[q_level]
    causes, exposed, q = np.zeros((3, len(chance))), aware.shape[1], prior.qs[q_level]
    for kind in range(len(weights)):
        social = causes[SIMPLE if kind < len(prior.log_betas) else COMPLEX]
        unaware, weight = causes[SPONTANEOUS], weights[kind]
        for ego in range(exposed):
            social[ego] += weight * aware[kind, ego]
            unaware[ego] += weight * (total[kind, ego] - aware[kind, ego])
    for ego in range(len(chance)):
        tagged = q + (1 - q) * chance[ego]
        simple, complex_ = causes[SIMPLE, ego] * tagged, causes[COMPLEX, ego] * tagged
        spontaneous = causes[SPONTANEOUS, ego] * chance[ego] + _TINY
        whole = simple + complex_ + spontaneous
        causes[SIMPLE, ego], causes[COMPLEX, ego] = simple / whole, complex_ / whole
        causes[SPONTANEOUS, ego] = spontaneous / whole
    return causes


@kernel
def _draw_firings(
    chances: Chances,
    state: State,
    causes: Floats,
    q: float,
    chance: Floats,
    rng: np.random.Generator,
) -> None:
    """Decide which tags came from outside, and at which of the adoption's chances."""
    for adoption in range(len(chance)):
        by_q = (1 - causes[SPONTANEOUS, adoption]) * q / (q + (1 - q) * chance[adoption])
        waiting = rng.random() >= by_q
        left = -math.log1p(-rng.random() * chance[adoption]) if waiting else 0.0
        state.fired[adoption], last = -1, chances.offsets[adoption + 1] - 1
        for row in range(chances.offsets[adoption], last + 1):
            hazard = state.hazard[row] * chances.size[row]
            state.survived[row] = chances.size[row]
            if not waiting:
                state.survived[row] = 0.0
            elif left < hazard or row == last:
                state.survived[row] = left / state.hazard[row]
                state.fired[adoption], waiting = row, False
            left -= hazard


@kernel
def _keep(
    kept: Draws,
    draw: int,
    chances: Chances,
    state: State,
    causes: Floats,
    chance: Floats,
    rng: np.random.Generator,
) -> None:
    for adoption in range(len(chance)):
        pick = rng.random() - causes[SIMPLE, adoption]
        social = SIMPLE if pick < 0 else COMPLEX
        kept.shares[draw, social if pick < causes[COMPLEX, adoption] else SPONTANEOUS] += 1
        for mechanism in range(3):
            kept.causes[adoption, mechanism] += causes[mechanism, adoption]
        kept.outside_chance[adoption] += chance[adoption]
        own_post = chances.offsets[adoption + 1] - 1
        if 0 <= state.fired[adoption] < own_post:  # news, which showed in this post
            kept.outside_tags[chances.period[own_post]] += 1
    for mechanism in range(3):
        kept.shares[draw, mechanism] /= len(chance)
    for row, period in enumerate(chances.period):
        if period < chances.post_periods:
            kept.outside_tags[period] += state.hazard[row] * state.survived[row]


# Outside influence, given which chances fired


@kernel
def _tally(classes: NDArray[np.uint32], count: int, state: State) -> tuple[Floats, Floats]:
    """The tags that came from outside in each class, and the number expected."""
    fired, expected = np.zeros(count), np.zeros(count)
    for row in state.fired:
        if row >= 0:
            fired[classes[row]] += 1
    hazard, survived = state.hazard, state.survived
    for row in range(len(classes)):
        expected[classes[row]] += hazard[row] * survived[row]
    return fired, expected


@kernel
def _rescale(hazard: Floats, classes: NDArray[np.uint32], change: Floats) -> None:
    for row in range(len(classes)):
        hazard[row] *= change[classes[row]]


@kernel
def _draw_levels(chances: Chances, prior: Prior, state: State, rng: np.random.Generator) -> None:
    """Draw each way's whole path of levels at once: filter forward, then sample backward."""
    periods = len(state.level)
    fired, survived = _tally(chances.period, periods, state)
    change = np.empty(periods)
    for period in range(periods):
        change[period] = 1 / prior.hazards[state.level[period]]
        survived[period] *= change[period]
    for way, (first, stop) in enumerate(
        ((0, chances.post_periods), (chances.post_periods, periods))
    ):
        filtered = _filter(fired[first:stop], survived[first:stop], prior.hazards, state.moves[way])
        _sample_path(filtered, prior, state.level[first:stop], state.moves[way], rng)
    for period in range(periods):
        change[period] *= prior.hazards[state.level[period]]
    _rescale(state.hazard, chances.period, change)


@kernel
def _filter(fired: Floats, survived: Floats, hazards: Floats, moves: Floats) -> Floats:
    """The probability of each level in each period, given the periods up to it."""
    levels = len(hazards)
    filtered, last, fit = np.zeros((len(fired), levels)), np.zeros(levels), np.zeros(levels)
    stay, step, jump = moves[_STAY], moves[_STEP] / 2, moves[_JUMP] / levels
    log_ratio = math.log(hazards[1] / hazards[0])
    for period in range(len(fired)):
        best, whole = -np.inf, 0.0
        for level in range(levels):
            fit[level] = fired[period] * level * log_ratio - survived[period] * hazards[level]
            best = max(best, fit[level])
        for level in range(levels):
            if fit[level] > best - 25:
                beside = last[max(level - 1, 0)] + last[min(level + 1, levels - 1)]
                before = stay * last[level] + step * beside + jump
                filtered[period, level] = before * math.exp(fit[level] - best)
                whole += filtered[period, level]
        for level in range(levels):
            last[level] = filtered[period, level] = filtered[period, level] / whole
    return filtered


@kernel
def _sample_path(
    filtered: Floats, prior: Prior, path: NDArray[np.int64], moves: Floats, rng: np.random.Generator
) -> None:
    """Draw the path, and then how restless it is."""
    levels, counts = filtered.shape[1], prior.move_counts.copy()
    stay, step, jump = moves[_STAY], moves[_STEP] / 2, moves[_JUMP] / levels
    level = path[-1] = _pick(filtered[-1], rng)
    for period in range(len(path) - 2, -1, -1):
        row, down, up = filtered[period], max(level - 1, 0), min(level + 1, levels - 1)
        stayed, rose, fell = stay * row[level], step * row[down], step * row[up]
        pick = rng.random() * (stayed + rose + fell + jump) - stayed
        move = _STAY if pick < 0 else _STEP if pick < rose + fell else _JUMP
        if move != _STAY:
            level = _pick(row, rng) if move == _JUMP else down if pick < rose else up
        counts[move] += 1
        path[period] = level
    for move in range(3):
        counts[move] = rng.standard_gamma(counts[move]) + 1e-9
    for move in range(3):
        moves[move] = counts[move] / _sum(counts)


@kernel
def _pick(probabilities: Floats, rng: np.random.Generator) -> int:
    left, picked = rng.random(), 0
    for index, probability in enumerate(probabilities):
        if left >= 0 and probability > 0:
            left, picked = left - probability, index
    return picked


@kernel
def _draw_factors(
    chances: Chances, prior: Prior, state: State, trait: int, rng: np.random.Generator
) -> None:
    """Draw how much a trait matters, with its factors integrated out, and then the factors."""
    variance = state.variance[trait]
    proposed = prior.variances[int(rng.random() * len(prior.variances))]
    if variance == 0 and proposed == 0:
        return
    factors = state.factors[trait, : chances.class_counts[trait]]
    fired, expected = _tally(chances.classes[trait], len(factors), state)
    noise = _sampling_variance(chances, chances.classes[trait], len(factors), state)
    for index in range(len(factors)):
        expected[index] /= factors[index]
        noise[index] /= factors[index] * factors[index]
    fit = _trait_fit(fired, expected, noise, variance)
    if _accept(_trait_fit(fired, expected, noise, proposed) - fit, rng):
        variance = state.variance[trait] = proposed
    change = np.empty(len(factors))
    for index in range(len(factors)):
        factor = 1.0
        if variance > 0:
            factor = rng.standard_gamma(1 / variance + fired[index]) + 1e-9
            factor /= 1 / variance + expected[index]
        change[index], factors[index] = factor / factors[index], factor
    _rescale(state.hazard, chances.classes[trait], change)


@kernel
def _sampling_variance(
    chances: Chances, classes: NDArray[np.uint32], count: int, state: State
) -> Floats:
    """That of each class's expected tags, which are summed over a sample of its chances."""
    variance, hazard, survived = np.zeros(count), state.hazard, state.survived
    for row, unsampled in enumerate(chances.unsampled):
        expected = hazard[row] * survived[row]
        variance[classes[row]] += expected * expected * unsampled
    return variance


@kernel
def _trait_fit(fired: Floats, expected: Floats, noise: Floats, variance: float) -> float:
    """The negative binomial log-likelihood of the classes' counts, up to a constant.

    Noise in `expected` looks like a real difference between classes, so its bias is taken off.
    """
    if variance == 0:
        return -_sum(expected)
    shape, fit = 1 / variance, 0.0
    for index in range(len(fired)):
        fit -= (shape + fired[index]) * math.log(1 + expected[index] * variance)
        rate = shape + expected[index]
        fit -= 0.5 * noise[index] * (shape + fired[index]) / (rate * rate)
        if fired[index] > 1:
            fit += math.lgamma(shape + fired[index]) - math.lgamma(shape)
            fit += fired[index] * math.log(variance)
    return fit


# Contagion. These steps sum over the causes, which mixes far faster than conditioning on them.


@kernel
def _draw_contagion(
    evidence: Evidence, prior: Prior, state: State, chance: Floats, rng: np.random.Generator
) -> None:
    egos, adopters = evidence.likelihood.total.shape[2], evidence.likelihood.aware.shape[2]
    fit = _Fit(np.zeros(egos), np.zeros(egos), np.zeros(1), adopters, evidence.holdout_weight)
    by_type = _draw_q(evidence, prior, state, chance, fit, rng)
    simple = len(prior.log_betas)
    # The simple family trades as one, from the row of its last type.
    rows = by_type[simple - 1 :]
    family = _draw_betas(by_type, prior, state, fit, rng)
    for ego in range(egos):
        rows[0, ego] = family[ego]
    _draw_bins(rows, prior, state.weights, fit, rng)
    _draw_families(rows, prior, state.weights, fit, rng)


@kernel
def _draw_q(
    evidence: Evidence,
    prior: Prior,
    state: State,
    chance: Floats,
    fit: _Fit,
    rng: np.random.Generator,
) -> Floats:
    """Returns each ego's likelihood by type under the new q, and brings `fit` up to date."""
    weights = _type_weights(prior, state)
    by_type = _by_type(evidence, prior, state.q_level[0], chance)
    _add(fit.current, _mix(by_type, weights), 1.0)
    fit.log_likelihood[0] = _log_likelihood(fit, fit.current)
    reach = 1 if rng.random() < 0.6 else 2 + int(rng.random() * (len(prior.qs) - 2))
    proposed = state.q_level[0] + (reach if rng.random() < 0.5 else -reach)
    if 0 <= proposed < len(prior.qs):
        other = _by_type(evidence, prior, proposed, chance)
        if _move(fit, _mix(other, weights), 1.0, fit.current, -1.0, 0.0, rng):
            state.q_level[0] = proposed
            return other
    return by_type


@kernel
def _by_type(evidence: Evidence, prior: Prior, q_level: int, chance: Floats) -> Floats:
    total, aware = evidence.likelihood.total[q_level], evidence.likelihood.aware[q_level]
    by_type, q = np.empty(total.shape), prior.qs[q_level]
    for kind in range(len(total)):
        row, total_row, aware_row = by_type[kind], total[kind], aware[kind]
        for ego in range(len(row)):
            row[ego] = total_row[ego]
        for ego in range(len(aware_row)):
            row[ego] = row[ego] * chance[ego] + aware_row[ego] * q * (1 - chance[ego])
    return by_type


@kernel
def _draw_betas(
    by_type: Floats, prior: Prior, state: State, fit: _Fit, rng: np.random.Generator
) -> Floats:
    """Move the centre and spread of log β. Returns each ego's likelihood if simple."""
    family = _mix(by_type, _log_normal(prior, state.log_beta[0], state.log_beta[1]))
    size = state.weights[0]
    for turn in range(2):
        centre = state.log_beta[0] + _step(rng) / 2
        spread = state.log_beta[1] * math.exp(turn * _step(rng) / 2)
        allowed = prior.log_beta_range[0] < centre < prior.log_beta_range[1]
        if allowed and prior.spread_range[0] < spread < prior.spread_range[1]:
            other = _mix(by_type, _log_normal(prior, centre, spread))
            if _move(fit, other, size, family, -size, 0.0, rng):
                state.log_beta[0], state.log_beta[1], family = centre, spread, other
    return family


@kernel
def _draw_bins(
    rows: Floats, prior: Prior, weights: Floats, fit: _Fit, rng: np.random.Generator
) -> None:
    """Trade weight between each bin of φ and the next, the simple family, or any other."""
    shapes = prior.shapes
    pooled_shape = prior.family_shapes[COMPLEX] - _sum(shapes[1:-1])
    for one in range(1, len(weights) - 1):
        pick = rng.random()
        other = one + 1 if pick < 0.4 else 0 if pick < 0.7 else int(rng.random() * len(weights))
        if other == one:
            continue
        trial, log_ratio = _traded(weights, shapes, one, other, rng)
        log_ratio += pooled_shape * math.log(_sum(trial[1:-1]) / _sum(weights[1:-1]))
        gained, lost = trial[one] - weights[one], trial[other] - weights[other]
        if _move(fit, rows[one], gained, rows[other], lost, log_ratio, rng):
            weights[one], weights[other] = trial[one], trial[other]


@kernel
def _draw_families(
    rows: Floats, prior: Prior, weights: Floats, fit: _Fit, rng: np.random.Generator
) -> None:
    """Trade weight between the simple, the complex and the immune."""
    bins, before = weights[1:-1], _sum(weights[1:-1])
    sizes = np.array([weights[0], before, weights[-1]])
    complex_row = np.zeros(rows.shape[1])
    _add(complex_row, _mix(rows[1:], bins), 1 / before)
    families = (rows[0], complex_row, rows[-1])
    for turn in range(6):
        one, other = turn % 3, (turn + 1) % 3
        trial, log_ratio = _traded(sizes, prior.family_shapes, one, other, rng)
        gained, lost = trial[one] - sizes[one], trial[other] - sizes[other]
        if _move(fit, families[one], gained, families[other], lost, log_ratio, rng):
            sizes = trial
    weights[0], weights[-1] = sizes[0], sizes[2]
    for index in range(len(bins)):
        bins[index] *= sizes[COMPLEX] / before


@kernel
def _traded(
    weights: Floats, shapes: Floats, one: int, other: int, rng: np.random.Generator
) -> tuple[Floats, float]:
    """A step in the log ratio of two weights, and the change in their Dirichlet log prior."""
    trial = weights.copy()
    ratio = weights[one] / weights[other] * math.exp(_step(rng))
    trial[other] = (weights[one] + weights[other]) / (1 + ratio)
    trial[one] = trial[other] * ratio
    if min(trial[one], trial[other]) < 1e-20:
        return trial, -np.inf
    log_ratio = shapes[one] * math.log(trial[one] / weights[one])
    return trial, log_ratio + shapes[other] * math.log(trial[other] / weights[other])


@kernel
def _move(
    fit: _Fit,
    one: Floats,
    one_change: float,
    other: Floats,
    other_change: float,
    log_prior_ratio: float,
    rng: np.random.Generator,
) -> bool:
    """Add multiples of two rows to the egos' likelihoods, if Metropolis's rule accepts that."""
    current, proposed = fit.current, fit.proposed
    for ego in range(len(current)):
        proposed[ego] = current[ego] + other_change * other[ego] + one_change * one[ego]
    log_likelihood = _log_likelihood(fit, proposed)
    if not _accept(log_likelihood - fit.log_likelihood[0] + log_prior_ratio, rng):
        return False
    fit.log_likelihood[0] = log_likelihood
    for ego in range(len(current)):
        current[ego] = proposed[ego]
    return True


@kernel
def _log_likelihood(fit: _Fit, by_ego: Floats) -> float:
    holdouts = _log_product(by_ego[fit.adopters :])
    return _log_product(by_ego[: fit.adopters]) + fit.holdout_weight * holdouts


@kernel
def _log_product(terms: Floats) -> float:
    """The sum of logarithms, at the cost of one logarithm for hundreds of terms."""
    result, product = 0.0, 1.0
    for four in range(len(terms) // 4):
        first = max(terms[4 * four], _TINY) * max(terms[4 * four + 1], _TINY)
        product *= first * (max(terms[4 * four + 2], _TINY) * max(terms[4 * four + 3], _TINY))
        if product < 1e-150:
            result, product = result + math.log(product), 1.0
    for index in range(len(terms) // 4 * 4, len(terms)):
        product *= max(terms[index], _TINY)
    return result + math.log(product)


@kernel
def _type_weights(prior: Prior, state: State) -> Floats:
    simple = len(prior.log_betas)
    weights = np.zeros(simple + len(state.weights) - 1)
    _add(weights, _log_normal(prior, state.log_beta[0], state.log_beta[1]), state.weights[0])
    _add(weights[simple:], state.weights[1:], 1.0)
    return weights


@kernel
def _log_normal(prior: Prior, centre: float, spread: float) -> Floats:
    """Weights on the grid of β."""
    density, weights = np.zeros(len(prior.log_betas)), np.zeros(len(prior.log_betas))
    for kind, log_beta in enumerate(prior.log_betas):
        distance = abs(log_beta - centre) / spread
        density[kind] = math.exp(-0.5 * distance * distance) if distance < 6 else 0.0
    _add(weights, density, 1 / _sum(density))
    return weights


@kernel
def _step(rng: np.random.Generator) -> float:
    """Steps come in every size, since a parameter may be pinned down or free over many decades."""
    return float(rng.standard_normal() * 0.1 * 80 ** rng.random())


@kernel
def _accept(log_ratio: float, rng: np.random.Generator) -> bool:
    return log_ratio > math.log(rng.random())


@kernel
def _mix(rows: Floats, weights: Floats) -> Floats:
    """The weighted sum of the first rows."""
    mixed = np.zeros(rows.shape[1])
    for index, weight in enumerate(weights):
        if weight > 0:
            _add(mixed, rows[index], weight)
    return mixed


@kernel
def _add(total: Floats, terms: Floats, weight: float) -> None:
    for index in range(len(terms)):
        total[index] += weight * terms[index]


@kernel
def _sum(terms: Floats) -> float:
    total = 0.0
    for term in terms:
        total += term
    return total
