import pickle

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import sklearn.base
from sklearn.metrics import accuracy_score, recall_score

from tagspread.forest.files import load_forest, save_forest
from tagspread.forest.model import FEATURES, classify, feature_matrix, fit_forest, score
from tagspread.simulation.calibration import published_calibration
from tagspread.simulation.network import clustered_network
from tagspread.simulation.training import simulate_adoptions
from tagspread.terms import MECHANISMS


@pytest.fixture(scope="module")
def runs():
    rng = np.random.default_rng(0)
    network = clustered_network(1500, rng)
    return [simulate_adoptions(network, published_calibration(), n, rng) for n in (6000, 3000)]


@pytest.fixture(scope="module")
def forest(runs):
    return fit_forest(runs[0], np.random.default_rng(0))


def small_forest(rows, **options):
    return fit_forest(rows, np.random.default_rng(0), trees=5, **options)


def test_forest_reaches_the_papers_accuracy_on_held_out_runs(forest, runs):
    assert score(forest, runs[1])["accuracy"] >= 0.72


def test_scores_are_scikit_learns(forest, runs):
    true, found = runs[1]["mechanism"], classify(forest, runs[1])["mechanism"]
    true, found = true.to_pylist(), found.to_pylist()

    scores = score(forest, runs[1])

    assert scores["accuracy"] == accuracy_score(true, found)
    assert scores["chance_accuracy"] == max(map(true.count, MECHANISMS)) / len(true)
    recalls = recall_score(true, found, labels=MECHANISMS, average=None)
    assert [scores[f"recall_{name}"] for name in MECHANISMS] == recalls.tolist()


def test_probabilities_are_scikit_learns_and_certainty_is_the_share_of_votes(forest, runs):
    exposed = runs[1].filter(pc.field("stimuli_total") > 0)
    X = feature_matrix(exposed)

    labels = classify(forest, exposed)

    chances = np.column_stack([labels[f"p_{name}"] for name in MECHANISMS])
    assert chances == pytest.approx(forest.predict_proba(X))
    votes = np.array([tree.predict(X) for tree in forest.estimators_])
    assert labels["certainty"].to_numpy() == pytest.approx((votes == forest.predict(X)).mean(0))


def test_adoption_with_no_stimulus_is_spontaneous_even_if_training_showed_none(runs):
    forest = small_forest(runs[0].filter(pc.field("mechanism") != "spontaneous"))
    window = pa.table({name: [900 if name == "degree" else 0] for name in FEATURES})
    (label,) = classify(forest, window).to_pylist()
    assert (label["mechanism"], label["p_spontaneous"]) == ("spontaneous", 1)


def test_mechanism_absent_from_training_has_no_probability_and_no_recall(runs):
    rows = runs[0].filter(pc.field("mechanism") != "simple")
    forest = small_forest(rows)
    assert pc.max(classify(forest, runs[1])["p_simple"]).as_py() == 0
    assert score(forest, rows)["recall_simple"] is None
    assert score(forest, rows)["recall_complex"] > 0.9


def test_stored_forest_gives_the_same_labels(runs, tmp_path):
    forest = small_forest(runs[0], criterion="entropy")
    save_forest(forest, tmp_path / "forest")
    assert classify(load_forest(tmp_path / "forest"), runs[1]) == classify(forest, runs[1])


def test_forest_of_another_scikit_learn_is_not_trusted(runs, tmp_path, monkeypatch):
    save_forest(small_forest(runs[0], criterion="gini"), tmp_path / "forest")
    monkeypatch.setattr(sklearn.base, "__version__", "99.0")
    assert load_forest(tmp_path / "forest") is None


def test_pickle_is_never_loaded(forest, tmp_path):
    (tmp_path / "forest").write_bytes(pickle.dumps(forest.estimators_[0]))
    assert load_forest(tmp_path / "forest") is None
