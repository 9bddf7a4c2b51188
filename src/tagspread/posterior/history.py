"""What each ego had seen of one topic at each of their own posts, until they adopted it.

An episode is a run of stimuli with no gap longer than the window. Influence lapses when it ends,
and the counts start afresh with the next.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel
from tagspread.posterior.audience import Audience, Topic

NEVER = 2**62

# Columns of `History.looks`. A look is a run of untagged posts with no stimulus between them.
EGO, EPISODE, STIMULI, INFECTED, POSTS = range(5)
# Columns of `History.controls`.
CONTROL_POST, CONTROL_GAP = range(2)


class Exposure(NamedTuple):
    """Each ego's state at their adoption, or else at the end. Counts are of the last episode."""

    episode: NDArray[np.int32]
    stimuli: NDArray[np.int32]
    infected: NDArray[np.int32]
    ever_infected: NDArray[np.int32]  # followees who had used the topic, however long ago
    withstood: NDArray[np.int32]  # the same, at the last untagged post
    last_stimulus_at: NDArray[np.int64]
    last_post_at: NDArray[np.int64]  # the last untagged one
    last_look: NDArray[np.int64]


class History(NamedTuple):
    looks: NDArray[np.int32]  # (looks, 5), each ego's in time order
    exposure: Exposure
    controls: NDArray[np.int64]  # (controls, 2): an untagged post, and the time since the last


def adoption_times(audience: Audience, topic: Topic) -> NDArray[np.int64]:
    """Each ego's adoption time, or NEVER."""
    adopted_at = np.full(len(audience.degree), NEVER)
    adopted_at[topic.adopter] = topic.adopted_at
    return adopted_at


@kernel
def count_posts_at_risk(
    audience: Audience, adopted_at: NDArray[np.int64], ends: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Posts by egos yet to adopt in each period. Periods include their ends; the last has none."""
    counts = np.zeros(len(ends) + 1, np.int64)
    period = 0
    for post, now in enumerate(audience.post_time):
        while period < len(ends) and now > ends[period]:
            period += 1
        counts[period] += now < adopted_at[audience.post_ego[post]]
    return counts


@kernel
def replay(
    audience: Audience,
    topic: Topic,
    adopted_at: NDArray[np.int64],
    window: int,
    sampled: NDArray[np.int64],
) -> History:
    """Walk through the tagged posts and the egos' own posts together.

    `sampled` holds rising positions among the posts at risk, which become the controls. A repost
    made with no stimulus is no control, since an adoption by such a repost would be censored.
    """
    seen = _unexposed(len(audience.degree))
    counted_in = np.zeros(len(audience.followers), np.int32)  # the episode, for each follow
    # Pages that no look reaches are never touched, and take no memory.
    looks = np.empty((len(audience.post_time), 5), np.int32)
    controls = np.empty((len(sampled), 2), np.int64)
    look_count = control_count = next_tagged = next_sampled = at_risk = 0
    for post, now in enumerate(audience.post_time):
        # A post at the very instant of the ego's own is no stimulus to it.
        while next_tagged < len(topic.post_time) and topic.post_time[next_tagged] < now:
            account, posted_at = topic.post_account[next_tagged], topic.post_time[next_tagged]
            for follow in range(audience.offsets[account], audience.offsets[account + 1]):
                ego = audience.followers[follow]
                if posted_at >= adopted_at[ego]:
                    continue
                if posted_at - seen.last_stimulus_at[ego] > window:
                    seen.episode[ego] += 1
                    seen.stimuli[ego] = seen.infected[ego] = 0
                seen.stimuli[ego] += 1
                seen.infected[ego] += counted_in[follow] != seen.episode[ego]
                seen.ever_infected[ego] += counted_in[follow] == 0
                counted_in[follow] = seen.episode[ego]
                seen.last_stimulus_at[ego] = posted_at
            next_tagged += 1
        ego = audience.post_ego[post]
        if now >= adopted_at[ego]:
            continue
        exposed = now - seen.last_stimulus_at[ego] <= window
        if exposed:
            if seen.last_stimulus_at[ego] >= seen.last_post_at[ego]:
                look = looks[look_count]
                look[EGO], look[EPISODE], look[POSTS] = ego, seen.episode[ego], 0
                look[STIMULI], look[INFECTED] = seen.stimuli[ego], seen.infected[ego]
                seen.last_look[ego] = look_count
                look_count += 1
            looks[seen.last_look[ego], POSTS] += 1
        if next_sampled < len(sampled) and sampled[next_sampled] == at_risk:
            controls[control_count] = (post, now - seen.last_post_at[ego])
            control_count += exposed or not audience.post_is_repost[post]
            next_sampled += 1
        at_risk += 1
        seen.last_post_at[ego], seen.withstood[ego] = now, seen.ever_infected[ego]
    return History(looks[:look_count], seen, controls[:control_count])


@kernel
def _unexposed(egos: int) -> Exposure:
    return Exposure(
        np.zeros(egos, np.int32),
        np.zeros(egos, np.int32),
        np.zeros(egos, np.int32),
        np.zeros(egos, np.int32),
        np.zeros(egos, np.int32),
        np.full(egos, -NEVER),
        np.full(egos, -NEVER),
        np.full(egos, -1),
    )
