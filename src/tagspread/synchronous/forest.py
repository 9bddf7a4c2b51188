"""The forest of experiments 2 and 3."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.tree import DecisionTreeClassifier

from tagspread.forest.model import TREES


@dataclass(frozen=True)
class Forest:
    """The model of `RandomForestClassifier`, safe to fit and apply on several threads at once.

    scikit-learn's own resets the process's warning filters for every tree. Threads that do so
    together can wipe them, and each later tree then prints a warning.
    """

    trees: list[DecisionTreeClassifier]

    def predict_proba(self, X: NDArray[np.float32]) -> NDArray[np.float64]:
        total = sum(tree.predict_proba(X, check_input=False) for tree in self.trees)
        return np.asarray(total / len(self.trees))

    def predict(self, X: NDArray[np.float32]) -> NDArray[np.int8]:
        return np.asarray(self.trees[0].classes_[self.predict_proba(X).argmax(axis=1)])


def fit_forest(X: NDArray[np.float32], y: NDArray[np.int8], rng: np.random.Generator) -> Forest:
    """Trees with no depth limit. A bootstrap sample is drawn as a count of each distinct row."""
    first, row_of = distinct_rows(np.column_stack([X, y]))
    samples = rng.multinomial(len(y), np.bincount(row_of) / len(y), size=TREES)
    X, y, state = X[first], y[first], np.random.RandomState(rng.integers(2**32))
    trees = (DecisionTreeClassifier(max_features="sqrt", random_state=state) for _ in samples)
    return Forest(
        [
            tree.fit(X, y, counts, check_input=False)
            for tree, counts in zip(trees, samples, strict=True)
        ]
    )


def fit_distinct(model: BaseEstimator, X: NDArray[np.float32], y: NDArray[np.int8]) -> Any:
    """Fit on each distinct row once, weighted by its count. Most synchronous rows are repeats."""
    first, row_of = distinct_rows(np.column_stack([X, y]))
    return model.fit(X[first], y[first], sample_weight=np.bincount(row_of))


def predict_distinct(model: BaseEstimator | Forest, X: NDArray[np.float32]) -> NDArray[np.int8]:
    """The model's predictions, for which it is asked only once about each distinct row."""
    first, row_of = distinct_rows(X)
    return np.asarray(model.predict(X[first]), np.int8)[row_of]


def distinct_rows(X: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each distinct row first occurs, and which of them each row is."""
    # Comparing rows as bytes is several times as fast as `np.unique(axis=0)`.
    as_bytes = np.ascontiguousarray(X).view(f"V{X.itemsize * X.shape[1]}").ravel()
    _, first, row_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    return first, row_of
