import warnings

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from tagspread.errors import InputError
from tagspread.simulation.network import Network
from tagspread.synchronous.adoptions import OBSERVATIONS
from tagspread.synchronous.analytic import analytic_accuracy
from tagspread.synchronous.forest import fit_forest, predict_distinct
from tagspread.synchronous.likelihood import BayesOptimal, KnownParameters, UnknownParameters
from tagspread.synchronous.population import CELLS, GRID, SPONTANEOUS_RATE, Pool
from tagspread.terms import COMPLEX, SIMPLE, SPONTANEOUS


def seen(degree, leads, step=None):
    """One adoption at `step`, whose infected neighbours adopted so many steps earlier."""
    row = dict.fromkeys(OBSERVATIONS, 0) | {
        "degree": degree,
        "infected_count": len(leads),
        "stimuli_total": sum(leads),
        "since_last": min(leads, default=0),
        "infected_earlier": sum(lead > 1 for lead in leads),
        "steps_susceptible": step or max(leads, default=1),
    }
    return list(row.values())


def product_over_steps(degree, leads, step, beta, phi, r):
    """The paper's four scenarios, step by step."""
    scenarios = np.ones(4)
    for now in range(1, step + 1):
        n = sum(step - lead < now for lead in leads)
        resists, c = (1 - beta) ** n, float(n / degree >= phi)
        if now < step:
            scenarios *= (1 - r) * np.array([resists, resists, 1 - c, 1 - c])
        else:
            scenarios *= [(1 - r) * (1 - resists), r * resists, c, r * (1 - c)]
    return [scenarios[0], scenarios[2], max(scenarios[1], scenarios[3])]


@pytest.fixture(scope="module")
def pools():
    rng = np.random.default_rng(0)
    return Pool("erdos_renyi", 1.0, 1500, rng), Pool("erdos_renyi", 1.0, 1500, rng)


@given(
    leads=st.lists(st.integers(1, 8), max_size=6),
    healthy=st.integers(1, 4),
    idle=st.integers(0, 3),
    beta=st.sampled_from([0, *GRID, 1]),
    phi=st.sampled_from([0, *GRID, 1]),
    r=st.sampled_from([0, 0.005, 0.3]),
)
def test_known_parameter_likelihood_is_the_product_over_steps(leads, healthy, idle, beta, phi, r):
    degree, step = len(leads) + healthy, max(leads, default=1) + idle
    X = [seen(degree, leads, step)]
    closed_form = np.exp(KnownParameters(beta, phi, r).fit(X).log_likelihood(X)[0])
    expected = product_over_steps(degree, leads, step, beta, phi, r)
    assert closed_form * (1 - r) ** (step - 1) == pytest.approx(expected, rel=1e-9, abs=0)


def test_unknown_parameters_are_estimated_from_each_adoption():
    X = [seen(3, [], 10), seen(3, [4], 20), seen(3, [3, 1], 20)]
    classifier = UnknownParameters().fit(X)
    simple = 1 / 4 * (3 / 4) ** 3
    assert np.exp(classifier.log_likelihood(X)) == pytest.approx(
        np.array([[0, 0, 1 / 50], [simple, 0, 1 / 50], [simple, 1, 1 / 50]])
    )
    assert list(classifier.predict(X)) == [SPONTANEOUS, SIMPLE, COMPLEX]


def test_adoption_at_the_first_stimulus_is_a_tie_broken_at_random():
    X = [seen(3, [1])] * 2000
    classifier = UnknownParameters().fit(X)
    assert np.bincount(classifier.predict(X)) / 2000 == pytest.approx([0.5, 0.5], abs=0.04)
    assert list(classifier.predict_proba(X)[0]) == [0.5, 0.5, 0]


def test_ceiling_gives_the_true_probabilities_over_the_whole_grid(pools):
    runs, test = pools[0].adoptions, pools[1].all_cells(np.random.default_rng(0), 1500)
    ceiling = BayesOptimal(GRID, GRID, SPONTANEOUS_RATE).fit(runs.X, runs.y, runs.beta, runs.phi)
    chances = ceiling.predict_proba(test.X).ravel()
    happened, bins = np.eye(3)[test.y].ravel(), np.minimum(chances * 5, 4).astype(int)
    errors = np.bincount(bins, chances - happened) / np.bincount(bins)
    assert np.abs(errors).max() < 0.015


