"""Other people's models: users come online, read what is new, and write a post if convinced.

The posterior assumes none of this. It takes each ego's posting times as given, while here the
adopting post is an extra one, and what a user read in a silent visit leaves no trace.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import networkx as nx
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchmarks.planted.worlds import outcome
from tagspread.posterior.in_memory import posterior_of
from tagspread.terms import COMPLEX, DAY, MECHANISMS, MINUTE, SIMPLE, SPONTANEOUS

START = 1_600_000_000_000_000
DAYS, FIRST_DAY = 28, 5  # the topic is born on the fifth day
NICHE = 40  # users


class Reading(NamedTuple):
    """One post with the topic, as a user who has not adopted comes to it."""

    followees: int
    sources: int  # whose posts with the topic the user has read, this one's author included
    is_new: bool  # whether it is the first by its author
    depth: int  # how many newer posts lie above it in the feed
    taste: float  # the user's own number, evenly between 0 and 1
    fame: float  # the author's
    lately: int  # the sources whose posts were at most two days old


# From the day since the topic's birth, the niche of each visit's user, and random numbers, to the
# chance that the visit ends in a post with the topic whatever the user read.
Outside = Callable[[NDArray[np.float64], NDArray[np.int64], np.random.Generator], NDArray]


def _trickle(day, niche, rng):
    return 0.002 * (day < 2) + 0.0001


@dataclass(frozen=True)
class Rule:
    mechanism: int
    convinces: Callable[[Reading], float] = lambda reading: 0.0
    outside: Outside = _trickle
    read_share: float = 1.0  # of the feed
    repeat: float = 0.1  # the chance that an adopter's ordinary post has the topic
    follows_after: int = 0  # how many of the topic's latest users each adopter starts to follow
    inside_niche: float = 0.5  # the share of follows that stay in the user's niche


def _by_niche(niche, draw):
    return draw(int(niche.max()) + 1)[niche]


WORLDS = {
    "simple, sinking in the feed": Rule(SIMPLE, lambda r: 0.12 / (1 + r.depth / 3)),
    "simple, divided attention": Rule(SIMPLE, lambda r: min(1, 1.0 / r.followees)),
    "complex, a count of sources": Rule(COMPLEX, lambda r: r.sources >= 3),
    "complex, each source convinces more": Rule(
        COMPLEX, lambda r: r.is_new * min(0.5, 0.01 * r.sources**2)
    ),
    "complex, a threshold with most posts unseen": Rule(
        COMPLEX,
        lambda r: r.sources / r.followees >= 0.04 + 0.12 * r.taste,
        read_share=0.3,
        repeat=0.3,
    ),
    "none, adopters follow each other afterwards": Rule(
        SPONTANEOUS, outside=lambda day, niche, rng: 0.01 + 0 * day, follows_after=5
    ),
    "none, lasting interest in niches": Rule(
        SPONTANEOUS,
        outside=lambda day, niche, rng: (
            0.004 * _by_niche(niche, lambda n: rng.lognormal(0, 1.5, n))
        ),
        inside_niche=0.8,
    ),
    "none, news reaches each niche on its own day": Rule(
        SPONTANEOUS,
        outside=lambda day, niche, rng: (
            0.25 * (np.floor(day) == _by_niche(niche, lambda n: rng.integers(20, size=n)))
        ),
        inside_niche=0.8,
    ),
}

# The model has no form for these, but its priors were chosen in view of them.
FURTHER_WORLDS = {
    "simple, a few authors convince most": Rule(SIMPLE, lambda r: 0.3 * r.fame**6),
    "simple, readers tire of it": Rule(SIMPLE, lambda r: 0.08 / r.sources**0.7),
    "simple, during a burst of news": Rule(
        SIMPLE, lambda r: 0.03, outside=lambda day, niche, rng: 0.0003 + 0.06 * (abs(day - 3) < 0.5)
    ),
    "complex, two sources within two days": Rule(COMPLEX, lambda r: 0.5 * (r.lately >= 2)),
    "none, a live event that some niches watch": Rule(
        SPONTANEOUS,
        outside=lambda day, niche, rng: (
            (abs(day - 2.65) < 0.12) * _by_niche(niche, lambda n: rng.beta(1, 1.5, n))
        ),
        repeat=0.3,
    ),
    "none, a weekly ritual that catches on": Rule(
        SPONTANEOUS, outside=lambda day, niche, rng: (day % 7 < 1) * 0.004 * (3 + day)
    ),
}

# These play no part in the model's design. Whoever changes the model in view of one should move it
# to the worlds above, and write another.
HELD_OUT_WORLDS = {
    "simple, some readers see only the top of the feed": Rule(
        SIMPLE, lambda r: 0.06 * (r.taste < 0.5 or r.depth < 5)
    ),
    "simple, only like-minded authors convince": Rule(
        SIMPLE, lambda r: 0.12 * (abs(r.taste - r.fame) < 0.2)
    ),
    "complex, each needs two to five sources": Rule(
        COMPLEX, lambda r: r.sources >= 2 + int(4 * r.taste)
    ),
    "complex, an S-shaped response to sources": Rule(
        COMPLEX, lambda r: r.is_new * 0.5 / (1 + np.exp(5 - 1.5 * r.sources))
    ),
    "none, a wave rolls from niche to niche": Rule(
        SPONTANEOUS,
        outside=lambda day, niche, rng: 0.1 * np.exp(-((day - 20 * niche / niche.max()) ** 2)),
        inside_niche=0.8,
    ),
    "none, fading news that niches heed unequally, and new follows": Rule(
        SPONTANEOUS,
        outside=lambda day, niche, rng: (
            0.05 * np.exp(-abs(day) / 2) * _by_niche(niche, lambda n: rng.gamma(1, 1, n))
        ),
        follows_after=3,
    ),
}


@dataclass
class Planted:
    """What a collector would hold, and the mechanism of each adopter."""

    posts: list[tuple[int, int, bool]] = field(default_factory=list)  # author, time, tagged
    follows: dict[tuple[int, int], int] = field(default_factory=dict)  # when each began
    truth: dict[int, int] = field(default_factory=dict)

    def tables(self) -> tuple[pa.Table, pa.Table, pa.Table]:
        """The arguments of `posterior_of`."""
        instant = pa.timestamp("us", "UTC")
        authors, times, tagged = zip(*self.posts, strict=True)
        posts = pa.table(
            {
                "post_id": range(len(times)),
                "author_id": authors,
                "posted_at": pa.array(times, instant),
            }
        )
        topic_posts = posts.filter(pa.array(tagged))
        followers, followees = zip(*self.follows, strict=True)
        since = pa.array(self.follows.values(), instant)
        return (
            posts,
            topic_posts.append_column("topic", pa.repeat("0", len(topic_posts))),
            pa.table({"follower_id": followers, "followee_id": followees, "followed_at": since}),
        )


def report(
    worlds: dict[str, Rule], repeats: int, rng: np.random.Generator, users: int = 2500
) -> None:
    """Print the true mechanism's share in each world, and then how far off all of them are."""
    errors, covered, wrong = [], [], 0
    for name, rule in worlds.items():
        for _ in range(repeats):
            world = plant_online(rule, users, rng)
            [topic] = posterior_of(*world.tables())["topics"].to_pylist()
            planted = np.bincount(list(world.truth.values()), minlength=3) / len(world.truth)
            found, true = outcome(topic, planted), rule.mechanism
            errors.append(100 * abs(found.found[true] - planted[true]))
            covered.append(found.covered[true])
            wrong += found.verdict in MECHANISMS and planted[MECHANISMS.index(found.verdict)] <= 0.5
            print(
                f"{name}: {len(world.truth):,} adopters, true {planted[true]:.2f}, found"
                f" {found.found[true]:.2f} ({found.low[true]:.2f} to {found.high[true]:.2f}),"
                f" {found.verdict}",
                flush=True,
            )
    print(
        f"{len(errors)} worlds: error {np.mean(errors):.1f} points on average,"
        f" {np.mean(covered):.0%} of intervals cover, {wrong} wrong verdicts"
    )


