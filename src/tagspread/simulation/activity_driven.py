"""The activity-driven model of Andres et al. (2025): contagion that shows only when users post.

A user is susceptible, aware (convinced, not yet seen) or detected. `spread` plants a topic in any
timelines, and `simulate` draws the timelines too, as the paper does.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel
from tagspread.errors import InputError
from tagspread.simulation.cascade import NEVER, Cascade
from tagspread.simulation.network import Network
from tagspread.simulation.timelines import Timelines
from tagspread.simulation.traits import Traits, require_fractions
from tagspread.terms import DAY, WEEK

# The paper's chance that a susceptible user's post adopts spontaneously.
OUTSIDE_RATE = 0.005

_SIMPLE, _COMPLEX, _AWARE, _DETECTED = range(4)  # the first two are susceptible
_LONG_AGO = -(2**62)
_NO_LAPSE = 0


class _Users(NamedTuple):
    """What the kernel reads and updates, one entry per user. Times are in microseconds."""

    followee_counts: NDArray[np.int32]
    is_complex: NDArray[np.bool_]
    beta: NDArray[np.float64]
    phi: NDArray[np.float64]
    state: NDArray[np.int8]
    infected: NDArray[np.int32]  # followees who gave a stimulus in this episode
    episode_start: NDArray[np.int64]  # a post id
    last_stimulus_at: NDArray[np.int64]
    last_tagged_post: NDArray[np.int64]
    aware_post: NDArray[np.int64]
    adoption_post: NDArray[np.int64]


def _susceptible_users(network: Network, traits: Traits) -> _Users:
    if len(traits.beta) != network.size:
        raise InputError(f"Give traits for each of the network's {network.size} users.")
    return _Users(
        followee_counts=network.followee_counts,
        is_complex=np.ascontiguousarray(traits.is_complex, np.bool_),
        beta=np.ascontiguousarray(traits.beta, np.float64),
        phi=np.ascontiguousarray(traits.phi, np.float64),
        state=np.where(traits.is_complex, _COMPLEX, _SIMPLE).astype(np.int8),
        infected=np.zeros(network.size, np.int32),
        episode_start=np.zeros(network.size, np.int64),
        last_stimulus_at=np.full(network.size, _LONG_AGO),
        last_tagged_post=np.full(network.size, NEVER),
        aware_post=np.full(network.size, NEVER),
        adoption_post=np.full(network.size, NEVER),
    )


def spread(
    network: Network,
    traits: Traits,
    timelines: Timelines,
    rng: np.random.Generator,
    *,
    outside_rate: float | NDArray[np.float64] = OUTSIDE_RATE,
    q: float = 1.0,
    repeat: float = 1.0,
    window_days: float | None = None,
) -> Cascade:
    """Walk through all the posts, and decide which carry the topic. Nobody starts detected.

    Args:
        outside_rate: The chance that a post is tagged whatever its author saw; one for all posts,
            or one for each. A rate of 1 makes a seed.
        q: The chance that an aware user's post is tagged.
        repeat: The chance that a detected user's later post is tagged.
        window_days: After this long without a stimulus, an aware user is susceptible again and
            infected followees are counted afresh. By default influence never lapses.
    """
    require_fractions(outside_rate=outside_rate, q=q, repeat=repeat)
    if window_days is not None and window_days <= 0:
        raise InputError(f"window_days is {window_days}. Give a positive number of days.")
    authors = np.array(timelines.authors, np.int32)
    times = np.array(timelines.times, np.int64)
    if len(authors) != len(times) or np.any(times[1:] < times[:-1]):
        raise InputError("Give one time for each post, and sort the posts by it.")
    if np.any((authors < 0) | (authors >= network.size)):
        raise InputError(f"Number the posts' authors from 0 to {network.size - 1}.")
    users = _susceptible_users(network, traits)
    rates = np.full(len(authors), outside_rate, np.float64)
    window = _NO_LAPSE if window_days is None else math.ceil(window_days * DAY)
    tagged = _walk(
        network.offsets, network.followers, users, authors, times, 0,
        rates, float(q), float(repeat), window, network.size + 1, rng,
    )  # fmt: skip
    return Cascade(timelines, traits, tagged, users.aware_post, users.adoption_post)


def simulate(
    network: Network,
    traits: Traits,
    rng: np.random.Generator,
    *,
    outside_rate: float = OUTSIDE_RATE,
    q: float = 1.0,
    stop_share: float = 0.9,
    max_steps: int | None = None,
) -> Cascade:
    """One run from a random seed user, until `stop_share` of users are detected.

    `max_steps` is by default 500 posts per user, and at most 20 million.
    """
    require_fractions(outside_rate=outside_rate, q=q, stop_share=stop_share)
    users = _susceptible_users(network, traits)
    wanted = max(1, math.ceil(round(stop_share * network.size, 6)))
    part = _opening_posts(traits.activity, rng)
    rates = np.zeros(len(part))
    rates[-1] = 1
    limit = len(part) + (min(500 * network.size, 20_000_000) if max_steps is None else max_steps)
    authors, times, tagged, posts = [], [], [], 0
    while True:
        walked = _walk(
            network.offsets, network.followers, users, part.authors, part.times, posts,
            rates, float(q), 1.0, _NO_LAPSE, wanted, rng,
        )  # fmt: skip
        tagged.append(walked)
        authors.append(part.authors[: len(walked)])
        times.append(part.times[: len(walked)])
        posts += len(walked)
        if posts >= limit or np.count_nonzero(users.state == _DETECTED) >= wanted:
            break
        steps = min(max(8 * network.size, 512), limit - posts)
        part = Timelines.draw(traits.activity, steps, rng, start=int(part.times[-1]))
        rates = np.full(steps, outside_rate, np.float64)
    timelines = Timelines(np.concatenate(authors), np.concatenate(times))
    return Cascade(timelines, traits, np.concatenate(tagged), users.aware_post, users.adoption_post)


def _opening_posts(activity: NDArray[np.float64], rng: np.random.Generator) -> Timelines:
    """Each user's last post before the run, which `degree` counts, then the seed's at time 0."""
    if not np.all(activity > 0):
        raise InputError("A user's activity is not positive. Give everyone some posts per week.")
    weeks_ago = np.minimum(rng.standard_exponential(len(activity)) / activity, 1000)
    order = np.argsort(-weeks_ago, kind="stable")
    return Timelines(
        authors=np.append(order, rng.integers(len(activity))).astype(np.int32),
        times=np.append(-1 - (weeks_ago[order] * WEEK).astype(np.int64), 0),
    )


@kernel
def _walk(
    offsets: NDArray[np.int64],
    followers: NDArray[np.int32],
    users: _Users,
    authors: NDArray[np.int32],
    times: NDArray[np.int64],
    first_post: int,
    outside_rate: NDArray[np.float64],
    q: float,
    repeat: float,
    window: int,
    wanted: int,
    rng: np.random.Generator,
) -> NDArray[np.bool_]:
    """Which posts are tagged, up to the one at which `wanted` users are detected."""
    state = users.state
    tagged = np.zeros(len(authors), np.bool_)
    detected = (state == _DETECTED).sum()
    for step in range(len(authors)):
        author, post, now = authors[step], first_post + step, times[step]
        chance = repeat if state[author] == _DETECTED else outside_rate[step]
        if state[author] == _AWARE:
            if window == _NO_LAPSE or now - users.last_stimulus_at[author] <= window:
                chance = q + (1 - q) * chance
            else:
                _forget(users, author)
        if rng.random() >= chance:
            continue
        tagged[step] = True
        if state[author] != _DETECTED:
            state[author], users.adoption_post[author] = _DETECTED, post
            detected += 1
        audience = followers[offsets[author] : offsets[author + 1]]
        if window != _NO_LAPSE:
            _renew_episodes(users, audience, post, now, window)
        _stimulate(users, audience, post, users.last_tagged_post[author], rng)
        users.last_tagged_post[author] = post
        if detected >= wanted:
            return tagged[: step + 1]
    return tagged


@kernel
def _stimulate(
    users: _Users,
    audience: NDArray[np.int32],
    post: int,
    previous_post: int,
    rng: np.random.Generator,
) -> None:
    """Show a tagged post to its author's followers. `previous_post` is the author's last one."""
    state = users.state
    for user in audience:
        convinced = False
        if state[user] == _SIMPLE:
            convinced = rng.random() < users.beta[user]
        elif state[user] == _COMPLEX and previous_post < users.episode_start[user]:
            users.infected[user] += 1
            convinced = users.infected[user] / users.followee_counts[user] >= users.phi[user]
        if convinced:
            state[user], users.aware_post[user] = _AWARE, post


@kernel
def _renew_episodes(
    users: _Users, audience: NDArray[np.int32], post: int, now: int, window: int
) -> None:
    """A stimulus that arrives in an empty window starts a new episode."""
    for user in audience:
        if users.state[user] != _DETECTED and now - users.last_stimulus_at[user] > window:
            _forget(users, user)
            users.episode_start[user] = post
        users.last_stimulus_at[user] = now


@kernel
def _forget(users: _Users, user: int) -> None:
    users.state[user] = _COMPLEX if users.is_complex[user] else _SIMPLE
    users.infected[user] = 0
    users.aware_post[user] = NEVER
