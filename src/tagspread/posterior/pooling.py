"""A topic's draws over all its explained adoptions, however many it has."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.chains import Budget, follow_up, sample_posterior, shares_of
from tagspread.posterior.convergence import Convergence
from tagspread.posterior.evidence import Replay, Timings, gather_evidence
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import HALF_LIVES, Floats
from tagspread.posterior.sampler.state import HALF_LIFE, TWIN, Draws, Q
from tagspread.posterior.topic import NO_SOURCE
from tagspread.terms import SIMPLE

# The chains run on at most this many adoptions, which take about 130 kB each. With so many, the
# model's own error is larger than what more would take off the intervals.
MOST_ADOPTERS = 2500
# Draws fall as the root of the number of adopters: the most from small to middling topics, and the
# fewest from small to large. A small topic's draws are cheap, and it often has a second mode.
_SMALL, _MIDDLING, _LARGE = 50, 200, 500


class Pooled(NamedTuple):
    """Arrays with a row for each adopter are in the topic's order, and NaN where unexplained."""

    adoptions: Floats  # (draws, groups, 3): how many are due to each mechanism
    parameters: Floats  # (draws, parameters)
    causes: Floats  # (adopters, 3)
    outside_hazard: Floats  # (adopters,)
    convergence: Convergence

    @property
    def shares(self) -> Floats:
        return shares_of(self.adoptions)


def pooled_draws(
    seen: Replay,
    group: NDArray[np.int32],
    prior: Prior,
    budget: Budget,
    rng: np.random.Generator,
    is_decided: Callable[[Floats, float], bool],
) -> Pooled:
    """Fit the topic. A very large one is fitted on one even share of its adoptions, and the other
    shares are then classified by short chains, with the responses of its most typical draw.
    """
    topic = seen.topic
    modelled = seen.modelled[np.argsort(group[topic.adopter[seen.modelled]], kind="stable")]
    # A repost of a post from before the window has one source only, and so is simple contagion.
    is_certain = (topic.seen_source != NO_SOURCE) & (seen.last_stimulus < 0)
    causes = np.where(is_certain[:, None], np.arange(3) == SIMPLE, np.nan)
    hazard = np.where(is_certain, 0, np.nan)
    count = -(-len(modelled) // MOST_ADOPTERS)
    first, *others = (modelled[part::count] for part in range(count))
    certain = is_certain.sum() * (np.arange(3) == SIMPLE)
    draws, convergence = sample_posterior(
        gather_evidence(seen, group, first),
        prior,
        _budget_for(len(first), budget),
        rng,
        lambda shares, ess: is_decided(
            (shares * len(modelled) + certain) / (len(modelled) + certain.sum()), ess
        ),
    )
    causes[first], hazard[first] = draws.causes, draws.outside_hazard
    for part in others:
        more = _classified(seen, group, part, prior, draws, rng)
        causes[part], hazard[part] = more.causes, more.outside_hazard
    # The other adoptions add their expected numbers, and vary from draw to draw as the fitted do.
    totals = np.zeros(draws.adoptions.shape[1:])
    rest = np.setdiff1d(np.flatnonzero(np.isfinite(hazard)), first)
    np.add.at(totals, group[topic.adopter[rest]], causes[rest])
    swing = (count - 1) * (draws.adoptions - draws.adoptions.mean(axis=0))
    varied = (totals + swing).clip(0)
    varied *= totals.sum(axis=1, keepdims=True) / np.maximum(
        varied.sum(axis=2, keepdims=True), 1e-9
    )
    return Pooled(draws.adoptions + varied, draws.parameters, causes, hazard, convergence)


def _classified(
    seen: Replay,
    group: NDArray[np.int32],
    adoptions: NDArray[np.intp],
    prior: Prior,
    fitted: Draws,
    rng: np.random.Generator,
) -> Draws:
    """The draws of further adoptions, under the responses of the most typical fitted draw."""
    shares = shares_of(fitted.adoptions)
    typical = fitted.parameters[np.abs(shares - shares.mean(axis=0)).sum(axis=1).argmin()].copy()
    followees, crowd = HALF_LIVES[typical[[[HALF_LIFE], [HALF_LIFE + TWIN]]].astype(int)]
    known = Timings(followees, crowd, [seen.partitions[int(typical[Q + TWIN])]])
    typical[HALF_LIFE:Q] = typical[Q + TWIN] = 0  # the only places in the tables of those timings
    return follow_up(gather_evidence(seen, group, adoptions, known), prior, typical, rng)


def _budget_for(adopters: int, budget: Budget) -> Budget:
    size = max(adopters, _SMALL)
    most = int(budget.most * (_SMALL / min(size, _MIDDLING)) ** 0.5)
    fewest = min(int(budget.fewest * (_LARGE / size) ** 0.5), most)
    return Budget(max(fewest, budget.fewest), most)
