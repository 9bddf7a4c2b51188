"""Proposals for the responses to followees and to the crowd."""

import math

import numpy as np

from tagspread.compiled import lean_part
from tagspread.posterior.likelihood import Singles
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import Floats
from tagspread.posterior.sampler.balance import balance
from tagspread.posterior.sampler.density import prior_of, set_shares
from tagspread.posterior.sampler.moves import (
    GROUP,
    HAND_OVER,
    PRESENCE,
    RIDGE,
    SHARE,
    SPLIT,
    STRENGTH,
    SWAP,
    TIMING,
    random_step,
)
from tagspread.posterior.sampler.state import (
    ABSENT,
    CENTRE,
    FORM,
    HALF_LIFE,
    IMMUNE,
    ODDS,
    REPOSTED,
    SPREAD,
    TILT,
    TINY,
    TWIN,
    Q,
    Random,
    Work,
    copy,
)

_UNGUIDED = -1  # the guide's table of the prior; each of the others is for one form


@lean_part
def propose(
    old: Floats,
    move: int,
    one: int,
    ceded: float,
    reach: Singles,
    group_weight: Floats,
    prior: Prior,
    work: Work,
    rng: Random,
) -> float:
    """Fill in the proposed parameters, shares and strengths of a move on the kind `one`.

    Returns the log ratio of the priors and of the proposals' densities. In a hand-over, the kind
    gives up the strength `ceded`.
    """
    new, other = work.proposed, (one + 1 + int(2 * rng.random())) % IMMUNE
    copy(new, old)
    log_ratio = _change(new, old, move, one, other, prior, work.guide, rng)
    new[HALF_LIFE + 1], new[Q + 1] = new[HALF_LIFE], new[Q]
    if log_ratio == -np.inf or not _is_on_grids(new, work.guide[_UNGUIDED], prior.type_weights):
        return -np.inf
    set_shares(work.shares[1], new, group_weight)
    log_ratio += balance(new, old, move, one, other, ceded, reach, work, rng)
    # The number of reposts that contagion would bring stays as it is.
    before = work.strengths[0, 0] + work.strengths[0, 1]
    after = work.strengths[1, 0] + work.strengths[1, 1]
    if before > 0 and after > 0 and before != after:
        new[REPOSTED] *= before / after
        log_ratio += prior.repost_shape * math.log(before / after)
    if log_ratio == -np.inf or new[REPOSTED] >= 1:
        return -np.inf
    return log_ratio + math.log(prior_of(new, prior) / prior_of(old, prior))


@lean_part
def _change(
    new: Floats,
    old: Floats,
    move: int,
    one: int,
    other: int,
    prior: Prior,
    guide: Floats,
    rng: Random,
) -> float:
    """Make a move's random change.

    Returns the log ratio of the proposals' densities, and of the priors of the odds and the tilts.
    """
    if move == STRENGTH:
        new[CENTRE + one] += 4 * random_step(rng)
    elif move in (SHARE, RIDGE):
        return _nudge_odds(new, IMMUNE if move == RIDGE and rng.random() < 0.5 else one, prior, rng)
    elif move == GROUP:
        return _change_tilt(new, one, prior, rng)
    elif move == TIMING:
        return _retime(new, TWIN * (one == TWIN), guide, rng)
    elif move == SPLIT and (old[ODDS + one] == ABSENT or TWIN not in (one, other)):
        return -np.inf
    elif move != HAND_OVER:
        return _recast(new, old, move, one, other, prior, guide, rng)
    return 0.0


@lean_part
def _retime(parameters: Floats, timing: int, guide: Floats, rng: Random) -> float:
    """Change the half-life or the q of the first two kinds, or those of the twin."""
    chances, pick, log_ratio = guide[_leading_form(parameters, timing)], rng.random(), 0.0
    if pick < 0.3:
        parameters[Q + timing] += round(rng.standard_normal() * 2)
    if pick > 0.5:
        log_ratio += _redraw(parameters, Q + timing, chances, chances, rng)
    if 0.3 < pick < 0.8:
        log_ratio += _redraw(parameters, HALF_LIFE + timing, chances, chances, rng)
    return log_ratio


@lean_part
def _recast(
    new: Floats,
    old: Floats,
    move: int,
    one: int,
    other: int,
    prior: Prior,
    guide: Floats,
    rng: Random,
) -> float:
    """Draw afresh the form of a kind that stays, comes, goes or is swapped, and what suits it."""
    log_ratio, retimed, stays = 0.0, -1, False
    if move == PRESENCE:
        _toggle(new, one, prior, rng)
    elif move == SWAP:
        _swap(new, old, one, other)
        log_ratio = _reshape(new, old, other, guide, rng)
    elif move == SPLIT:
        if rng.random() < 0.5:
            _toggle(new, other, prior, rng)
        log_ratio, stays = _reshape(new, old, other, guide, rng), rng.random() < 0.4
        retimed = -1 if stays or rng.random() < 0.3 else TWIN * (one == TWIN)
    elif rng.random() < 0.4:
        retimed = TWIN * (one == TWIN)
    if not stays:
        log_ratio += _reshape(new, old, one, guide, rng)
    for timing in (0, TWIN):
        if timing == retimed or _changes_hands(new, old, timing):
            forth, back = guide[_leading_form(new, timing)], guide[_leading_form(old, timing)]
            log_ratio += _redraw(new, HALF_LIFE + timing, forth, back, rng)
            log_ratio += _redraw(new, Q + timing, forth, back, rng)
    if move != PRESENCE and rng.random() < 0.6:
        log_ratio += _nudge_odds(new, IMMUNE, prior, rng)
    return log_ratio


