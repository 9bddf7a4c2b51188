"""Where the sampler's chains start, and how long they run."""

from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from tagspread.posterior.convergence import Convergence, convergence
from tagspread.posterior.evidence import Evidence
from tagspread.posterior.guide import learnt_guide
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import CENTRES, HALF_LIVES, QS, SPREADS, Floats
from tagspread.posterior.sampler import (
    CENTRE,
    CROWD,
    FORM,
    GROUP,
    HALF_LIFE,
    IMMUNE,
    MOVES,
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
    run_chain,
)

# A fit has converged with R-hat below and effective sample size above these.
GOOD_RHAT, GOOD_ESS = 1.05, 100
# Sampling goes on while the budget lasts until a share's Monte Carlo error is below this too.
_WANTED_ERROR = 0.012
# The kind of ego that each chain first takes everyone to be: so two begin from contagion alone, one
# from the crowd, and one from the other outside causes.
_STARTS = (0, 1, TWIN, IMMUNE)
_WARM_UP = 100  # sweeps
_FIRST_WEIGHT = 15  # while a chain anneals, the data first count as this many adoptions
_FAINT = 1e-4  # the outside hazard while a chain that starts from contagion finds its feet
_PATIENCE = 0.3  # the share of the budget that may be spent only to settle a close verdict
_GROWTH = 0.4  # of the draws so far, in each further round
# A chain whose log-likelihood lies this many standard deviations below another's is in a mode of
# no weight. It starts again from the other's state, and all draws so far are dropped.
_HOPELESS = 4.0
_LEAST_SCATTER = 2.0


class Budget(NamedTuple):
    """The fewest and the most draws, over all chains."""

    fewest: int
    most: int


class Posterior(NamedTuple):
    draws: Draws  # chain after chain, and with means in place of sums
    convergence: Convergence


def has_converged(checks: Convergence) -> bool:
    return checks.rhat < GOOD_RHAT and checks.ess >= GOOD_ESS


def shares_of(draws: Draws) -> Floats:
    """Each draw's share of each mechanism, over all groups."""
    return np.asarray(draws.adoptions.sum(axis=1) / draws.adoptions[0].sum())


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
    states, lessons = [state for state, _ in starts], [each for _, part in starts for each in part]
    rounds: list[list[Draws]] = []
    sweeps, spent = budget.fewest // len(states), 0
    while True:
        guide = learnt_guide(evidence, prior, lessons)
        rounds.append(
            [_advance(evidence, prior, each, np.ones(sweeps), guide, rng) for each in states]
        )
        lessons += rounds[-1]
        spent += sweeps * len(states)
        draws = _joined([part for chain in zip(*rounds, strict=True) for part in chain])
        shares = shares_of(draws)
        checks = convergence(shares.reshape(len(states), -1, 3))
        is_precise = has_converged(checks) and checks.error <= _WANTED_ERROR
        if is_precise and spent < _PATIENCE * budget.most:
            is_precise = is_decided(shares, checks.ess)
        if is_precise or spent >= budget.most:
            return Posterior(draws, checks)
        if checks.rhat >= GOOD_RHAT:
            rounds = [] if _rescue(states, rounds[-1]) else rounds[len(rounds) > 2 :]
        wanted = min(int(_GROWTH * spent), budget.most - spent)
        sweeps = max(wanted, budget.fewest) // len(states)


def follow_up(
    evidence: Evidence, prior: Prior, parameters: Floats, rng: np.random.Generator
) -> Draws:
    """One short chain that starts from parameters which were fitted to like evidence."""
    state, guide = _state(evidence, parameters.copy()), learnt_guide(evidence, prior, [])
    _advance(evidence, prior, state, np.ones(_WARM_UP // 2), guide, rng, RESPONSES)
    return _joined([_advance(evidence, prior, state, np.ones(_WARM_UP // 2), guide, rng)])


def _state(evidence: Evidence, parameters: Floats) -> State:
    concentration = np.full(evidence.outside.lone.shape[1], 0.1, np.float32)
    return State(parameters, np.full(len(evidence.group), CROWD), concentration)


def _start(
    evidence: Evidence, prior: Prior, kind: int, rng: np.random.Generator
) -> tuple[State, list[Draws]]:
    """A chain that is warmed up from the belief that all egos are of one kind, and its draws."""
    adoptions = len(evidence.group)
    parameters = np.zeros(TILT + IMMUNE * len(evidence.block_weight) // 2)
    parameters[HALF_LIFE:Q] = rng.integers(len(HALF_LIVES))
    parameters[Q : Q + TWIN] = rng.integers(len(QS) - 1)
    parameters[FORM:CENTRE] = 0, prior.simple_forms, prior.forms
    parameters[CENTRE:SPREAD] = CENTRES * 2 // 3
    parameters[SPREAD:ODDS] = SPREADS - 1
    parameters[ODDS:REPOSTED] = np.where(np.arange(IMMUNE + 1) == kind, 0, -12)
    parameters[REPOSTED] = (evidence.is_seen.sum() + 0.001) / (adoptions + 1)
    state = _state(evidence, parameters)
    # Annealing lets a large topic's chain try every form before the likelihood pins it to one.
    powers = np.geomspace(
        min(1, _FIRST_WEIGHT / adoptions), 1, int(_WARM_UP * (adoptions / 200) ** 0.5)
    )
    hold = RESPONSES if kind == IMMUNE else OUTSIDE
    annealed = _advance(
        evidence, prior, state, powers, learnt_guide(evidence, prior, []), rng, hold
    )
    guide = learnt_guide(evidence, prior, [annealed])
    return state, [annealed, _advance(evidence, prior, state, np.ones(_WARM_UP), guide, rng)]


def _advance(
    evidence: Evidence,
    prior: Prior,
    state: State,
    powers: Floats,
    guide: Floats,
    rng: np.random.Generator,
    hold: int = NOTHING,
) -> Draws:
    sweeps, adoptions, groups = len(powers), len(state.cause), len(evidence.block_weight) // 2
    work = Work(
        moves=np.array([*MOVES, *[GROUP] * (groups - 1)]),
        guide=guide,
        mixed=np.empty((7, evidence.likelihood.shape[-1]), np.float32),
        shares=np.empty((groups, IMMUNE + 1)),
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