def plant_online(rule: Rule, users: int, rng: np.random.Generator) -> Planted:
    """Play a month of visits, in which one topic spreads by the rule."""
    graph = _follow_graph(users, rule.inside_niche, rng)
    visitor = np.repeat(np.arange(users), rng.poisson(DAYS * rng.lognormal(0.9, 0.6, users)))
    visit_at = _daytimes(len(visitor), rng)
    visitor = rng.permutation(visitor)
    written = rng.poisson(rng.lognormal(-0.7, 0.5, users)[visitor])
    day = (visit_at - START) / DAY - FIRST_DAY
    unprompted = (day >= 0) & (rng.random(len(day)) < rule.outside(day, visitor // NICHE, rng))
    own = [np.repeat(visit_at[visitor == user], written[visitor == user]) for user in graph]
    feed = [np.sort(np.concatenate([own[other] for other in graph[user]])) for user in graph]
    world = Planted(follows=dict.fromkeys(graph.edges, START - DAY))
    unread, sources = [[] for _ in graph], [{} for _ in graph]
    taste, latest = rng.random(users), []

    def is_convinced(user: int, now: int) -> bool:
        while unread[user]:
            author, posted_at = unread[user].pop()
            if posted_at < now and rng.random() < rule.read_share:
                is_new = author not in sources[user]
                sources[user][author] = max(posted_at, sources[user].get(author, 0))
                lately = sum(now - then <= 2 * DAY for then in sources[user].values())
                depth = feed[user].searchsorted(now) - feed[user].searchsorted(posted_at)
                seen = len(graph[user]), len(sources[user]), is_new, depth, taste[user]
                if rng.random() < rule.convinces(Reading(*seen, taste[author], lately)):
                    return True
        return False

    for user, now, count, by_itself in zip(
        visitor.tolist(), visit_at.tolist(), written.tolist(), unprompted.tolist(), strict=True
    ):
        times = (now + np.sort(rng.integers(10 * MINUTE, size=count + 1))).tolist()
        tags = [user in world.truth and rng.random() < rule.repeat for _ in range(count)]
        if user not in world.truth and ((social := is_convinced(user, now)) or by_itself):
            world.truth[user] = rule.mechanism if social else SPONTANEOUS
            tags.insert(int(rng.integers(count + 1)), True)
            for other in set(latest[len(latest) - rule.follows_after :]) - set(graph[user]):
                world.follows[user, other] = times[-1] + MINUTE
        for posted_at, tagged in zip(times, tags, strict=False):
            world.posts.append((user, posted_at, tagged))
            if tagged:
                latest.append(user)
                for follower in graph.pred[user]:
                    unread[follower].append((user, posted_at))
    return world


def _follow_graph(users: int, inside_niche: float, rng: np.random.Generator) -> nx.DiGraph:
    """Users follow about twenty others: some in their niche, and the rest by popularity."""
    graph, popularity = nx.empty_graph(users, nx.DiGraph), rng.lognormal(0, 1, users)
    for user, count in enumerate(np.ceil(rng.lognormal(3, 0.6, users)).astype(int)):
        near = rng.binomial(count, inside_niche)
        followees = [
            *(user // NICHE * NICHE + rng.integers(NICHE, size=near)) % users,
            *rng.choice(users, count - near + 2, p=popularity / popularity.sum()),
        ]
        graph.add_edges_from((user, int(other)) for other in followees if other != user)
    return graph


def _daytimes(count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    days = rng.integers(DAYS, size=count) + rng.beta(3, 2, count)
    return np.sort(START + (days * DAY).astype(np.int64))
