"""Choosing a topic's targets, and ranking the history of each."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from tagspread.ranking.cascade import TopicCascade
from tagspread.ranking.history import History
from tagspread.ranking.measures import Method, rank
from tagspread.ranking.tables import HISTORIES, TRACES
from tagspread.settings.ranking import RankingSettings
from tagspread.warehouse.database import Engine
from tagspread.warehouse.rows import as_arrow


def trace_topic(
    engine: Engine, settings: RankingSettings, named: dict[str, set[str]], topic: str
) -> tuple[pa.Table, pa.Table]:
    """Return the topic's rows of `histories` and of `traces`. An origin has no history."""
    with engine.connect() as db:
        cascade = TopicCascade.read(db, topic, settings.parents)
    ancestors = cascade.ancestor_counts()
    targets = {
        position for position, user in enumerate(cascade.users) if user in named.get(topic, ())
    }
    targets.update(np.argsort(-ancestors, kind="stable")[: settings.targets_per_topic].tolist())
    histories, traces = [], []
    for target in sorted(target for target in targets if ancestors[target]):
        paths = cascade.paths_to(target, settings.paths)
        key = {"topic": topic, "target_id": cascade.users[target]}
        histories.append(
            key
            | {
                "ancestors": int(ancestors[target]),
                "paths": paths.total,
                "paths_kept": len(paths.kept),
                "likelihood_kept": paths.likelihood,
            }
        )
        traces += [
            key | {"trace_id": number, "step": step, "sender": sender, "receiver": receiver}
            for number, path in enumerate(paths.kept, start=1)
            for step, (sender, receiver) in enumerate(
                pairwise(cascade.users[user] for user in path), start=1
            )
        ]
    return as_arrow(HISTORIES, histories), as_arrow(TRACES, traces)


@dataclass(frozen=True)
class Target:
    """A history's rows of `traces`, and the random numbers for ranking it."""

    topic: str
    target_id: str
    traces: pa.Table
    rng: np.random.Generator


def rank_target(method: Method, target: Target) -> tuple[pa.Table, pa.Table]:
    """Return the history's rows of `edge_rankings` and of `node_rankings`."""
    history = History.from_table(target.traces, many_sources=True)
    edges, nodes = (
        rank(participants, method, target.rng)
        for participants in (history.edges(method.chance), history.nodes(method.chance))
    )
    return _keyed(edges, target), _keyed(nodes, target)


def _keyed(ranking: pa.Table, target: Target) -> pa.Table:
    for name, value in (("target_id", target.target_id), ("topic", target.topic)):
        ranking = ranking.add_column(0, name, pa.repeat(value, len(ranking)))
    return ranking