@pytest.mark.parametrize(("beta", "phi"), [(0.1, 0.1), (0.9, 0.1), (0.5, 0.9)])
def test_ceiling_of_a_cell_is_not_beaten_by_the_likelihood_or_a_forest(pools, beta, phi):
    rng, runs = np.random.default_rng(0), pools[0].adoptions
    train, test = (pool.cell(beta, phi, rng) for pool in pools)
    ceiling = BayesOptimal((beta,), (phi,), SPONTANEOUS_RATE).fit(
        runs.X, runs.y, runs.beta, runs.phi
    )
    rivals = (
        KnownParameters(beta, phi, SPONTANEOUS_RATE).fit(train.X).score(test.X, test.y),
        np.mean(fit_forest(train.features, train.y, rng).predict(test.features) == test.y),
    )
    assert ceiling.score(test.X, test.y) > max(rivals) - 0.003


def test_forest_on_distinct_rows_is_the_forest_on_all_rows(pools):
    rng = np.random.default_rng(0)
    train, test = (pool.all_cells(rng) for pool in pools)
    collapsed = fit_forest(train.features, train.y, rng)
    plain = RandomForestClassifier(random_state=0).fit(train.features, train.y)
    gaps = collapsed.predict_proba(test.features) - plain.predict_proba(test.features)
    assert np.abs(gaps).mean() < 0.01
    assert collapsed.trees[0].tree_.weighted_n_node_samples[0] == len(train)
    assert np.array_equal(predict_distinct(plain, test.features), plain.predict(test.features))


def test_forest_leaves_the_warning_filters_alone(pools, monkeypatch):
    monkeypatch.setattr(warnings, "resetwarnings", lambda: pytest.fail("threads would race here"))
    cell = pools[0].cell(0.9, 0.9, np.random.default_rng(0), 100)
    forest = fit_forest(cell.features, cell.y, np.random.default_rng(0))
    assert np.mean(predict_distinct(forest, cell.features) == cell.y) > 0.9


def test_every_cell_has_equal_classes_of_its_own_nodes(pools):
    for beta, phi in CELLS:
        cell = pools[0].cell(beta, phi, np.random.default_rng(0))
        assert list(np.bincount(cell.y)) == [1500] * 3
        assert set(cell.beta[cell.y == SIMPLE]) == {beta}
        assert set(cell.phi[cell.y == COMPLEX]) == {phi}


def test_graph_on_which_a_cell_cannot_fill_is_refused():
    complete = Network.from_networkx(nx.complete_graph(200))
    with pytest.raises(InputError, match="hardly ever acts"):
        Pool(complete, 0.8, 10, np.random.default_rng(0))


def test_classifiers_work_with_scikit_learns_tools(pools):
    cell = pools[0].cell(0.3, 0.7, np.random.default_rng(0))
    classifier = KnownParameters(0.3, 0.1, SPONTANEOUS_RATE)
    with pytest.raises(NotFittedError):
        classifier.predict(cell.X)
    wrong = cross_val_score(classifier, cell.X, cell.y).mean()
    right = cross_val_score(clone(classifier).set_params(phi=0.7), cell.X, cell.y).mean()
    assert wrong < 0.7 < 0.85 < right


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: KnownParameters(2, 0.5).fit([seen(1, [1])]), "beta is out of range"),
        (lambda: UnknownParameters(-1).fit([seen(1, [1])]), "spontaneous_rate is out of range"),
        (lambda: UnknownParameters().fit([[1, 2]]), "Give degree, infected_count"),
        (lambda: analytic_accuracy(3, 0.5, 1.5, 0.05), "phi is out of range"),
        (lambda: analytic_accuracy(0, 0.5, 0.5, 0.05), "positive degree"),
    ],
)
def test_parameter_out_of_range_is_refused(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
