"""The experiments at small sizes, against the figures of Andres et al. (2025)."""

import numpy as np
import pyarrow as pa
import pytest

from tagspread.papers.andres2025.features import best_subsets
from tagspread.papers.andres2025.stars import mean_analytic_accuracy, star_trials
from tagspread.synchronous.adoptions import Adoptions
from tagspread.synchronous.population import CELLS, GRAPH_MODELS, GRID, draw_network

ANALYTIC = {  # by β, for each φ of the grid
    0.9: (0.551, 0.805, 0.897, 0.966, 0.966),
    0.7: (0.651, 0.837, 0.913, 0.972, 0.972),
    0.5: (0.750, 0.867, 0.927, 0.978, 0.979),
    0.3: (0.850, 0.900, 0.940, 0.983, 0.984),
    0.1: (0.950, 0.946, 0.958, 0.983, 0.989),
}


@pytest.mark.parametrize("beta", GRID)
def test_formula_gives_the_published_table(beta):
    row = [mean_analytic_accuracy(beta, phi) for phi in GRID]
    assert row == pytest.approx(ANALYTIC[beta], abs=0.002)


def test_simulated_stars_are_close_to_the_formula_in_every_cell():
    rows = star_trials(20_000, 0, np.random.default_rng(0))
    right = pa.Table.from_pylist([row for row in rows if row["found"] == row["mechanism"]])
    cells = right.group_by(["beta", "phi"]).aggregate([("share", "mean")]).to_pylist()
    assert {(cell["beta"], cell["phi"]): cell["share_mean"] for cell in cells} == pytest.approx(
        {cell: mean_analytic_accuracy(*cell) for cell in CELLS}, abs=0.03
    )


@pytest.mark.parametrize("model", GRAPH_MODELS)
def test_every_graph_model_is_connected_with_about_1000_nodes_of_mean_degree_4(model):
    network = draw_network(model, np.random.default_rng(0))
    assert 950 < len(network.largest_component()) == network.size <= 1000
    assert network.followee_counts.mean() == pytest.approx(4, abs=0.25)


def test_search_finds_the_features_that_decide_the_label():
    rng = np.random.default_rng(0)

    def planted():
        X = rng.integers(4, size=(900, 8)).astype(np.float32)
        y = np.where(X[:, 7] < 2, 0, np.where(X[:, 1] < 2, 1, 2)).astype(np.int8)
        return Adoptions(X, y, np.zeros(900), np.zeros(900))

    one, two = best_subsets(planted(), planted(), [1, 2], rng)
    assert one == {
        "size": 1,
        "features": ["since_last"],
        "accuracy": pytest.approx(2 / 3, abs=0.04),
    }
    assert two == {"size": 2, "features": ["infected_count", "since_last"], "accuracy": 1}
