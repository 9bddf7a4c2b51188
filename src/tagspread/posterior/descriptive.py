"""What can be said of a topic with no model: exposure curve, thresholds and time-shuffle test."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.special import ndtri

from tagspread.posterior.audience import Audience, Topic
from tagspread.posterior.evidence import Observed
from tagspread.posterior.history import EPISODE, INFECTED, NEVER, STIMULI, Exposure
from tagspread.posterior.verdict import Estimate
from tagspread.simulation.timelines import instants

_Z = ndtri(0.975)


def exposure_curve(audience: Audience, topic: Topic, exposure: Exposure) -> pa.Table:
    """An ego who never adopts counts up to their last post, after which nothing would show."""
    reached = exposure.withstood.copy()
    reached[topic.adopter] = exposure.ever_infected[topic.adopter]
    egos = np.bincount(reached[audience.posts > 0])[::-1].cumsum()[::-1]
    adopters = np.bincount(reached[topic.adopter], minlength=len(egos))
    centre = (adopters + _Z**2 / 2) / (egos + _Z**2)
    margin = _Z * np.sqrt(adopters * (egos - adopters) / egos + _Z**2 / 4) / (egos + _Z**2)
    chance = adopters / egos
    wilson = Estimate(
        chance, np.clip(centre - margin, 0, chance), np.clip(centre + margin, chance, 1)
    )
    counts = {"infected_count": np.arange(len(egos)), "egos": egos, "adopters": adopters}
    return pa.table(counts | wilson.columns("chance"))


def threshold_intervals(audience: Audience, topic: Topic, observed: Observed) -> pa.Table:
    """One row per adopter, in the topic's order."""
    seen, egos = observed.history.exposure, topic.adopter
    # An ego with no look has the index -1, and so gets the row of zeros.
    looks = observed.history.looks
    last = np.vstack([looks, np.zeros(looks.shape[1], looks.dtype)])[seen.last_look[egos]]
    before = last * (observed.exposed & (last[:, EPISODE] == seen.episode[egos]))[:, None]
    infected, degree = seen.infected[egos] * observed.exposed, audience.degree[egos]
    posted_at = seen.last_post_at[egos]
    return pa.table(
        {
            "last_untagged_at": instants(np.ma.masked_equal(posted_at, -NEVER)),
            "observed_followees": degree,
            "stimuli_before": before[:, STIMULI],
            "stimuli_at_adoption": seen.stimuli[egos] * observed.exposed,
            "infected_before": before[:, INFECTED],
            "infected_at_adoption": infected,
            "threshold_low": pa.array(
                before[:, INFECTED] / np.maximum(degree, 1), mask=degree == 0
            ),
            "threshold_high": pa.array(infected / np.maximum(degree, 1), mask=degree == 0),
        }
    )


def shuffle_test(
    audience: Audience, topic: Topic, shuffles: int, rng: np.random.Generator
) -> pa.Table:
    """The test of Anagnostopoulos, Kumar and Mahdian (2008), within communities.

    Shuffling keeps who adopts, and when each community does, and breaks only who follows whom.
    The statistic is a log-rank score, summed follow by follow: once the followee has adopted, the
    follower scores 1 for adopting, less their even chance at each turn until then.
    """
    followees, followers = _follows_among(audience, topic)
    weight = audience.degree[topic.adopter][followers] ** -0.5  # between counts and shares
    community = audience.communities[-1, topic.adopter]
    members = np.argsort(community, kind="stable")
    turns = np.searchsorted(topic.adopted_at, topic.adopted_at)
    expected = np.cumsum(1 / (len(turns) - turns))[np.searchsorted(turns, turns, "right") - 1]
    shuffled, scores = expected.copy(), np.zeros(shuffles + 1)
    for order in range(shuffles + 1):  # the real one first
        waited = shuffled[followers] - shuffled[followees]
        scores[order] = (weight * (waited > 0) * (1 - waited)).sum() / len(turns)
        shuffled[members] = expected[np.argsort(community + rng.random(len(turns)))]
    return pa.table(
        {
            "excess_exposure": scores[:1],
            "shuffled_excess_exposure": [scores[1:].mean()],
            "p_value": [(scores >= scores[0]).mean()],
        }
    )


def _follows_among(audience: Audience, topic: Topic) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Followees and followers, as places in the topic's order."""
    place = np.full(len(audience.degree), -1)
    place[topic.adopter] = np.arange(len(topic.adopter))
    offsets = audience.offsets[: len(place) + 1]
    followees = np.repeat(place, np.diff(offsets))
    followers = place[audience.followers[: offsets[-1]]]
    both = (followees >= 0) & (followers >= 0)
    return followees[both], followers[both]
