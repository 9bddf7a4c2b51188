import random
from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest

from tagspread.errors import InputError
from tagspread.ranking import dag_responsibility, planning
from tagspread.ranking.rank import rank_dag, rank_traces
from tests.ranking import oracle

MEASURES = ("responsibility", "capability", "resp_cap", "dce", "ps", "pn")


def random_dag(rng, users, density):
    graph = nx.DiGraph(edge for edge in combinations(range(users), 2) if rng.random() < density)
    nx.add_path(graph, [0, rng.randrange(1, users - 1), users - 1])
    return graph


def ladder(rungs):
    """Two users on each rung, each joined to both of the next: 2 ** rungs paths."""
    layers = [["s"], *([f"a{n}", f"b{n}"] for n in range(rungs)), ["t"]]
    return nx.DiGraph((u, v) for n in range(rungs + 1) for u in layers[n] for v in layers[n + 1])


def name(row):
    return row.get("user_id") or (row["sender"], row["receiver"])


@pytest.mark.parametrize("nodes", [False, True])
def test_graph_ranks_as_the_list_of_its_paths_does(nodes):
    rng = random.Random(1)
    for _ in range(250):
        users = rng.randint(3, 10)
        graph = random_dag(rng, users, 0.45)
        paths = [list(map(str, path)) for path in nx.all_simple_paths(graph, 0, users - 1)]
        traces = (oracle.node_sets if nodes else oracle.edge_sets)(paths)
        options = {"nodes": nodes, "chance": rng.choice([0.2, 0.5, 0.9])}
        listed = rank_traces(paths, **options).to_pylist()
        expected = {name(row): row for row in listed}
        rows = rank_dag(graph, 0, users - 1, **options).to_pylist()
        assert {name(row) for row in rows} == set(expected)
        for row in rows:
            assert [row[m] for m in MEASURES] == pytest.approx(
                [expected[name(row)][m] for m in MEASURES]
            )
            assert row["responsibility_method"] == row["dce_method"] == "exact"
            if row["responsibility"]:
                assert oracle.is_contingency(
                    traces, name(row), set(map(name, row["contingency_set"]))
                )


def test_graph_with_more_paths_than_could_be_listed_is_ranked_exactly():
    rows = rank_dag(ladder(150), "s", "t", nodes=True).to_pylist()
    assert [row["dce"] for row in rows] == pytest.approx([0.5 * 0.75**149] * 300, rel=1e-9, abs=0)
    assert {(row["responsibility"], row["capability"]) for row in rows} == {(1 / 2, 1 / 150)}


def test_parallel_edges_keep_their_keys_and_chances():
    graph = nx.MultiDiGraph(
        [("s", "t", "x", {"chance": 0.9}), ("s", "t", "y", {}), ("t", "u", "z", {})]
    )
    ranking = rank_dag(graph, "s", "t")
    assert ranking["edge"].to_pylist() == ["x", "y"]
    assert ranking["dce"].to_pylist() == pytest.approx([0.5, 0.1])


@pytest.mark.parametrize("nodes", [False, True])
def test_sampled_dce_lies_within_its_stated_errors(nodes, monkeypatch):
    graph = ladder(6)
    options = {"nodes": nodes, "chance": 0.6, "effort": 0}
    exact = {name(row): row["dce"] for row in rank_dag(graph, "s", "t", **options).to_pylist()}
    monkeypatch.setattr(planning, "_MOST_FACTORS", 0)
    rows = rank_dag(graph, "s", "t", **options).to_pylist()
    scores = np.array([(row["dce"] - exact[name(row)]) / row["dce_error"] for row in rows])
    assert {row["dce_method"] for row in rows} == {"sampled"}
    assert 0.4 < np.sqrt(np.mean(scores**2)) < 1.6


def test_responsibility_beyond_the_budget_is_null_from_the_lowest_dce_up(monkeypatch):
    monkeypatch.setattr(dag_responsibility, "_WORK", 20)
    rows = rank_dag(nx.DiGraph(["st", "sa", "at"]), "s", "t").to_pylist()
    assert [row["responsibility"] for row in rows] == [1 / 2, None, None]
    assert rows[-1]["responsibility_method"] == "unknown"


@pytest.mark.parametrize("nodes", [False, True])
def test_traces_that_are_all_of_a_graphs_paths_get_its_exact_dce(nodes):
    layers = [["s"], *([f"{n}.{m}" for m in range(5)] for n in range(4)), ["t"]]
    graph = nx.DiGraph(edge for pair in pairwise(layers) for edge in product(*pair))
    paths = list(product(*layers))
    expected = {
        name(row): row["dce"]
        for row in rank_dag(graph, "s", "t", nodes=nodes, effort=0).to_pylist()
    }
    rows = rank_traces(paths, nodes=nodes, effort=0).to_pylist()
    assert {name(row): row["dce"] for row in rows} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.Graph(["st"]), "undirected"),
        (nx.DiGraph(["sa"]), "no user 't'"),
        (nx.DiGraph(["ts"]), "history is empty"),
        (nx.DiGraph(["sa", "ab", "ba", "bt"]), "lies on a cycle"),
        (nx.DiGraph([("s", "t", {"chance": 2})]), "Edge s -> t has the chance 2"),
    ],
)
def test_bad_graph_is_refused(graph, message):
    with pytest.raises(InputError, match=message):
        rank_dag(graph, "s", "t")
