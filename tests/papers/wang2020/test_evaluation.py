from itertools import pairwise, permutations

import networkx as nx
import numpy as np
import pytest

from tagspread.errors import InputError
from tagspread.ingest.edge_lists import read_edges
from tagspread.papers.wang2020.evaluation import (
    generated_graph,
    ndcg,
    plan_trials,
    run_trial,
    undirected_graph,
)
from tagspread.papers.wang2020.tables import RANKING_EVALUATION
from tagspread.papers.wang2020.walks import walk_traces


def test_ndcg_is_the_mean_over_orders_of_tied_edges():
    scores, gains = np.array([2.0, 1, 1, 1, 0]), np.array([0.1, 0.5, 0.2, 0.0, 0.4])
    discounts = np.array([1, 1, 1 / np.log2(3)])
    orders = [[0, *tied][:3] for tied in permutations([1, 2, 3])]
    expected = np.mean([gains[order] @ discounts for order in orders]) / (
        [0.5, 0.4, 0.2] @ discounts
    )
    assert ndcg(scores, gains, 3) == pytest.approx(expected)
    assert ndcg(gains, gains, 200) == pytest.approx(1)


def test_walk_traces_are_distinct_simple_paths_within_the_step_limit():
    rng = np.random.default_rng(0)
    graph = generated_graph(rng)
    paths = walk_traces(graph, "hub0", "7", count=40, steps=6, rng=rng)
    assert len(set(paths)) == 40
    for path in paths:
        assert (path[0], path[-1]) == ("hub0", "7")
        assert len(set(path)) == len(path) <= 7
        assert all(graph.has_edge(*edge) for edge in pairwise(path))


def test_pair_that_no_walk_joins_is_refused():
    graph, rng = nx.Graph(["ab", "cd"]), np.random.default_rng(0)
    with pytest.raises(InputError, match="Name two users"):
        plan_trials(graph, [("a", "z")], None, 1, rng)
    with pytest.raises(InputError, match="No walk from a reaches d"):
        run_trial(plan_trials(graph, [("a", "d")], None, 1, rng)[0])


def test_appresp_cap_scores_as_published_on_facebook_walks_and_dce_beats_it(reference_data):
    graph = undirected_graph(read_edges(reference_data / "graphs/ego_facebook.txt.gz"), "facebook")
    trials = [
        t for t in plan_trials(graph, [], None, 1, np.random.default_rng(0)) if t.kind == "walks"
    ]
    rows = [
        row for trial in trials for row in run_trial(trial)[RANKING_EVALUATION] if row["k"] == 5
    ]
    gaps = [row["ndcg"] - row["published"] for row in rows if row["strategy"] == "appresp_cap"]
    assert abs(np.mean(gaps)) < 0.05
    assert min(row["ndcg"] for row in rows if row["strategy"] == "dce") >= 0.99
