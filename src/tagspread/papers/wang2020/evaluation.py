"""The paper's evaluation: how well each strategy finds the edges with the highest DCE."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pyarrow as pa

from tagspread.errors import InputError
from tagspread.papers.wang2020.tables import (
    ALPHA_SWEEP,
    CONTINGENCY_SIZES,
    EVALUATION_HISTORIES,
    RANKING_EVALUATION,
)
from tagspread.papers.wang2020.walks import paths_in_sample, walk_traces
from tagspread.ranking.effects import trace_effects
from tagspread.ranking.history import Floats, History
from tagspread.ranking.incidence import reduce
from tagspread.ranking.measures import Method, rank, resp_cap
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.records import Row

RANKS = (5, 10, 15, 20, 200)
SWEPT_RANKS = (5, 20, 200)
ALPHAS = tuple(tenths / 10 for tenths in range(11))

_STEPS = 18  # the paper's longest walk
_WALKS = (349, 213)  # the sizes of the paper's two walk histories
_SAMPLE_PATHS = 200  # the last walk overshoots this, towards the paper's 442
_STRATEGY_EFFORT, _GAINS_EFFORT = 0.25, 1.0  # a study's default, scored by a longer run

# The generated graph has two hubs, each with about as many friends as the paper's user 0.
_CIRCLES, _CIRCLE_SIZE, _EGO_SIZE = 40, 15, 300

_FACEBOOK_SIZE = (4_039, 88_234)
_FACEBOOK_PAIRS = (("0", "197"), ("158", "146"))
_STRATEGIES = ("capability", "nresp", "appresp", "nresp_cap", "appresp_cap", "random")
_PUBLISHED_AT_5 = {
    "paths 0 -> 197": (0.787, 0.927, 0.928, 0.955, 0.955, 0.111),
    "walks 0 -> 197": (0.835, 0.671, 0.687, 0.877, 0.887, 0.028),
    "walks 158 -> 146": (0.744, 0.744, 0.758, 0.890, 0.900, 0.017),
}
_PUBLISHED = {
    (history, strategy, 5): score
    for history, scores in _PUBLISHED_AT_5.items()
    for strategy, score in zip(_STRATEGIES, scores, strict=True)
} | {
    ("walks 0 -> 197", "appresp_cap", 10): 0.921,
    ("walks 0 -> 197", "appresp_cap", 15): 0.929,
    ("walks 158 -> 146", "appresp_cap", 10): 0.953,
    ("walks 158 -> 146", "appresp_cap", 15): 0.930,
}


@dataclass(frozen=True)
class Trial:
    """One regeneration of a history: of `walks`, or of all `paths` in a sample made of walks."""

    graph: "nx.Graph[str]"
    kind: str
    source: str
    target: str
    walks: int
    repeat: int
    rng: np.random.Generator

    @property
    def history(self) -> str:
        return f"{self.kind} {self.source} -> {self.target}"


def undirected_graph(edges: pa.Table, name: str) -> "nx.Graph[str]":
    """Make the graph of an edge list's two columns, without loops."""
    pairs = zip(*(column.to_pylist() for column in edges.columns), strict=True)
    graph: nx.Graph[str] = nx.Graph((pair for pair in pairs if pair[0] != pair[1]), name=name)
    if not graph:
        raise InputError(f"{name} has no edge between two users. Name another edge list.")
    return graph


def generated_graph(rng: np.random.Generator) -> "nx.Graph[str]":
    """Generate tight circles of friends around a few hubs, as in a set of ego networks."""
    circles = nx.relaxed_caveman_graph(_CIRCLES, _CIRCLE_SIZE, 0.1, seed=int(rng.integers(2**32)))
    graph: nx.Graph[str] = nx.Graph((str(a), str(b)) for a, b in circles.edges if a != b)
    graph.add_edges_from((f"hub{user // _EGO_SIZE}", str(user)) for user in circles)
    graph.name = "generated"
    return graph


