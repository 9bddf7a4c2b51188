"""Places to plant a topic in, and the blind fit of what was planted."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tagspread import open_study
from tagspread.posterior.audience import ego_count, owners, read_population
from tagspread.posterior.in_memory import posterior_of
from tagspread.simulation.activity_driven import simulate
from tagspread.simulation.calibration import published_calibration
from tagspread.simulation.cascade import Cascade
from tagspread.simulation.network import Network
from tagspread.simulation.timelines import Timelines
from tagspread.terms import DAY, MECHANISMS
from tagspread.warehouse.database import Database


@dataclass(frozen=True)
class Setting:
    name: str
    network: Network
    timelines: Timelines
    groups: NDArray[np.int64]  # each user's community
    start: int  # of planted topics
    pace: float  # microseconds in which the mean user posts twice


@dataclass(frozen=True)
class Outcome:
    """The truth about one topic, and what the posterior made of it."""

    planted: NDArray[np.float64]
    found: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    verdict: str

    @property
    def error(self) -> float:
        """The largest of the three shares' errors, in points."""
        return 100 * float(np.abs(self.found - self.planted).max())

    @property
    def covered(self) -> NDArray[np.bool_]:
        return (self.low <= self.planted) & (self.planted <= self.high)


def block_setting(rng: np.random.Generator, blocks: int = 15, size: int = 80) -> Setting:
    """Communities in which four in five follows stay, and two months of posts."""
    graph = nx.planted_partition_graph(
        blocks, size, 16 / size, 4 / (blocks * size), seed=int(rng.integers(2**32))
    )
    users = blocks * size
    timelines = Timelines.draw(rng.lognormal(2, 0.8, users), 90 * users, rng)
    return _setting(
        "block model", Network.from_networkx(graph), timelines, np.arange(users) // size
    )


def study_setting(path: Path) -> Setting:
    """The egos of a study, with their real posting times and their follows of each other."""
    with Database(open_study(path).connect()) as db:
        audience = read_population(db).audience
    egos = ego_count(audience)
    followees = owners(audience.follower_offsets[: egos + 1])
    network = Network.from_edges(audience.follower[: len(followees)], followees, size=egos)
    order = np.argsort(audience.post_time, kind="stable")
    timelines = Timelines(owners(audience.post_offsets)[order], audience.post_time[order])
    # Communities by another method than the posterior's own, which must find them for itself.
    graph = nx.Graph(zip(network.followers.tolist(), network.followees.tolist(), strict=True))
    groups = np.zeros(egos, np.int64)
    for number, members in enumerate(nx.community.louvain_communities(graph, seed=0)):
        groups[list(members)] = number
    return _setting("the study", network, timelines, groups)


def _setting(
    name: str, network: Network, timelines: Timelines, groups: NDArray[np.int64]
) -> Setting:
    early, start, late = np.quantile(timelines.times, [0.25, 0.3, 0.75])
    pace = 2 * (late - early) / (len(timelines) / 2 / network.size)
    return Setting(name, network, timelines, groups, int(start), min(pace, 2 * DAY))


def published_run(
    network: Network, rng: np.random.Generator, complex_share: float = 0.5, q: float = 1.0
) -> Cascade:
    traits = published_calibration().draw_traits(network.followee_counts, rng, complex_share)
    return simulate(network, traits, rng, q=q)


def fit_blind(
    network: Network, cascades: Sequence[Cascade], held: NDArray[np.intp] | None = None
) -> dict[str, pa.Table]:
    """Topics "0", "1"… in the same timelines, of which only the `held` users' are collected."""
    posts = cascades[0].posts()
    tagged = pa.concat_tables(each.topic_posts(str(n)) for n, each in enumerate(cascades))
    if held is not None:
        posts, tagged = (
            t.filter(pc.is_in(t["author_id"], pa.array(held))) for t in (posts, tagged)
        )
    return posterior_of(posts, tagged, network.follows())


def outcomes(
    network: Network, cascades: Sequence[Cascade], held: NDArray[np.intp] | None = None
) -> list[Outcome]:
    """Those of the topics that are large enough to have shares."""
    results = []
    for row in fit_blind(network, cascades, held)["topics"].filter(pc.field("fitted")).to_pylist():
        labels = cascades[int(row["topic"])].labels()["mechanism"].to_numpy()
        results.append(outcome(row, np.array([(labels == name).mean() for name in MECHANISMS])))
    return results


def outcome(topic: dict, planted: NDArray[np.float64]) -> Outcome:
    """`topic` is a row of `topics`."""
    found = (np.array([topic[name + end] for name in MECHANISMS]) for end in ("", "_low", "_high"))
    return Outcome(planted, *found, topic["verdict"])
