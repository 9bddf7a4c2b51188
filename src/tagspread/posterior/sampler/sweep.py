"""A run of sweeps.

A sweep has three parts. With the outside rates integrated out, it gives each adoption a cause. It
then draws the rates, and with the causes summed out instead, moves the responses and the rates by
Metropolis steps, which trade many adoptions at once between explanations. No rate is ever
maximised: one that was would explain any adoption by itself, and swallow real contagion.
"""

import math

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import lean_part, lean_whole
from tagspread.posterior.evidence import Evidence
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import Floats
from tagspread.posterior.sampler.causes import (
    IDLE,
    add_rate,
    draw_causes,
    draw_concentrations,
    draw_rates,
    exchange_rates,
    offer_cause,
    total_rate,
)
from tagspread.posterior.sampler.density import (
    log_likelihood,
    mix,
    reach_of,
    remix,
    set_odds,
    set_shares,
)
from tagspread.posterior.sampler.moves import HAND_OVER, pick_kind
from tagspread.posterior.sampler.proposals import propose
from tagspread.posterior.sampler.state import (
    IMMUNE,
    OUTSIDE,
    REPOSTED,
    RESPONSES,
    SOCIAL,
    TINY,
    TWIN,
    Draws,
    Random,
    State,
    Work,
    copy,
)
from tagspread.terms import COMPLEX, SIMPLE, SPONTANEOUS

_EXCHANGES = 14  # between outside causes, in each sweep


@lean_whole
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
    set_shares(work.shares[0], parameters, evidence.group_weight)
    for kind in range(IMMUNE):
        mix(work, kind, evidence, prior.type_weights, parameters, kind)
        reach = reach_of(evidence.reach, parameters, kind)
        work.strengths[0, kind] = work.shares[0, -1, kind] * reach
    set_odds(evidence, prior, parameters, work)
    active = 0
    for draw, power in enumerate(powers):
        if hold != OUTSIDE:
            draw_concentrations(causes, prior, state, work, rng)
            draw_causes(causes, state, work, True, rng)
            active = draw_rates(causes, state, work, rng)
            _draw_reposted(evidence, prior, state, rng)
        if hold != RESPONSES:
            kept.fit[draw] = _move_responses(evidence, prior, state, work, active, power, rng)
        copy(kept.parameters[draw], parameters)
        copy(kept.strengths[draw], work.strengths[0])
        set_odds(evidence, prior, parameters, work)
        if hold != OUTSIDE:
            for _ in range(_EXCHANGES):
                exchange_rates(causes, state.concentration, work, rng)
            draw_causes(causes, state, work, False, rng)
            _keep(kept, draw, evidence.group, state, work, rng)


@lean_part
def _draw_reposted(evidence: Evidence, prior: Prior, state: State, rng: Random) -> None:
    seen, own_words = prior.repost_shape, 1.0
    for adoption, is_seen in enumerate(evidence.is_seen):
        seen += is_seen
        own_words += state.cause[adoption] == SOCIAL and not is_seen
    seen = rng.standard_gamma(seen) + TINY
    state.parameters[REPOSTED] = seen / (seen + rng.standard_gamma(own_words))


@lean_part
def _move_responses(
    evidence: Evidence,
    prior: Prior,
    state: State,
    work: Work,
    active: int,
    power: float,
    rng: Random,
) -> float:
    """Make each of the sweep's proposals, and return the log-likelihood."""
    now, new, strengths, hazard = state.parameters, work.proposed, work.strengths, work.hazard
    fit = log_likelihood(evidence, work, now[REPOSTED], (0, 1, TWIN), 0)
    total = total_rate(work, active)
    for move in work.moves:
        one = pick_kind(move, strengths[0], rng)
        if one < 0:
            continue
        # The adoptions that outside causes would bring in place of each that a kind does.
        worth, cause, rate, log_ratio = 0.6 + 1.2 * rng.random(), 0, 0.0, 0.0
        if move == HAND_OVER:
            most = worth * strengths[0, one]
            cause, rate, log_ratio = offer_cause(
                evidence.outside, state.concentration, work, most, rng
            )
        if log_ratio > -np.inf:
            log_ratio += propose(
                now,
                move,
                one,
                rate / worth,
                evidence.reach,
                evidence.group_weight,
                prior,
                work,
                rng,
            )
        if log_ratio == -np.inf:
            continue
        # Where the responses would bring more adoptions, outside causes may bring as many fewer.
        scale, gain = 1.0, _total(strengths[1]) - _total(strengths[0])
        if move != HAND_OVER and active > 0 and abs(gain) > IDLE and rng.random() < 0.8:
            scale -= gain * worth / total
            if scale <= IDLE:
                continue
            log_ratio += (work.shapes[0] - 1) * math.log(scale) - (scale - 1) * total
        for adoption, lone in enumerate(work.lone):
            hazard[1, adoption] = lone + scale * (hazard[0, adoption] - lone)
        if rate:
            add_rate(hazard[1], evidence.outside, cause, rate)
        rows = remix(work, evidence, prior.type_weights, new, now)
        proposed_fit = log_likelihood(evidence, work, new[REPOSTED], rows, 1)
        if power * (proposed_fit - fit) + log_ratio > -rng.standard_exponential():
            fit, total = proposed_fit, total * scale + rate
            _accept(now, work, rows, active, scale)
            if rate:
                work.weight[cause] += rate
    return fit - total


@lean_part
def _total(strengths: Floats) -> float:
    return float(strengths[0] + strengths[1] + strengths[TWIN])


@lean_part
def _accept(now: Floats, work: Work, rows: tuple[int, int, int], active: int, scale: float) -> None:
    copy(now, work.proposed)
    copy(work.hazard[0], work.hazard[1])
    copy(work.strengths[0], work.strengths[1])
    for group in range(work.shares.shape[1]):
        copy(work.shares[0, group], work.shares[1, group])
    for kind, row in enumerate(rows):
        if row != kind:
            copy(work.mixed[kind], work.mixed[row])
    for place in range(active):
        work.weight[work.active[place]] *= scale


@lean_part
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