def default_pairs(graph: "nx.Graph[str]") -> Sequence[tuple[str, str]]:
    """Choose the paper's pairs, or else a hub and a neighbour, and two neighbours of a hub."""

    def size(user: str) -> tuple[int, str]:
        return len(graph[user]), user

    if _is_facebook(graph):
        return _FACEBOOK_PAIRS
    hub = max(graph, key=size)
    around = sorted(graph[hub], key=size)
    middle = len(around) // 2
    return [(hub, around[middle]), *([(around[middle], around[middle // 2])] if middle else [])]


def plan_trials(
    graph: "nx.Graph[str]",
    pairs: Sequence[tuple[str, str]],
    walks: int | None,
    repeats: int,
    rng: np.random.Generator,
) -> list[Trial]:
    """Plan `repeats` walk histories for every pair, and as many path histories for the first."""
    pairs = list(dict.fromkeys(pairs)) or default_pairs(graph)
    for source, target in pairs:
        if source == target or source not in graph or target not in graph:
            raise InputError(
                f"ranking.evaluation.pairs has {source} and {target}. Name two users of the graph."
            )
    designs = [("paths", *pairs[0], _WALKS[0])]
    designs += [("walks", *pair, walks or _WALKS[index == 1]) for index, pair in enumerate(pairs)]
    return [
        Trial(graph, *design, repeat, stream)
        for design, streams in zip(designs, rng.spawn(len(designs)), strict=True)
        for repeat, stream in enumerate(streams.spawn(repeats), start=1)
    ]


def run_trial(trial: Trial) -> dict[Table, list[Row]]:
    """Score each strategy on one history, against an independent and longer run of DCE."""
    traces = _regenerate(trial)
    edges = History.from_paths(traces).edges(Method.chance)
    by_name = [("sender", "ascending"), ("receiver", "ascending")]  # the participants' own order
    ranking = rank(edges, Method(effort=_STRATEGY_EFFORT), trial.rng).sort_by(by_name)
    truth = trace_effects(reduce(edges), edges.chances, _GAINS_EFFORT, trial.rng)
    names = ("capability", "nresp", "appresp", "responsibility", "resp_cap", "dce")
    scores, gains = {name: ranking[name].to_numpy() for name in names}, truth.dce
    scores |= {
        "nresp_cap": resp_cap(scores["nresp"], scores["capability"], Method.alpha),
        "appresp_cap": resp_cap(scores["appresp"], scores["capability"], Method.alpha),
        "random": np.zeros(len(gains)),  # all tie, so every order counts alike
    }
    key = {"history": trial.history, "repeat": trial.repeat}
    published = _PUBLISHED if _is_facebook(trial.graph) else {}
    summary = {
        "graph": trial.graph.name,
        "edges": len(gains),
        "traces": len(traces),
        "dce_method": "exact" if truth.exact.all() else "sampled",
        "appresp_optimal": float(np.mean(scores["appresp"] == scores["responsibility"])),
    }
    rows = [
        key
        | {
            "strategy": name,
            "k": k,
            "ndcg": ndcg(values, gains, k),
            "published": published.get((trial.history, name, k)),
        }
        for name, values in scores.items()
        for k in RANKS
    ]
    return {
        EVALUATION_HISTORIES: [key | summary],
        RANKING_EVALUATION: rows,
        ALPHA_SWEEP: _sweep(key, scores, gains),
        CONTINGENCY_SIZES: _sizes(key, scores),
    }


def ndcg(scores: Floats, gains: Floats, k: int) -> float:
    """NDCG@k with the discount 1 / log₂(max(rank, 2)), averaged over the orders of tied scores."""
    _, groups, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    expected = np.repeat(np.bincount(groups, gains) / sizes, sizes)[:k]
    discounts = 1 / np.log2(np.maximum(np.arange(1, len(expected) + 1), 2))
    return float((expected * discounts).sum() / (np.sort(gains)[::-1][:k] * discounts).sum())


def _sweep(key: Row, scores: dict[str, Floats], gains: Floats) -> list[Row]:
    blends = {alpha: resp_cap(scores["appresp"], scores["capability"], alpha) for alpha in ALPHAS}
    return [
        key | {"alpha": alpha, "k": k, "ndcg": ndcg(blend, gains, k)}
        for alpha, blend in blends.items()
        for k in SWEPT_RANKS
    ]


def _sizes(key: Row, scores: dict[str, Floats]) -> list[Row]:
    return [
        key | {"strategy": name, "size": size, "edges": count}
        for name in ("nresp", "appresp", "responsibility")
        for size, count in Counter(round(1 / value) - 1 for value in scores[name] if value).items()
    ]


def _regenerate(trial: Trial) -> list[tuple[str, ...]]:
    walks = walk_traces(
        trial.graph, trial.source, trial.target, count=trial.walks, steps=_STEPS, rng=trial.rng
    )
    if not walks:
        raise InputError(
            f"No walk from {trial.source} reaches {trial.target} within {_STEPS} steps. "
            "Name closer users in ranking.evaluation.pairs."
        )
    return walks if trial.kind == "walks" else paths_in_sample(walks, _SAMPLE_PATHS)


def _is_facebook(graph: "nx.Graph[str]") -> bool:
    return (graph.number_of_nodes(), graph.number_of_edges()) == _FACEBOOK_SIZE
