"""What can be said of a topic with no model: exposure curve, thresholds and time-shuffle test."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.special import ndtri

from tagspread.posterior.audience import ego_count, owners
from tagspread.posterior.crowds import in_order_of
from tagspread.posterior.estimates import TAILS, Estimate
from tagspread.posterior.evidence import Replay
from tagspread.posterior.feeds import degrees_at
from tagspread.posterior.outside import ranges

_Z = ndtri(TAILS[1])


def instants(microseconds: NDArray[np.int64], missing: NDArray[np.bool_] | None = None) -> pa.Array:
    return pa.array(microseconds, pa.timestamp("us", "UTC"), mask=missing)


def exposure_curve(seen: Replay) -> pa.Table:
    """An ego who never adopts counts up to their last post, after which nothing would show."""
    feeds, adopter = seen.feeds, seen.topic.adopter
    reached = _at(feeds.ever, _last_before(seen, 0))
    reached[adopter] = _at(feeds.ever, _last_before(seen, 1))[adopter]
    counts = feeds.stop > seen.audience.post_offsets[:-1]
    counts[adopter] = True
    egos = np.bincount(reached[counts])[::-1].cumsum()[::-1]
    adopters = np.bincount(reached[adopter], minlength=len(egos))
    centre = (adopters + _Z**2 / 2) / (egos + _Z**2)
    margin = _Z * np.sqrt(adopters * (egos - adopters) / egos + _Z**2 / 4) / (egos + _Z**2)
    chance = adopters / egos
    wilson = Estimate(
        chance, np.clip(centre - margin, 0, chance), np.clip(centre + margin, chance, 1)
    )
    sizes = {"infected_count": np.arange(len(egos)), "egos": egos, "adopters": adopters}
    return pa.table(sizes | wilson.columns("chance"))


def threshold_intervals(seen: Replay) -> pa.Table:
    """One row per adopter, in the topic's order."""
    audience, topic, feeds, last = seen.audience, seen.topic, seen.feeds, seen.last_stimulus
    before = _last_before(seen, 0)[topic.adopter]
    # A stimulus of an earlier episode counts for nothing.
    before[(last < 0) | (before <= last - _at(feeds.stimuli, last))] = -1
    infected_before, infected = _at(feeds.sources, before), _at(feeds.sources, last)
    degree = np.maximum(degrees_at(audience, topic.adopter, topic.adopted_at), infected)
    own_post = feeds.stop[topic.adopter]
    is_first_post = own_post == audience.post_offsets[topic.adopter]
    return pa.table(
        {
            "last_untagged_at": instants(audience.post_time[own_post - 1], is_first_post),
            "observed_followees": degree,
            "stimuli_before": _at(feeds.stimuli, before),
            "stimuli_at_adoption": _at(feeds.stimuli, last),
            "infected_before": infected_before,
            "infected_at_adoption": infected,
            "threshold_low": pa.array(infected_before / np.maximum(degree, 1), mask=degree == 0),
            "threshold_high": pa.array(infected / np.maximum(degree, 1), mask=degree == 0),
        }
    )


def _last_before(seen: Replay, further_posts: int) -> NDArray[np.int64]:
    """Each ego's last stimulus before their last untagged post, or one post further on, or -1."""
    feeds = seen.feeds
    ego = owners(feeds.offsets)
    counts = np.bincount(
        ego[feeds.look < feeds.stop[ego] + further_posts], minlength=len(feeds.stop)
    )
    return np.where(counts > 0, feeds.offsets[:-1] + counts - 1, -1)


def _at(values: NDArray[Any], stimulus: NDArray[np.int64]) -> NDArray[Any]:
    """The values at these stimuli, and 0 at the stimulus -1."""
    return np.append(values, 0)[stimulus]


def shuffle_test(seen: Replay, shuffles: int, rng: np.random.Generator) -> pa.Table:
    """The test of Anagnostopoulos, Kumar and Mahdian (2008), within communities.

    Shuffling keeps who adopts, and when each community does, and breaks only who follows whom.
    The statistic is a log-rank score, summed follow by follow: once the followee has adopted, the
    follower scores 1 for adopting, less their even chance at each turn until then.
    """
    topic = seen.topic
    followees, followers = _follows_among(seen)
    degree = degrees_at(seen.audience, topic.adopter, topic.adopted_at)
    weight = np.maximum(degree[followers], 1) ** -0.5  # between counts and shares
    community = max(seen.partitions, key=lambda each: len(each.sizes)).crowd[topic.adopter]
    members = in_order_of(community)
    turns = np.searchsorted(topic.adopted_at, topic.adopted_at)
    expected = np.cumsum(1 / (len(turns) - turns))[np.searchsorted(turns, turns, "right") - 1]
    shuffled, scores = expected.copy(), np.zeros(shuffles + 1)
    for order in range(shuffles + 1):  # the real one first
        waited = shuffled[followers] - shuffled[followees]
        scores[order] = (weight * (waited > 0) * (1 - waited)).sum() / len(turns)
        drawn = rng.permutation(len(turns))
        shuffled[members] = expected[drawn[in_order_of(community[drawn])]]
    return pa.table(
        {
            "excess_exposure": scores[:1],
            "shuffled_excess_exposure": [scores[1:].mean()],
            "p_value": [(scores >= scores[0]).mean()],
        }
    )


def _follows_among(seen: Replay) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Followees and followers, as places in the topic's order, when the first of them adopted."""
    audience, topic = seen.audience, seen.topic
    place = np.full(ego_count(audience), -1)
    place[topic.adopter] = np.arange(len(topic.adopter))
    first = audience.follower_offsets[topic.adopter]
    followees, follow = ranges(first, audience.follower_offsets[topic.adopter + 1] - first)
    followers = place[audience.follower[follow]]
    at = np.minimum(topic.adopted_at[followees], topic.adopted_at[followers])
    holds = (audience.followed_at[follow] <= at) & (at < audience.unfollowed_at[follow])
    return followees[holds & (followers >= 0)], followers[holds & (followers >= 0)]
