"""`tagspread reproduce` at small sizes, from the command to the tables and the page."""

import json
import re

import pytest
import vl_convert
from typer.testing import CliRunner

from tagspread import open_study
from tagspread.cli import application

SMALL = """
[replication]
repeats = 1
star_egos = 1000
training_rows = 1200
activity_users = 1000
activity_rows = 3000

[ranking.evaluation]
traces = 4
"""


@pytest.fixture(scope="module")
def reproduced(tmp_path_factory):
    root = tmp_path_factory.mktemp("study")
    (root / "study.toml").write_text(SMALL)
    result = CliRunner().invoke(application(), ["reproduce", str(root)], catch_exceptions=False)
    return open_study(root), result.stdout


@pytest.fixture(scope="module")
def study(reproduced):
    return reproduced[0]


@pytest.fixture(scope="module")
def means(study):
    query = "select experiment, network, method, avg(accuracy) from replication group by all"
    rows = (tuple(row.values()) for row in study.sql(query).to_pylist())
    return {row[:3]: row[3] for row in rows}


def test_mean_accuracy_by_experiment_network_and_method_is_the_headline_figure(study, means):
    cells = study.sql(
        "select count(*) as cells, count(distinct (stop_share, cut)) as variants"
        " from replication group by experiment, network, method"
    )
    assert cells.to_pylist() == [{"cells": 25, "variants": 1}] * len(means)
    assert means[1, "star", "likelihood"] == pytest.approx(0.90, abs=0.02)
    assert means[2, "erdos_renyi", "likelihood"] == pytest.approx(0.87, abs=0.03)
    assert means[3, "erdos_renyi", "likelihood"] == pytest.approx(0.69, abs=0.03)
    assert means[4, "clustered", "forest"] >= 0.72


def test_forest_beats_the_likelihood_only_when_parameters_are_unknown(means):
    known, unknown = (
        {
            method: means[number, "erdos_renyi", method]
            for method in ("likelihood", "forest", "bayes_optimal")
        }
        for number in (2, 3)
    )
    assert known["forest"] < known["likelihood"] < known["bayes_optimal"]
    assert unknown["likelihood"] < unknown["forest"] < unknown["bayes_optimal"]


def test_both_stopping_rules_are_reported(study):
    rows = study.sql(
        "select stop_share, accuracy from replication_summary"
        " where experiment = 2 and method = 'likelihood' order by stop_share"
    ).to_pydict()
    assert rows["stop_share"] == [0.9, 1]
    assert rows["accuracy"][0] < rows["accuracy"][1]


def test_higher_cuts_blur_simple_and_complex_and_bring_out_spontaneous(study):
    cuts = study.sql("from replication_summary where experiment = 4 order by cut").to_pydict()
    assert cuts["cut"] == [40, 60, 80, 100]
    assert cuts["accuracy"] == sorted(cuts["accuracy"], reverse=True)
    assert cuts["accuracy"][0] > 0.8 > 0.6 > cuts["accuracy"][-1]
    assert cuts["recall_spontaneous"][0] < cuts["recall_spontaneous"][-1]


def test_confusion_matrices_add_up_to_the_accuracy(study):
    counted = study.sql(
        "select sum(adoptions) filter (found = mechanism) / sum(adoptions) as accuracy"
        " from replication_confusions where experiment in (2, 3) and stop_share = 1"
        " group by experiment, method, beta, phi order by experiment, method, beta, phi"
    )
    stated = study.sql(
        "from replication where experiment in (2, 3) order by experiment, method, beta, phi"
    )
    assert counted["accuracy"].to_pylist() == pytest.approx(stated["accuracy"].to_pylist())


def test_command_prints_published_beside_measured(reproduced, means):
    measured = round(means[2, "erdos_renyi", "likelihood"], 3)
    assert re.search(rf"2 +erdos_renyi +likelihood +0.87 +{measured} ", reproduced[1])


def test_every_chart_on_the_page_draws_marks(study):
    page = (study.path / "replication.html").read_text(encoding="utf-8")
    charts = re.findall(r'<script type="application/json">(.*?)</script>', page)
    assert len(charts) == 11
    for chart in map(json.loads, charts):
        assert re.search(r"role-mark[^>]*><path", vl_convert.vegalite_to_svg(chart))