@lean_part
def _toggle(parameters: Floats, kind: int, prior: Prior, rng: Random) -> None:
    """Take a kind away or bring it in, with its odds, centre and tilts from the prior."""
    arrives = parameters[ODDS + kind] == ABSENT
    odds = math.log(rng.standard_gamma(prior.kind_shape) + TINY) if arrives else ABSENT
    parameters[ODDS + kind] = odds
    parameters[CENTRE + kind] = rng.random() * (prior.type_weights.shape[1] - 1)
    for tilt in range(TILT + kind, len(parameters), IMMUNE):
        is_tilted = rng.random() < prior.tilt_chance
        parameters[tilt] = -abs(prior.tilt_spread * rng.standard_normal()) if is_tilted else 0.0


@lean_part
def _swap(new: Floats, old: Floats, one: int, other: int) -> None:
    """Give each of two kinds the other's egos."""
    for kind, source in ((one, other), (other, one)):
        for field in (CENTRE, ODDS):
            new[field + kind] = old[field + source]
        for field in range(TILT, len(new), IMMUNE):
            new[field + kind] = old[field + source]


@lean_part
def _reshape(new: Floats, old: Floats, kind: int, guide: Floats, rng: Random) -> float:
    """Draw a kind's form, and a spread that may suit it."""
    back = guide[_form_of(old, kind)]
    log_ratio = _redraw(new, FORM + kind, guide[_form_of(new, kind)], back, rng)
    return log_ratio + _redraw(new, SPREAD + kind, guide[_form_of(new, kind)], back, rng)


@lean_part
def _form_of(parameters: Floats, kind: int) -> int:
    return _UNGUIDED if parameters[ODDS + kind] == ABSENT else int(parameters[FORM + kind])


@lean_part
def _leading_form(parameters: Floats, timing: int) -> int:
    """The form of the first kind that is present and has this kind's half-life and q."""
    return _form_of(parameters, 1 if timing == 0 and parameters[ODDS] == ABSENT else timing)


@lean_part
def _changes_hands(new: Floats, old: Floats, timing: int) -> bool:
    """Whether some of the kinds with this half-life and q come or go, and none stays."""
    stays = changes = False
    for kind in range(timing, IMMUNE if timing == TWIN else TWIN):
        was, will_be = old[ODDS + kind] != ABSENT, new[ODDS + kind] != ABSENT
        stays, changes = stays or (was and will_be), changes or was != will_be
    return changes and not stays


@lean_part
def _redraw(parameters: Floats, which: int, forth: Floats, back: Floats, rng: Random) -> float:
    """Draw a place from one table. Returns the log ratio to the old place's chance in the other."""
    left, place, was = rng.random(), 0, int(parameters[which])
    for each, chance in enumerate(forth[which]):
        if chance > 0:
            left, place = left - chance, each
            if left < 0:
                break
    parameters[which] = place
    return math.log(back[which, was] / forth[which, place])


@lean_part
def _nudge_odds(parameters: Floats, kind: int, prior: Prior, rng: Random) -> float:
    """Odds are the logarithm of a gamma variate."""
    old, step = parameters[ODDS + kind], random_step(rng)
    parameters[ODDS + kind] += step
    shape = prior.immune_shape if kind == IMMUNE else prior.kind_shape
    return float(shape * step - math.exp(old + step) + math.exp(old))


@lean_part
def _change_tilt(parameters: Floats, kind: int, prior: Prior, rng: Random) -> float:
    """Switch one group's tilt on or off, or move it."""
    tilt = TILT + kind + IMMUNE * int(rng.random() * ((len(parameters) - TILT) // IMMUNE))
    old, log_odds = parameters[tilt], math.log(prior.tilt_chance / (1 - prior.tilt_chance))
    if rng.random() < 0.7:
        parameters[tilt] = 0.0 if old else -abs(prior.tilt_spread * rng.standard_normal())
        return -log_odds if old else log_odds
    parameters[tilt] += random_step(rng)
    if not old or parameters[tilt] >= 0:
        return -np.inf
    return float(old**2 - parameters[tilt] ** 2) / (2 * prior.tilt_spread**2)


@lean_part
def _is_on_grids(parameters: Floats, chances: Floats, weights: Singles) -> bool:
    inside = True
    for kind in range(IMMUNE):
        q = int(parameters[Q + kind])
        inside &= 0 <= q < chances.shape[1] and chances[Q + kind, q] > 0
        inside &= 0 <= parameters[CENTRE + kind] < weights.shape[1] - 1
    return inside
