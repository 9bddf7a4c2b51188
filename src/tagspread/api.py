"""Simulating and classifying in memory, with no study on disk."""

from dataclasses import replace
from typing import Any, NamedTuple

import duckdb
import networkx as nx
import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from tagspread.errors import InputError
from tagspread.ingest.parsing import add_rules
from tagspread.posterior.in_memory import posterior_of
from tagspread.settings import Settings
from tagspread.simulation import activity_driven
from tagspread.simulation.calibration import published_calibration
from tagspread.simulation.network import Network
from tagspread.simulation.timelines import Timelines
from tagspread.warehouse.database import Engine

TOPIC = "simulated"
# 1 January 2020, in microseconds. A study takes a time near 1970 for a mistake.
START = 1_577_836_800_000_000


class Simulation(NamedTuple):
    """What a collector would hold of a run, and the truth about it. Ids are `str` of the nodes."""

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
    ids = pa.array(map(str, graph), pa.string())
    if len(ids.unique()) < len(ids):
        raise InputError("Two nodes are the same as text, as 1 and '1' are. Relabel one of them.")
    network, rng = Network.from_networkx(graph), np.random.default_rng(seed)
    traits = published_calibration().draw_traits(network.degree, rng, complex_share)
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


def classify(
    posts: pa.Table, follows: pa.Table, settings: Settings | None = None
) -> dict[str, pa.Table]:
    """Fit the posterior to every hashtag with enough adopters, as a study would.

    `posts` has `author_id`, `posted_at` and `hashtags`, a list, for every post, tagged or not. A
    column `kind` can mark reposts with `repost`. `follows` has `follower_id` and `followee_id`.
    Both may also be data frames. The result has `topics`, `classifications` and the posterior's
    other tables, by name.
    """
    settings = settings or Settings()
    topic_of = settings.topic_of_tag
    with Engine().connect() as db:
        db.register("given_posts", _checked(posts, "posts", "author_id", "posted_at", "hashtags"))
        db.register("given_follows", _checked(follows, "follows", "follower_id", "followee_id"))
        try:
            db.make("api/posts")
        except duckdb.ConversionException as error:
            raise InputError(
                f"posts needs times in posted_at and lists in hashtags: {error}".splitlines()[0]
            ) from None
        add_rules(db)
        db.view("api/post_tags")
        return posterior_of(
            db.connection.table("posts").to_arrow_table(),
            db.fetch("windows/topic_posts", tags=list(topic_of), topics=list(topic_of.values())),
            db.fetch("api/follows"),
            settings,
        )


def _checked(rows: pa.Table, name: str, *columns: str) -> pa.Table:
    table = pa.table(rows)
    for column in columns:
        if column not in table.column_names:
            raise InputError(f"{name} has no column {column}. It needs {', '.join(columns)}.")
        if column != "hashtags" and table[column].null_count:
            raise InputError(f"{name} has rows with no {column}. Fill them in, or drop them.")
        if column.endswith("_id") and pa.types.is_floating(table[column].type):
            raise InputError(f"{name}.{column} is floating point, which rounds ids. Give text.")
    return table
