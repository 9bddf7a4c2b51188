"""Exact DCE against relibmss, every measure at the paper's scale, and influence against truth.

    python -m benchmarks.ranking [EDGE_LIST] [--tiny]

Walks run on the edge list (the paper's is SNAP's ego-Facebook), or on a generated graph.
Times are processor seconds, after one call that compiles the kernels.
"""

import argparse
import multiprocessing
import random
import resource
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import relibmss

from tagspread.papers.wang2020.evaluation import default_pairs, generated_graph
from tagspread.papers.wang2020.walks import walk_traces
from tagspread.ranking.dag import Dag
from tagspread.ranking.effects import Effects, graph_effects, trace_effects
from tagspread.ranking.history import History
from tagspread.ranking.incidence import reduce
from tagspread.ranking.rank import rank_traces
from tagspread.ranking.responsibility import responsibilities
from tests.ranking import oracle
from tests.ranking.planted import compared, planted_study

PEER_SECONDS = 20  # the peer is stopped at either limit
PEER_BYTES = 6 << 30
REPEATS = 5  # of quick work, of which the best counts, since garbage collection can slow any one

Paths = list[tuple[str, ...]]
ByEdge = dict[tuple[str, str], tuple[float, float]]  # DCE and its standard error


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def fastest(work: Callable[[], Any]) -> tuple[float, Any]:
    """Return the least time of a few runs, or of one if it is slow, and the result."""
    runs, deadline = [], time.process_time() + 1
    while not runs or (len(runs) < REPEATS and time.process_time() < deadline):
        runs.append(timed(work))
    return min(runs, key=lambda run: run[0])


def random_dag(edges: int, reach: int) -> "nx.DiGraph[int]":
    """Each user has three parents among the last `reach`, and leads to the last user."""
    rng = random.Random(0)
    graph: nx.DiGraph[int] = nx.DiGraph([(0, 1)])
    kept = graph
    while kept.number_of_edges() < edges:
        user = len(graph)
        parents = rng.sample(range(max(0, user - reach), user), min(3, user))
        graph.add_edges_from((parent, user) for parent in parents)
        kept = graph.subgraph(nx.ancestors(graph, user) | {user})
    return nx.DiGraph(kept)


def by_edge(names: Any, effects: Effects) -> ByEdge:
    edges = zip(names["sender"].to_pylist(), names["receiver"].to_pylist(), strict=True)
    return dict(zip(edges, zip(effects.dce, effects.errors, strict=True), strict=True))


def ours_on_dag(graph: "nx.DiGraph[int]") -> ByEdge:
    dag = Dag.of_edges(graph, 0, max(graph), 0.5)
    return by_edge(dag.names, graph_effects(dag.circuit, dag.chances, 1, np.random.default_rng(0)))


def dce_of(paths: Paths, effort: float = 1, seed: int = 0) -> tuple[Any, Effects]:
    edges = History.from_paths(paths).edges(0.5)
    rng = np.random.default_rng(seed)
    return edges.names, trace_effects(reduce(edges), edges.chances, effort, rng)


def ours_on_traces(paths: Paths) -> ByEdge:
    return by_edge(*dce_of(paths))


def peer_diagram(edges: list[tuple[Any, Any]], backwards: bool) -> tuple[Any, dict[Any, Any]]:
    diagram = relibmss.BDD()
    return diagram, {
        edge: diagram.defvar("{} {}".format(*edge)) for edge in edges[:: -1 if backwards else 1]
    }


def peer_gradient(top: Any, variables: dict[Any, Any]) -> ByEdge:
    found = top.bmeas({"{} {}".format(*edge): 0.5 for edge in variables})
    return {tuple(name.split()): (value, 0) for name, value in found.items()}


def peer_on_dag(graph: "nx.DiGraph[int]", backwards: bool) -> ByEdge:
    diagram, up = peer_diagram(sorted(graph.edges, key=lambda edge: edge[::-1]), backwards)
    reached = {0: diagram.const(True)}
    for user in sorted(graph)[1:]:
        reached[user] = diagram.Or(
            [reached[parent] & up[parent, user] for parent in graph.pred[user]]
        )
    return peer_gradient(reached[max(graph)], up)


def peer_on_traces(paths: Paths, backwards: bool) -> ByEdge:
    # Traces that end alike share edges, and keeping them together keeps the diagram small.
    traces = [list(pairwise(path)) for path in sorted(paths, key=lambda path: path[::-1])]
    diagram, up = peer_diagram(
        list(dict.fromkeys(edge for trace in traces for edge in trace[::-1])), backwards
    )
    return peer_gradient(
        diagram.Or([diagram.And([up[edge] for edge in trace]) for trace in traces]), up
    )


def report_within_limits(work: Callable[[], ByEdge], pipe: Any) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (PEER_SECONDS, PEER_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (PEER_BYTES, PEER_BYTES))
    pipe.send(fastest(work))


