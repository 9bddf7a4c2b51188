"""Where the sampler's chains start, and how long they run."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.convergence import Convergence, convergence, has_converged
from tagspread.posterior.evidence import Evidence
from tagspread.posterior.guide import learnt_guide, tally_of
from tagspread.posterior.likelihood import aligned
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import CENTRES, HALF_LIVES, QS, SPREADS, TYPES, Floats
from tagspread.posterior.sampler.moves import sweep_moves
from tagspread.posterior.sampler.state import (
    ABSENT,
    CENTRE,
    CROWD,
    FORM,
    HALF_LIFE,
    IMMUNE,
    NOTHING,
    ODDS,
    OUTSIDE,
    REPOSTED,
    RESPONSES,
    SPREAD,
    TILT,
    TWIN,
    Draws,
    Q,
    State,
    Work,
)
from tagspread.posterior.sampler.sweep import run_chain
from tagspread.terms import GOOD_RHAT

# Sampling goes on while the budget lasts until a share's Monte Carlo error is below this too.
_WANTED_ERROR = 0.014
# The kind of ego that each chain first takes everyone to be: so two begin from contagion alone, one
# from the crowd, and one from the other outside causes.
_STARTS = (0, 1, TWIN, IMMUNE)
_ANNEALING, _WARM_UP = 200, 100  # sweeps
_LONGER_FROM = 800  # adoptions, beyond which annealing grows as the root of their number
_FIRST_WEIGHT = 15  # while a chain anneals, the data first count as this many adoptions
_FEW = -3.0  # the log odds of a kind that a chain starts with only because it cannot do without
_FAINT = 1e-4  # the outside hazard while a chain that starts from contagion finds its feet
_PATIENCE = 0.075  # the share of the budget that may be spent only to settle a close verdict
_GROWTH = 0.3  # of the draws so far, in each further round
_LEAST_KEPT = 0.75  # of the draws so far, when early ones are dropped because the chains disagree
# A chain whose log-likelihood lies this many standard deviations below another's is in a mode of
# no weight. It starts again from the other's state, and all draws so far are dropped.
_HOPELESS = 4.0
_LEAST_SCATTER = 4.0  # a mode that fits a little worse may make up for it by being wide


class Budget(NamedTuple):
    """The fewest and the most draws, over all chains."""

    fewest: int
    most: int


class Posterior(NamedTuple):
    draws: Draws  # chain after chain, and with means in place of sums
    convergence: Convergence


def shares_of(adoptions: NDArray[Any]) -> Floats:
    """Each draw's share of each mechanism, over all groups."""
    return np.asarray(np.einsum("dgm->dm", adoptions) / adoptions[0].sum())


def sample_posterior(
    evidence: Evidence,
    prior: Prior,
    budget: Budget,
    rng: np.random.Generator,
    is_decided: Callable[[Floats, float], bool] = lambda shares, ess: True,
) -> Posterior:
    """Run four chains from far apart, in rounds, until they agree or the budget is spent.

    `is_decided` is given the draws of the shares and their effective number, and can ask for more.
    """
    starts = [_start(evidence, prior, kind, rng) for kind in _STARTS]
    states, tally = [state for state, _ in starts], np.sum([part for _, part in starts], axis=0)
    rounds: list[list[Draws]] = []
    sweeps, spent = budget.fewest // len(states), 0
    while True:
        guide = learnt_guide(evidence, prior, tally)
        rounds.append(
            [_advance(evidence, prior, each, np.ones(sweeps), guide, rng) for each in states]
        )
        tally += tally_of(evidence, _joined(rounds[-1]))
        spent += sweeps * len(states)
        parts = [part for chain in zip(*rounds, strict=True) for part in chain]
        shares = shares_of(np.concatenate([part.adoptions for part in parts]))
        checks = convergence(shares.reshape(len(states), -1, 3))
        is_precise = has_converged(checks.rhat, checks.ess) and checks.error <= _WANTED_ERROR
        if is_precise and spent < _PATIENCE * budget.most:
            is_precise = is_decided(shares, checks.ess)
        if is_precise or spent >= budget.most:
            return Posterior(_joined(parts), checks)
        if checks.rhat >= GOOD_RHAT and _rescue(states, rounds[-1]):
            rounds = []
        elif checks.rhat >= GOOD_RHAT:
            without_first = len(shares) - len(states) * len(rounds[0][0].fit)
            rounds = rounds[without_first >= _LEAST_KEPT * spent :]
        wanted = min(int(_GROWTH * spent), budget.most - spent)
        sweeps = max(wanted, budget.fewest) // len(states)


