"""Which features tell the mechanisms apart, and how each is distributed."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from tagspread.forest.model import FEATURES
from tagspread.papers.andres2025.networks import Repeat
from tagspread.synchronous.adoptions import Adoptions
from tagspread.synchronous.forest import distinct_rows, fit_forest, predict_distinct
from tagspread.synchronous.population import CELLS
from tagspread.terms import MECHANISMS
from tagspread.warehouse.records import Row

_PERCENTILES = np.arange(1, 100, 2)
_LEAST_LEAF_SHARE = 0.005  # an unpruned tree would favour the features with few values


def network_features(repeat: Repeat, sizes: Sequence[int]) -> tuple[list[Row], list[Row]]:
    """Experiment 2's best subsets in every cell, and its features' percentiles."""
    rng = repeat.rng
    training, testing = repeat.pools()
    subsets = [
        {"experiment": 2, "beta": beta, "phi": phi} | best
        for beta, phi in CELLS
        for best in best_subsets(
            training.cell(beta, phi, rng), testing.cell(beta, phi, rng), sizes, rng
        )
    ]
    return subsets, feature_percentiles(2, training.all_cells(rng))


def best_subsets(
    train: Adoptions, test: Adoptions, sizes: Sequence[int], rng: np.random.Generator
) -> list[Row]:
    """The best features of each number, and the accuracy on `test` of a forest that has only them.

    One tree per subset, fitted to half of `train` and tried on the rest, picks the best.
    """
    X, y, fitted = train.features, train.y, rng.random(len(train)) < 0.5
    first, row_of = distinct_rows(np.column_stack([X, y]))
    fitted_counts, tried_counts = np.bincount(row_of, fitted), np.bincount(row_of, ~fitted)
    tree = DecisionTreeClassifier(min_weight_fraction_leaf=_LEAST_LEAF_SHARE, random_state=0)

    def merit(columns: list[int]) -> tuple[float, float]:
        distinct = X[first][:, columns]
        right = tree.fit(distinct, y[first], fitted_counts).predict(distinct) == y[first]
        return tried_counts[right].sum(), rng.random()  # ties would favour the first features

    rows = []
    for size in sizes:
        best = max(map(list, combinations(range(len(FEATURES)), size)), key=merit)
        found = predict_distinct(fit_forest(X[:, best], y, rng), test.features[:, best])
        recalls = [np.mean(found[test.y == label] == label) for label in np.unique(test.y)]
        features = [FEATURES[column] for column in best]
        rows.append({"size": size, "features": features, "accuracy": float(np.mean(recalls))})
    return rows


def feature_percentiles(experiment: int, adoptions: Adoptions) -> list[Row]:
    """Every other percentile of each feature, by mechanism."""
    return [
        {
            "experiment": experiment,
            "feature": feature,
            "mechanism": MECHANISMS[label],
            "percentile": int(percentile),
            "value": float(value),
        }
        for label in np.unique(adoptions.y)
        for feature, values in zip(
            FEATURES, adoptions.features[adoptions.y == label].T, strict=True
        )
        for percentile, value in zip(
            _PERCENTILES, np.percentile(values, _PERCENTILES, method="inverted_cdf"), strict=True
        )
    ]
