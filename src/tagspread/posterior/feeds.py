"""What each ego was shown of one topic, and which of their own posts could have answered it.

An episode is a run of stimuli with no gap longer than the window. Influence lapses when it ends,
and sources are counted afresh in the next.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import lean_kernel, lean_part
from tagspread.posterior.audience import NEVER, Audience, ego_count
from tagspread.posterior.topic import Topic


class Feeds(NamedTuple):
    """Every stimulus that reached an ego before they adopted, ego by ego and in time order.

    Own posts are given by their place in `Audience.post_time`.
    """

    # For each ego:
    offsets: NDArray[np.int64]
    stop: NDArray[np.int64]  # their adoption, or else their first post after the topic's end
    beyond: NDArray[np.int64]  # their first post after the topic's end
    # For each stimulus:
    post: NDArray[np.int32]  # its place among the topic's posts
    follow: NDArray[np.int32]  # its follow's place in the audience
    look: NDArray[np.int64]  # the ego's first post after it
    lapse: NDArray[np.int64]  # the ego's first post more than a window after it
    stimuli: NDArray[np.int32]  # how many the episode has had, this one included
    sources: NDArray[np.int32]  # how many followees gave them
    is_new: NDArray[np.bool_]  # whether this is its author's first in the episode
    ever: NDArray[np.int32]  # how many followees have given any, in whichever episode
    degree: NDArray[np.int32]  # the ego's observed followees at the time


def read_feeds(audience: Audience, topic: Topic) -> Feeds:
    """Replay the topic's posts to everyone who followed their authors at the time."""
    leaves_at = np.full(ego_count(audience), topic.end + 1)
    leaves_at[topic.earlier_users] = -NEVER
    leaves_at[topic.adopter] = topic.adopted_at
    counts = np.zeros(len(leaves_at) + 1, np.int64)
    _deliver(audience, topic, leaves_at, counts[1:], np.empty((2, 0), np.int32))
    offsets = counts.cumsum()
    listed = np.empty((2, offsets[-1]), np.int32)
    _deliver(audience, topic, leaves_at, offsets[:-1].copy(), listed)
    post, follow = listed
    feeds = Feeds(
        offsets=offsets,
        stop=np.empty_like(leaves_at),
        beyond=np.empty_like(leaves_at),
        post=post,
        follow=follow,
        look=np.empty(len(post), np.int64),
        lapse=np.empty(len(post), np.int64),
        stimuli=np.empty_like(post),
        sources=np.empty_like(post),
        is_new=np.empty(len(post), np.bool_),
        ever=np.empty_like(post),
        degree=np.empty_like(post),
    )
    _annotate(audience, topic, leaves_at, feeds, np.full(len(audience.follower_offsets), -1))
    return feeds


def last_stimuli(feeds: Feeds, topic: Topic) -> NDArray[np.int64]:
    """Each adopter's last stimulus, or -1 if there was none in the window before the adoption."""
    last = feeds.offsets[topic.adopter + 1] - 1
    shown = last >= feeds.offsets[topic.adopter]
    ages = topic.adopted_at[shown] - topic.post_time[feeds.post[last[shown]]]
    shown[shown] = ages <= topic.window
    return np.where(shown, last, -1)


def degrees_at(
    audience: Audience, egos: NDArray[np.int32], times: NDArray[np.int64]
) -> NDArray[np.int32]:
    """Each of these egos' observed followees at the matching time."""
    degrees = np.empty_like(egos)
    _count_followees(audience, egos, times, degrees)
    return degrees


@lean_kernel
def _deliver(
    audience: Audience,
    topic: Topic,
    leaves_at: NDArray[np.int64],
    places: NDArray[np.int64],
    listed: NDArray[np.int32],
) -> None:
    """Advance each ego's place for each of their stimuli, and fill `listed` if it has room."""
    offsets, follower = audience.follower_offsets, audience.follower
    followed_at, unfollowed_at = audience.followed_at, audience.unfollowed_at
    for post, now in enumerate(topic.post_time):
        account = topic.post_account[post]
        for follow in range(offsets[account], offsets[account + 1]):
            ego = follower[follow]
            # A post at the very instant of the adoption is no stimulus to it.
            if now < leaves_at[ego] and followed_at[follow] <= now < unfollowed_at[follow]:
                if listed.size:
                    listed[0, places[ego]], listed[1, places[ego]] = post, follow
                places[ego] += 1


@lean_kernel
def _annotate(
    audience: Audience,
    topic: Topic,
    leaves_at: NDArray[np.int64],
    feeds: Feeds,
    latest: NDArray[np.int64],
) -> None:
    """Fill in `feeds` from its `offsets` and `post`. `latest` keeps each author's last stimulus."""
    times, gained_at, lost_at = (
        audience.post_time,
        audience.followee_gained_at,
        audience.followee_lost_at,
    )
    for ego in range(len(leaves_at)):
        look, own_end = audience.post_offsets[ego], audience.post_offsets[ego + 1]
        feeds.stop[ego] = _first_after(times, look, own_end, leaves_at[ego] - 1)
        feeds.beyond[ego] = _first_after(times, feeds.stop[ego], own_end, topic.end)
        gained = lost = audience.followee_offsets[ego]
        followees_end, first = audience.followee_offsets[ego + 1], feeds.offsets[ego]
        lapse, opening, sources, ever, before = look, first, 0, 0, -NEVER
        for stimulus in range(first, feeds.offsets[ego + 1]):
            post = feeds.post[stimulus]
            now, author = topic.post_time[post], topic.post_account[post]
            if now - before > topic.window:
                opening, sources = stimulus, 0
            feeds.is_new[stimulus] = latest[author] < opening
            sources += latest[author] < opening
            ever += latest[author] < first
            latest[author], before = stimulus, now
            look = _first_after(times, look, own_end, now)
            lapse = _first_after(times, lapse, own_end, now + topic.window)
            gained = _first_after(gained_at, gained, followees_end, now)
            lost = _first_after(lost_at, lost, followees_end, now)
            feeds.look[stimulus], feeds.lapse[stimulus] = look, lapse
            feeds.stimuli[stimulus], feeds.sources[stimulus] = stimulus - opening + 1, sources
            feeds.ever[stimulus], feeds.degree[stimulus] = ever, max(gained - lost, sources)


@lean_kernel
def _count_followees(
    audience: Audience, egos: NDArray[np.int32], times: NDArray[np.int64], counts: NDArray[np.int32]
) -> None:
    for place, ego in enumerate(egos):
        first, end = audience.followee_offsets[ego], audience.followee_offsets[ego + 1]
        counts[place] = _first_after(audience.followee_gained_at, first, end, times[place])
        counts[place] -= _first_after(audience.followee_lost_at, first, end, times[place])


@lean_part
def _first_after(times: NDArray[np.int64], low: int, high: int, now: int) -> int:
    """The first place from `low` up to `high` with a later time. It is often one of those."""
    if low >= high or times[low] > now:
        return low
    if times[high - 1] <= now:
        return high
    while low < high:
        middle = (low + high) // 2
        if times[middle] > now:
            high = middle
        else:
            low = middle + 1
    return low
