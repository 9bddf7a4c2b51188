"""The model in its plainest words: one ego, one type and one post at a time."""

import numpy as np

from tagspread.posterior.audience import Audience, Topic
from tagspread.posterior.likelihood import BETAS, FIRST_COMPLEX, IMMUNE, PHI_EDGES


def arrays_of(users, follows, posts):
    """`follows` are (follower, followee), and `posts` are (time, author, tagged)."""
    posts, follows = sorted(posts), sorted(follows, key=lambda follow: follow[::-1])
    authors = np.array([author for _, author, _ in posts], np.int32)
    tagged = [(time, author) for time, author, has_tag in posts if has_tag]
    adoptions = sorted((time, user) for user, time in {u: t for t, u in tagged[::-1]}.items())
    audience = Audience(
        post_time=np.array([time for time, _, _ in posts], np.int64),
        post_ego=authors,
        post_is_repost=np.zeros(len(posts), bool),
        offsets=np.searchsorted([followee for _, followee in follows], np.arange(users + 1)),
        followers=np.array([follower for follower, _ in follows], np.int32),
        degree=np.bincount([follower for follower, _ in follows], minlength=users),
        posts=np.bincount(authors, minlength=users),
        topics=np.zeros(users, np.int64),
        communities=np.zeros((3, users), np.int32),
    )
    topic = Topic(
        post_time=np.array([time for time, _ in tagged], np.int64),
        post_account=np.array([author for _, author in tagged], np.int32),
        adopter=np.array([user for _, user in adoptions], np.int32),
        adopted_at=np.array([time for time, _ in adoptions], np.int64),
        by_repost=np.zeros(len(adoptions), bool),
    )
    return audience, topic


def episode_at(now, stimuli, window):
    """The stimuli (time, followee) that still count at `now`."""
    episode, later = [], now
    for time, followee in sorted((s for s in stimuli if s[0] < now), reverse=True):
        if later - time > window:
            break
        episode.insert(0, (time, followee))
        later = time
    return episode


def still_unaware(kind, episode, degree):
    if kind == IMMUNE:
        return 1.0
    if kind < FIRST_COMPLEX:
        return (1 - BETAS[kind]) ** len(episode)
    low, high = PHI_EDGES[kind - FIRST_COMPLEX : kind - FIRST_COMPLEX + 2]
    share = len({followee for _, followee in episode}) / degree
    return float(np.clip((high - share) / (high - low), 0, 1))


def likelihood(kind, q, untagged, adopted_at, stimuli, degree, window):
    """The chances of the untagged posts with the ego (aware, unaware) at the end."""
    aware, unaware, before = 0.0, 1.0, []
    for now in [*untagged, *([] if adopted_at is None else [adopted_at])]:
        episode = episode_at(now, stimuli, window)
        if episode[: len(before)] != before:
            aware, unaware, before = 0.0, aware + unaware, []
        was = still_unaware(kind, before, degree)
        stays = still_unaware(kind, episode, degree) / was if was else 0.0
        aware, unaware = aware + unaware * (1 - stays), unaware * stays
        if now != adopted_at:
            aware *= 1 - q
        before = episode
    return aware, unaware
