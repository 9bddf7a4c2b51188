"""The forest of experiments 2 and 3."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier


def fit_forest(
    X: NDArray[np.float32], y: NDArray[np.int8], rng: np.random.Generator
) -> RandomForestClassifier:
    """100 trees with no depth limit."""
    # With max_samples a fraction, each tree draws as many rows as there were before collapsing.
    forest = RandomForestClassifier(100, max_samples=1.0, random_state=int(rng.integers(2**32)))
    return fit_distinct(forest, X, y)


def fit_distinct(model: BaseEstimator, X: NDArray[np.float32], y: NDArray[np.int8]) -> Any:
    """Fit on each distinct row once, weighted by its count. Most synchronous rows are repeats."""
    first, row_of = distinct_rows(np.column_stack([X, y]))
    return model.fit(X[first], y[first], sample_weight=np.bincount(row_of))


def predict_distinct(model: BaseEstimator, X: NDArray[np.float32]) -> NDArray[np.int8]:
    """The same as `model.predict(X)`, asking once about each distinct row."""
    first, row_of = distinct_rows(X)
    return np.asarray(model.predict(X[first]), np.int8)[row_of]


def distinct_rows(X: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each distinct row first occurs, and which of them each row is."""
    # Comparing rows as bytes is several times as fast as `np.unique(axis=0)`.
    as_bytes = np.ascontiguousarray(X).view(f"V{X.itemsize * X.shape[1]}").ravel()
    _, first, row_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    return first, row_of
