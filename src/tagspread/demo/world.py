"""The demo's users and timelines, and the hashtags planted in them."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from tagspread.simulation.activity_driven import spread
from tagspread.simulation.cascade import Cascade
from tagspread.simulation.network import Network, clustered_network
from tagspread.simulation.timelines import Timelines
from tagspread.simulation.traits import Traits
from tagspread.terms import DAY

USERS = 600
DAYS = 35
_STAFF_SHARE = 0.35  # the other users are students

_START = int(datetime(2024, 3, 4, tzinfo=UTC).timestamp())
_SECOND = 1_000_000


@dataclass(frozen=True)
class Hashtag:
    """Outside influence starts on `day` and fades from `peak_rate`.

    It is `staff_factor` times as strong for staff, who hear of campaigns from a newsletter.
    """

    name: str
    story: str
    category: str
    day: float
    peak_rate: float
    fade_days: float
    steady_rate: float = 0.0
    complex_share: float = 0.0
    beta: tuple[float, float] = (0.0, 0.0)  # drawn evenly from this range, as is φ
    phi: tuple[float, float] = (0.2, 0.3)
    repeat: float = 0.3
    staff_factor: float = 1.0


HASHTAGS = (
    Hashtag("petpun", "simple contagion", "leisure", 8, 0.01, 1, 0.0005, beta=(0.02, 0.04)),
    Hashtag(
        "walkout", "complex contagion", "campaign", 9, 0.01, 1, 0.0005,
        complex_share=1, staff_factor=15,
    ),
    Hashtag(
        "bikeweek", "half of each", "campaign", 10, 0.01, 1, 0.0005,
        complex_share=0.5, beta=(0.02, 0.04), staff_factor=15,
    ),
    Hashtag("eclipse", "a news burst", "leisure", 20, 0.3, 1, repeat=0.05),
    Hashtag("quinceclub", "too small to tell", "leisure", 15, 0.008, 1, repeat=0.05),
)  # fmt: skip


@dataclass(frozen=True)
class World:
    network: Network
    timelines: Timelines
    is_staff: NDArray[np.bool_]  # of each user
    cascades: dict[str, Cascade]  # by hashtag


def build_world(rng: np.random.Generator) -> World:
    """All the hashtags spread over the same follows and the same posts, each by itself."""
    network = _follow_graph(rng)
    activity = rng.uniform(10, 30, USERS)
    timelines = _timelines(activity, rng)
    world = World(network, timelines, rng.random(USERS) < _STAFF_SHARE, {})
    for hashtag in HASHTAGS:
        world.cascades[hashtag.name] = _plant(hashtag, world, activity, rng)
    return world


def categories() -> dict[str, list[str]]:
    """The hashtags of each category."""
    members: dict[str, list[str]] = {}
    for hashtag in HASHTAGS:
        members.setdefault(hashtag.category, []).append(hashtag.name)
    return members


def _follow_graph(rng: np.random.Generator) -> Network:
    """A clustered graph in which some follows are not returned."""
    mutual = clustered_network(USERS, rng)
    kept = rng.random(len(mutual.followers)) < 0.9
    return Network.from_edges(mutual.followers[kept], mutual.followees[kept], size=USERS)


def _timelines(activity: NDArray[np.float64], rng: np.random.Generator) -> Timelines:
    """Tweets are dated to the second, so each gets a second of its own and keeps its order."""
    authors = Timelines.draw(activity, round(activity.sum() * DAYS / 7), rng).authors
    seconds = np.sort(rng.choice(DAYS * DAY // _SECOND, len(authors), replace=False))
    return Timelines(authors, (_START + seconds) * _SECOND)


def _plant(
    hashtag: Hashtag, world: World, activity: NDArray[np.float64], rng: np.random.Generator
) -> Cascade:
    timelines = world.timelines
    traits = Traits(
        activity=activity,
        is_complex=rng.random(USERS) < hashtag.complex_share,
        beta=rng.uniform(*hashtag.beta, USERS),
        phi=rng.uniform(*hashtag.phi, USERS),
    )
    age = (timelines.times - _START * _SECOND) / DAY - hashtag.day
    rate = hashtag.steady_rate + hashtag.peak_rate * np.exp(-np.abs(age) / hashtag.fade_days)
    rate[world.is_staff[timelines.authors]] *= hashtag.staff_factor
    return spread(
        world.network,
        traits,
        timelines,
        rng,
        outside_rate=np.where(age < 0, 0, rate),
        q=0.8,
        repeat=hashtag.repeat,
        window_days=7,
    )