def follow_up(
    evidence: Evidence, prior: Prior, parameters: Floats, rng: np.random.Generator
) -> Draws:
    """A short chain of the outside causes, with responses that were fitted to like evidence."""
    state, guide = _state(evidence, parameters.copy()), learnt_guide(evidence, prior)
    _advance(evidence, prior, state, np.ones(_WARM_UP // 2), guide, rng, RESPONSES)
    return _joined(
        [_advance(evidence, prior, state, np.ones(_WARM_UP // 2), guide, rng, RESPONSES)]
    )


def _state(evidence: Evidence, parameters: Floats) -> State:
    concentration = np.full(evidence.outside.lone.shape[1], 0.1, np.float32)
    return State(parameters, np.full(len(evidence.group), CROWD), concentration)


def _start(
    evidence: Evidence, prior: Prior, kind: int, rng: np.random.Generator
) -> tuple[State, Floats]:
    """A chain that is warmed up from the belief that all egos are of one kind, and its tally."""
    adoptions = len(evidence.group)
    parameters = np.zeros(TILT + IMMUNE * len(evidence.group_weight))
    parameters[HALF_LIFE:Q] = rng.integers(len(HALF_LIVES))
    parameters[Q : Q + TWIN] = rng.integers(len(QS) - 1)
    parameters[FORM:CENTRE] = 0, prior.simple_forms, prior.forms
    parameters[CENTRE:SPREAD] = CENTRES * 2 // 3
    parameters[SPREAD:ODDS] = SPREADS - 1
    parameters[ODDS:REPOSTED] = np.where(np.arange(IMMUNE + 1) == kind, 0, ABSENT)
    parameters[ODDS + IMMUNE] = max(parameters[ODDS + IMMUNE], _FEW)
    if evidence.is_seen.any() and kind >= TWIN:
        parameters[ODDS] = _FEW
    parameters[REPOSTED] = (evidence.is_seen.sum() + 0.001) / (adoptions + 1)
    state = _state(evidence, parameters)
    # Annealing lets a large topic's chain try every form before the likelihood pins it to one.
    sweeps = int(_ANNEALING * max(1, adoptions / _LONGER_FROM) ** 0.5)
    powers = np.geomspace(min(1, _FIRST_WEIGHT / adoptions), 1, sweeps)
    hold = RESPONSES if kind == IMMUNE else OUTSIDE
    annealed = _advance(evidence, prior, state, powers, learnt_guide(evidence, prior), rng, hold)
    tally = tally_of(evidence, annealed)
    warm = _advance(
        evidence, prior, state, np.ones(_WARM_UP), learnt_guide(evidence, prior, tally), rng
    )
    return state, tally + tally_of(evidence, warm)


def _advance(
    evidence: Evidence,
    prior: Prior,
    state: State,
    powers: Floats,
    guide: Floats,
    rng: np.random.Generator,
    hold: int = NOTHING,
) -> Draws:
    sweeps, adoptions, groups = len(powers), len(state.cause), len(evidence.group_weight)
    work = Work(
        moves=sweep_moves(groups, hold),
        guide=guide,
        mixed=aligned(7, evidence.likelihood.shape[-1]),
        type_weights=np.empty(TYPES, np.float32),
        shares=np.empty((2, groups + 1, IMMUNE + 1)),
        strengths=np.empty((2, IMMUNE)),
        odds=np.zeros((adoptions, 3)),
        lone=np.zeros(adoptions),
        hazard=np.tile(_FAINT * ~evidence.is_seen, (2, 1)),
        weight=np.zeros(len(evidence.outside.reach)),
        proposed=state.parameters.copy(),
        tables=np.zeros(len(state.concentration)),
        shapes=np.zeros(1),
        active=np.empty(len(evidence.outside.reach), np.int64),
    )
    kept = Draws(
        adoptions=np.zeros((sweeps, groups, 3), np.int32),
        parameters=np.empty((sweeps, len(state.parameters))),
        causes=np.zeros((adoptions, 3)),
        outside_hazard=np.zeros(adoptions),
        strengths=np.zeros((sweeps, IMMUNE)),
        fit=np.zeros(sweeps),
    )
    run_chain(evidence, prior, state, work, hold, powers, kept, rng)
    return kept


def _rescue(states: list[State], latest: list[Draws]) -> bool:
    """Restart any chain that fits hopelessly worse than the best, and say if there was one."""
    fits = np.array([draws.fit[len(draws.fit) // 2 :] for draws in latest])
    best = int(fits.mean(axis=1).argmax())
    scatter = max(float(fits[best].std()), _LEAST_SCATTER)
    hopeless = np.flatnonzero(fits.mean(axis=1) < fits[best].mean() - _HOPELESS * scatter)
    for chain in hopeless:
        states[chain] = deepcopy(states[best])
    return len(hopeless) > 0


def _joined(parts: list[Draws]) -> Draws:
    adoptions, parameters, causes, hazards, strengths, fits = zip(*parts, strict=True)
    fit = np.concatenate(fits)
    return Draws(
        np.concatenate(adoptions),
        np.concatenate(parameters),
        np.sum(causes, axis=0) / len(fit),
        np.sum(hazards, axis=0) / len(fit),
        np.concatenate(strengths),
        fit,
    )
