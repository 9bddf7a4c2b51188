"""The ranking paper's evaluation, on histories regenerated from any graph."""

import networkx as nx

from tagspread.assets.steps import Build, step
from tagspread.ingest.edge_lists import read_edges
from tagspread.papers.wang2020.evaluation import (
    generated_graph,
    plan_trials,
    run_trial,
    undirected_graph,
)
from tagspread.papers.wang2020.graph_file import graph_version
from tagspread.papers.wang2020.tables import (
    ALPHA_SWEEP,
    CONTINGENCY_SIZES,
    EVALUATION_HISTORIES,
    RANKING_EVALUATION,
)
from tagspread.warehouse.named_files import named_file
from tagspread.warehouse.rows import as_arrow


def _graph(build: Build) -> "nx.Graph[str]":
    if name := build.settings.ranking.evaluation.graph:
        return undirected_graph(read_edges(named_file(build.root, name)), name)
    build.note(
        "The ranking evaluation ran on a generated graph. To compare with the paper,"
        " set ranking.evaluation.graph to SNAP's ego-Facebook edge list."
    )
    return generated_graph(build.rng("evaluation graph"))


@step(
    makes=[EVALUATION_HISTORIES, RANKING_EVALUATION, ALPHA_SWEEP, CONTINGENCY_SIZES],
    settings=["ranking", "seed"],
    uses=["ranking", "ingest", "collect"],
    watches=graph_version,
    daily=False,
)
def evaluate_rankings(build: Build) -> None:
    """How well each strategy of Wang et al. (2020) finds the edges with the highest DCE."""
    settings = build.settings.ranking.evaluation
    repeats = settings.repeats or (5 if settings.graph else 1)
    trials = plan_trials(
        _graph(build), settings.pairs, settings.traces, repeats, build.rng("evaluation")
    )
    outcomes = build.map(run_trial, trials, "histories")
    for table in (EVALUATION_HISTORIES, RANKING_EVALUATION, ALPHA_SWEEP, CONTINGENCY_SIZES):
        build.write(table, as_arrow(table, [row for outcome in outcomes for row in outcome[table]]))
