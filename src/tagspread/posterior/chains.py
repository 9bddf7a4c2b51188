"""Where the sampler's chains start, and how long they run."""

import numpy as np

from tagspread.posterior.evidence import Evidence
from tagspread.posterior.likelihood import TYPES
from tagspread.posterior.prior import PRIOR, Prior
from tagspread.posterior.sampler import Draws, State, run_chain

_WARM_UP = 200  # sweeps, however few draws are asked for


def sample_posterior(
    evidence: Evidence, draws: int, rng: np.random.Generator, prior: Prior = PRIOR
) -> list[Draws]:
    """Two chains, of which one starts with no contagion and one with nothing else.

    Chains that stay apart widen the intervals, where one alone would be confidently wrong.
    """
    each = draws // 2
    warm_up = max(_WARM_UP, each // 3)
    chains = []
    for contagious in (False, True):
        state = _start(evidence, prior, contagious)
        if contagious:
            run_chain(evidence, prior, state, warm_up // 3, True, _room(evidence, 0), rng)
        chains.append(_room(evidence, each))
        run_chain(evidence, prior, state, warm_up + each, False, chains[-1], rng)
    return chains


def _start(evidence: Evidence, prior: Prior, contagious: bool) -> State:
    chances, bins = evidence.outside, len(prior.shapes) - 2
    adoptions, traits = len(chances.offsets) - 1, len(chances.classes)
    social = 0.4 if contagious else 1e-6
    # The hazards that would give all the adoptions, or a fiftieth of them.
    way = np.arange(chances.periods) >= chances.post_periods
    sizes = np.bincount(way[chances.period], chances.size, minlength=2) + 1
    hazard = adoptions * (0.01 if contagious else 0.5) / sizes
    level = np.searchsorted(prior.hazards[:-1], hazard)[way.astype(int)]
    return State(
        q_level=np.array([len(prior.qs) // 2]),
        log_beta=np.array([-5.0, 1.0]),
        weights=np.array([social, *[social / bins] * bins, 1 - 2 * social]),
        level=level,
        moves=np.tile(prior.move_counts / prior.move_counts.sum(), (2, 1)),
        variance=np.zeros(traits),
        factors=np.ones((traits, chances.class_counts.max())),
        hazard=prior.hazards[level[chances.period]],
        survived=chances.size.copy(),
        fired=np.full(adoptions, -1),
    )


def _room(evidence: Evidence, draws: int) -> Draws:
    adoptions = len(evidence.outside.offsets) - 1
    return Draws(
        shares=np.zeros((draws, 3)),
        q=np.zeros(draws),
        weights=np.zeros((draws, TYPES)),
        causes=np.zeros((adoptions, 3)),
        outside_chance=np.zeros(adoptions),
        outside_tags=np.zeros(evidence.outside.post_periods),
    )
