"""One topic's history, boiled down to what the sampler reads.

The cost of a fit follows the number of adopters, not the size of the data: untagged posts and
egos who never adopt are sampled, and weighted to stand for the rest.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior import history as columns
from tagspread.posterior.audience import Audience, Topic
from tagspread.posterior.history import History, adoption_times, count_posts_at_risk, replay
from tagspread.posterior.likelihood import Likelihood, type_likelihood
from tagspread.posterior.outside import (
    Chances,
    Periods,
    outside_chances,
    period_ends,
    sample_evenly,
)

_HOLDOUTS = 1000  # at least this many are kept, and two for each adopter


class Evidence(NamedTuple):
    """The exposed adopters come first in both parts, and in the same order."""

    likelihood: Likelihood
    holdout_weight: float  # the egos that each sampled one stands for, among those who never adopt
    outside: Chances


@dataclass(frozen=True)
class Observed:
    """Arrays with one entry per adopter are in the topic's order."""

    history: History
    exposed: NDArray[np.bool_]  # a stimulus lies in the window
    counted: NDArray[np.intp]  # the adopters in the evidence, in its order; the rest are censored
    periods: Periods


def observe(audience: Audience, topic: Topic, window: int, rng: np.random.Generator) -> Observed:
    """Replay the topic. `window` is in microseconds."""
    adopted_at = adoption_times(audience, topic)
    ends = period_ends(topic.adopted_at)
    at_risk = count_posts_at_risk(audience, adopted_at, ends)
    periods = Periods(ends, at_risk, *sample_evenly(at_risk, len(topic.adopter), rng))
    history = replay(audience, topic, adopted_at, window, periods.sampled)
    exposed = topic.adopted_at - history.exposure.last_stimulus_at[topic.adopter] <= window
    counted = np.concatenate([np.flatnonzero(exposed), np.flatnonzero(~exposed & ~topic.by_repost)])
    return Observed(history, exposed, counted, periods)


def gather_evidence(
    audience: Audience,
    topic: Topic,
    observed: Observed,
    members: NDArray[np.bool_],
    rng: np.random.Generator,
) -> Evidence:
    """That of the egos who are `members`. Everyone's posts are stimuli to them."""
    counted = observed.counted[members[topic.adopter[observed.counted]]]
    seen, looks = observed.history.exposure, observed.history.looks
    adopters = topic.adopter[counted[observed.exposed[counted]]]
    holdouts, weight = _sample_holdouts(audience, observed.history, members, adopters, rng)
    egos = np.concatenate([adopters, holdouts])
    place = np.full(len(audience.degree), -1)
    place[egos] = np.arange(len(egos))
    counts = (seen.episode[adopters], seen.stimuli[adopters], seen.infected[adopters])
    adoption_looks = np.column_stack([adopters, *counts, np.zeros_like(adopters)])
    looks = np.concatenate([looks[place[looks[:, columns.EGO]] >= 0], adoption_looks])
    owners = place[looks[:, columns.EGO]]
    offsets = np.append(0, np.bincount(owners, minlength=len(egos)).cumsum())
    by_ego = np.ascontiguousarray(looks[np.argsort(owners, kind="stable"), columns.EPISODE :])
    return Evidence(
        type_likelihood(by_ego, offsets, audience.degree[egos], len(adopters)),
        weight,
        outside_chances(audience, topic, observed.history, observed.periods, members, counted, rng),
    )


def _sample_holdouts(
    audience: Audience,
    history: History,
    members: NDArray[np.bool_],
    adopters: NDArray[np.int32],
    rng: np.random.Generator,
) -> tuple[NDArray[np.intp], float]:
    """Egos who posted while exposed and did not adopt then, evenly over their exposure."""
    held_out = members & (history.exposure.last_look >= 0)
    held_out[adopters] = False
    egos = np.flatnonzero(held_out)
    wanted = max(_HOLDOUTS, 2 * len(adopters))
    if len(egos) <= wanted:
        return egos, 1.0
    share = history.exposure.ever_infected[egos] / audience.degree[egos]
    stride = len(egos) / wanted
    picks = ((np.arange(wanted) + rng.random()) * stride).astype(np.intp)
    return egos[np.argsort(share, kind="stable")[picks]], stride