def run_peer(work: Callable[[], ByEdge]) -> tuple[float, ByEdge | None]:
    """Run the peer in a process of its own. If a limit stops it, the time is a lower bound."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    child = multiprocessing.get_context("fork").Process(
        target=report_within_limits, args=(work, sender)
    )
    child.start()
    sender.close()
    try:
        result: tuple[float, ByEdge | None] = receiver.recv()
        child.join()
    except EOFError:
        child.join()
        result = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before, None
    return result


def compare(
    name: str, history: Any, ours: Callable[..., ByEdge], peer: Callable[..., ByEdge]
) -> None:
    ours(history)
    seconds, values = fastest(partial(ours, history))
    runs = [run_peer(partial(peer, history, backwards)) for backwards in (False, True)]
    peer_seconds, peer_values = min(runs, key=lambda run: (run[1] is None, run[0]))
    over, agreement = "over ", "it did not finish"
    if peer_values is not None:
        gaps = [
            (abs(peer_values.get(edge, (0, 0))[0] - dce), error)
            for edge, (dce, error) in values.items()
        ]
        if any(gap > 1e-9 + 6 * error for gap, error in gaps):
            raise SystemExit(f"{name}: DCE differs from relibmss's by up to {max(gaps)[0]:.0e}.")
        over, agreement = "", f"largest difference {max(gaps)[0]:.0e}"
    method = "sampled" if any(error for _, error in values.values()) else "exact"
    print(
        f"{name}, {len(values)} edges: {method} in {seconds:.4f} s; relibmss {over}"
        f"{peer_seconds:.3f} s; {over}{peer_seconds / seconds:.1f} times as fast; {agreement}"
    )


def disjoint_paths(counts: tuple[int, ...]) -> None:
    """Time every measure on paths that share no edge, where the work should grow as they do."""
    for count in counts:
        paths = [("source", str(user), "target") for user in range(count)]
        seconds, _ = fastest(partial(rank_traces, paths))
        print(f"{count:,} disjoint paths, every measure: {seconds:.2f} s")


def plain_appresp(paths: Paths) -> list[float]:
    traces = oracle.edge_sets(paths)
    minimal = oracle.minimal(traces)
    sets = [oracle.greedy_set(minimal, edge) for edge in sorted(set().union(*traces))]
    return [0 if found is None else 1 / (1 + len(found)) for found in sets]


def at_paper_scale(paths: Paths) -> None:
    def responsibility(effort: float) -> Any:
        return responsibilities(reduce(History.from_paths(paths).edges(0.5)), effort)

    dce_of(paths, effort=0)
    seconds, (_, found) = timed(partial(dce_of, paths))
    _, longer = dce_of(paths, effort=10, seed=1)
    misses = found.dce - longer.dce
    print(f"{len(paths)} walks, {len(misses)} edges")
    if found.exact.all():
        print(f"  exact DCE: {seconds:.2f} s")
    else:
        covered = np.abs(misses) <= 1.96 * np.hypot(found.errors, longer.errors)
        print(
            f"  sampled DCE: {seconds:.2f} s; against a longer run, median error"
            f" {np.median(np.abs(misses) / longer.dce):.2%} and"
            f" {covered.mean():.0%} within 1.96 standard errors"
        )
    responsibility(1)
    seconds, (best, appresp, _) = timed(partial(responsibility, 1))
    print(
        f"  responsibility: {seconds:.2f} s; {best.exact.mean():.0%} proved;"
        f" Appresp misses {np.mean(appresp < best.values):.0%}"
    )
    seconds, _ = timed(partial(responsibility, 0))
    plain_seconds, plain = timed(partial(plain_appresp, paths))
    assert plain == appresp.tolist()
    print(
        f"  Appresp and Nresp: {seconds:.3f} s; Appresp in plain Python {plain_seconds:.1f} s;"
        f" {plain_seconds / seconds:.0f} times as fast"
    )


def influence_in_planted_worlds(users: int, worlds: int) -> None:
    scores = []
    for seed in range(worlds):
        with tempfile.TemporaryDirectory() as folder:
            study, truth = planted_study(Path(folder), users=users, seed=seed)
            scores.append([compared(study, topic, counts) for topic, counts in truth.items()])
    print("Against true descendants: adoptions_lost, followers, adoption order")
    for topic, (rho, top) in zip(truth, np.mean(scores, axis=0).round(2), strict=True):
        print(f"  {topic} contagion: Spearman's ρ {rho}; NDCG@20 {top}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edge_list", nargs="?", type=Path)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    arguments = parser.parse_args()
    tiny, rng = arguments.tiny, np.random.default_rng(0)
    graph = nx.read_edgelist(arguments.edge_list) if arguments.edge_list else generated_graph(rng)
    first, second = default_pairs(graph)

    def walks(pair: tuple[str, str], count: int) -> Paths:
        return walk_traces(graph, *pair, count=count, steps=18, rng=rng)

    for name, edges, reach in (("parents among the last 8", 1000, 8), ("any parents", 100, 1000)):
        compare(f"DAG, {name}", random_dag(30 if tiny else edges, reach), ours_on_dag, peer_on_dag)
    for count in (10,) if tiny else (50, 100):
        compare(f"{count} walks", walks(first, count), ours_on_traces, peer_on_traces)
    for pair, count in ((first, 20),) if tiny else ((first, 349), (second, 213)):
        at_paper_scale(walks(pair, count))
    disjoint_paths((20,) if tiny else (2_000, 20_000))
    influence_in_planted_worlds(users=150 if tiny else 1000, worlds=1 if tiny else 3)


if __name__ == "__main__":
    main()
