"""Spreading a hashtag over a graph, with mechanisms that are known."""

from dataclasses import replace
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from tagspread.api.arguments import node_ids
from tagspread.simulation import activity_driven
from tagspread.simulation.calibration import published_calibration
from tagspread.simulation.network import Network
from tagspread.simulation.timelines import Timelines

TOPIC = "simulated"
# 1 January 2020, in microseconds. A study takes a time near 1970 for a mistake.
START = 1_577_836_800_000_000


class Simulation(NamedTuple):
    """A run's posts and follows, and the truth about it. Each id is a node as text."""

    posts: pa.Table  # post_id, author_id, posted_at, hashtags
    follows: pa.Table  # follower_id, followee_id
    truth: pa.Table  # user_id, topic, adopted_at, mechanism, beta, phi, aware_post_id, waiting_days


def simulate(
    graph: "nx.Graph[Any]",
    *,
    complex_share: float = 0.5,
    beta: ArrayLike | None = None,
    phi: ArrayLike | None = None,
    outside_rate: float = activity_driven.OUTSIDE_RATE,
    q: float = 1.0,
    stop_share: float = 0.9,
    seed: int = 0,
) -> Simulation:
    """Spread #simulated from a random user until `stop_share` of the graph has used it.

    In a directed graph, the edge (a, b) means that a follows b. Each user is complex with chance
    `complex_share`, and otherwise simple. `beta` and `phi` are one value for all or one for each
    node, in the graph's order; by default they are drawn from the published calibration, as
    activity is. Any post is tagged with chance `outside_rate`, and a convinced user's with `q`.
    """
    ids = pa.array(node_ids(graph), pa.string())
    network, rng = Network.from_networkx(graph), np.random.default_rng(seed)
    traits = published_calibration().draw_traits(network.followee_counts, rng, complex_share)
    given: dict[str, Any] = {
        name: np.full(network.size, value) if np.ndim(value) == 0 else np.asarray(value)
        for name, value in (("beta", beta), ("phi", phi))
        if value is not None
    }
    cascade = activity_driven.simulate(
        network,
        replace(traits, **given),
        rng,
        outside_rate=outside_rate,
        q=q,
        stop_share=stop_share,
    )
    authors, times = cascade.timelines.authors, cascade.timelines.times
    cascade = replace(cascade, timelines=Timelines(authors, times + START))
    hashtags = pa.array([[], [TOPIC]]).take(cascade.tagged.astype(np.int8))
    return Simulation(
        posts=_named(cascade.posts().append_column("hashtags", hashtags), ids),
        follows=_named(network.follows(), ids),
        truth=_named(cascade.labels(TOPIC), ids),
    )


def _named(table: pa.Table, ids: pa.Array) -> pa.Table:
    for place, name in enumerate(table.column_names):
        if name.endswith("_id"):
            numbers = table[name]
            text = numbers.cast(pa.string()) if name.endswith("post_id") else ids.take(numbers)
            table = table.set_column(place, name, text)
    return table
