"""Rank a history of your own, from its traces or from a NetworkX graph."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from tagspread.ranking.effects import graph_effects
from tagspread.ranking.history import History
from tagspread.ranking.measures import Method, rank, ranking_table

if TYPE_CHECKING:
    import networkx as nx


def rank_traces(
    traces: pa.Table | Iterable[Sequence[object]],
    *,
    nodes: bool = False,
    many_sources: bool = False,
    alpha: float = Method.alpha,
    chance: float = Method.chance,
    effort: float = Method.effort,
    seed: int = 0,
) -> pa.Table:
    """Rank the edges of a history, or with `nodes` its inner users, the highest DCE first.

    `traces` is a list of paths, each a list of users from the source to the target. It may also
    be an Arrow table or a data frame with the columns `trace_id`, `sender` and `receiver` and rows
    in trace order, where an optional `edge` tells parallel edges apart and an optional `chance`
    gives an edge its own chance of being up.

    `many_sources` lets traces start at different users. `alpha` is the weight of responsibility
    in resp-cap, and `chance` that of a participant being up. `effort` multiplies the work spent
    on proofs and samples; at 0, responsibility is Appresp's. `seed` matters to sampled values only.
    """
    method = Method(alpha, chance, effort)
    if hasattr(traces, "__arrow_c_stream__"):
        history = History.from_table(pa.table(traces), many_sources)
    else:
        history = History.from_paths(traces, many_sources)
    participants = history.nodes(chance) if nodes else history.edges(chance)
    return rank(participants, method, np.random.default_rng(seed))


def rank_dag(
    graph: "nx.DiGraph[Any]",
    source: Hashable,
    target: Hashable,
    *,
    nodes: bool = False,
    alpha: float = Method.alpha,
    chance: float = Method.chance,
    effort: float = Method.effort,
    seed: int = 0,
) -> pa.Table:
    """Rank the history made of all paths from `source` to `target`, however many those are.

    An edge or node with the attribute `chance` is up with that chance. The other arguments are
    those of `rank_traces`.
    """
    # NetworkX is slow to import, and traces do without it.
    from tagspread.ranking.dag import Dag
    from tagspread.ranking.dag_responsibility import dag_responsibilities

    method = Method(alpha, chance, effort)
    dag = (Dag.of_nodes if nodes else Dag.of_edges)(graph, source, target, method.chance)
    effects = graph_effects(dag.circuit, dag.chances, effort, np.random.default_rng(seed))
    found = dag_responsibilities(dag, effects.dce, effort)
    return ranking_table(dag.names, found, dag.capabilities(), effects, alpha)
