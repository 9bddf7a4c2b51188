"""Labelled adoptions: simulated runs, seen through the same window SQL as real timelines."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagspread.errors import InputError
from tagspread.simulation.activity_driven import OUTSIDE_RATE, simulate
from tagspread.simulation.calibration import Calibration
from tagspread.simulation.cascade import NEVER, Cascade
from tagspread.simulation.network import Network
from tagspread.warehouse.database import Engine
from tagspread.windows.in_memory import windows_of

ROWS_PER_RUN = 1_500  # on a large graph, so that the rows come from several runs
# Runs share one query for their windows until they hold this many posts, which bounds memory.
_POSTS_PER_BATCH = 1_000_000


class _Observed(NamedTuple):
    """What a collector would hold of some of a run's adopters, and the truth about them."""

    posts: pa.Table
    topic_posts: pa.Table
    follows: pa.Table
    labels: pa.Table


def simulate_adoptions(
    network: Network,
    calibration: Calibration,
    rows: int,
    rng: np.random.Generator,
    *,
    complex_share: float = 0.5,
    outside_rate: float = OUTSIDE_RATE,
    q: float = 1.0,
    days: float = 7.0,
) -> pa.Table:
    """`rows` adoptions from as many runs as that takes, each run with newly drawn traits.

    The columns are `run, node, mechanism`, the eight features, `beta, phi, waiting_time` (the
    event time of the convincing post) and `waiting_days`. Call it twice for a held-out set.
    """
    if rows < 1:
        raise InputError(f"rows is {rows}. Ask for at least one adoption.")

    def cascades() -> Iterator[Cascade]:
        while True:
            traits = calibration.draw_traits(network.followee_counts, rng, complex_share)
            yield simulate(network, traits, rng, outside_rate=outside_rate, q=q)

    runs = _observed_runs(network, cascades(), rows, rng)
    return pa.concat_tables(_labelled_windows(batch, days) for batch in _batches(runs))


def _observed_runs(
    network: Network, cascades: Iterator[Cascade], rows: int, rng: np.random.Generator
) -> Iterator[_Observed]:
    run = 0
    while rows:
        observed = _observe(network, next(cascades), run, min(rows, ROWS_PER_RUN), rng)
        rows -= len(observed.labels)
        run += 1
        yield observed


def _observe(
    network: Network, cascade: Cascade, run: int, most: int, rng: np.random.Generator
) -> _Observed:
    """Take up to `most` adopters as egos, with just the posts that their windows can hold.

    Each run has its own range of user and post ids, so that runs can share a query.
    """
    chosen = rng.permutation(np.flatnonzero(network.followee_counts[cascade.adopters] > 0))[:most]
    egos = cascade.adopters[chosen]
    adoption_post = np.full(network.size, NEVER)
    adoption_post[egos] = cascade.adoption_post[egos]
    followed = adoption_post[network.followers] != NEVER
    follower, followee = network.followers[followed], network.followees[followed]
    last_needed = adoption_post.copy()
    np.maximum.at(last_needed, followee, adoption_post[follower])
    timelines = cascade.timelines
    needed = np.flatnonzero(np.arange(len(timelines)) <= last_needed[timelines.authors])

    def in_range(table: pa.Table) -> pa.Table:
        for place, name in enumerate(table.column_names):
            if name.endswith("_id"):
                shifted = pc.add(table[name], pa.scalar(run << 32, pa.int64()))
                table = table.set_column(place, name, shifted)
        return table

    posts = in_range(timelines.posts(needed))
    tagged = posts.filter(cascade.tagged[needed])
    labels = cascade.labels().take(chosen)
    return _Observed(
        posts=posts,
        topic_posts=tagged.append_column("topic", pa.repeat("simulated", len(tagged))),
        follows=in_range(pa.table({"follower_id": follower, "followee_id": followee})),
        labels=in_range(labels)
        .append_column("run", pa.repeat(run, len(labels)))
        .append_column("node", labels["user_id"]),
    )


def _batches(runs: Iterable[_Observed]) -> Iterator[list[_Observed]]:
    batch, posts = [], 0
    for run in runs:
        batch.append(run)
        posts += len(run.posts)
        if posts >= _POSTS_PER_BATCH:
            yield batch
            batch, posts = [], 0
    if batch:
        yield batch


def _labelled_windows(batch: list[_Observed], days: float) -> pa.Table:
    runs = _Observed(*map(pa.concat_tables, zip(*batch, strict=True)))
    stimuli, windows = windows_of(runs.posts, runs.topic_posts, runs.follows, days=days)
    with Engine().connect() as db:
        db.register("labels", runs.labels)
        db.register("simulated_stimuli", stimuli)
        db.register("simulated_windows", windows)
        return db.fetch("simulation/labelled_windows")
