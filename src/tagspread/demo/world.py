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

USERS = 1_200
DAYS = 35

_START = int(datetime(2024, 3, 4, tzinfo=UTC).timestamp())
_SECOND = 1_000_000


@dataclass(frozen=True)
class Hashtag:
    """Outside influence starts on `day` and fades from `peak_rate`."""

    name: str
    story: str
    day: float
    peak_rate: float
    fade_days: float
    steady_rate: float = 0.0
    complex_share: float = 0.0
    beta: tuple[float, float] = (0.0, 0.0)  # drawn evenly from this range, as is φ
    phi: tuple[float, float] = (0.2, 0.3)
    repeat: float = 0.3


HASHTAGS = (
    Hashtag("petpun", "simple contagion", 8, 0.01, 1, 0.0005, beta=(0.02, 0.04)),
    Hashtag("walkout", "complex contagion", 9, 0.02, 1, 0.0005, complex_share=1),
    Hashtag("bikeweek", "half of each", 10, 0.02, 1, 0.0005, complex_share=0.5, beta=(0.02, 0.04)),
    Hashtag("eclipse", "a news burst", 20, 0.3, 1, repeat=0.05),
    Hashtag("quinceclub", "too small to tell", 15, 0.004, 1, repeat=0.05),
)


@dataclass(frozen=True)
class World:
    network: Network
    timelines: Timelines
    cascades: dict[str, Cascade]  # by hashtag


def build_world(rng: np.random.Generator) -> World:
    """All the hashtags spread over the same follows and the same posts, each by itself."""
    network = _follow_graph(rng)
    activity = rng.uniform(10, 30, USERS)
    timelines = _timelines(activity, rng)
    cascades = {
        hashtag.name: _plant(hashtag, network, activity, timelines, rng) for hashtag in HASHTAGS
    }
    return World(network, timelines, cascades)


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
    hashtag: Hashtag,
    network: Network,
    activity: NDArray[np.float64],
    timelines: Timelines,
    rng: np.random.Generator,
) -> Cascade:
    traits = Traits(
        activity=activity,
        is_complex=rng.random(USERS) < hashtag.complex_share,
        beta=rng.uniform(*hashtag.beta, USERS),
        phi=rng.uniform(*hashtag.phi, USERS),
    )
    age = (timelines.times - _START * _SECOND) / DAY - hashtag.day
    rate = hashtag.steady_rate + hashtag.peak_rate * np.exp(-np.abs(age) / hashtag.fade_days)
    return spread(
        network,
        traits,
        timelines,
        rng,
        outside_rate=np.where(age < 0, 0, rate),
        q=0.8,
        repeat=hashtag.repeat,
        window_days=7,
    )
