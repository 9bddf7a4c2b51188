"""Fit, apply and score the forest of Andres et al. (2025). Rows come and go as Arrow tables."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from tagspread.errors import InputError
from tagspread.terms import MECHANISMS, SPONTANEOUS
from tagspread.windows.tables import FEATURES as FEATURE_COLUMNS

FEATURES = tuple(column.name for column in FEATURE_COLUMNS)
# The number of trees in the paper.
TREES = 100

_CRITERIA = ("gini", "entropy")
# Few trees suffice to tell which criterion does better.
_SEARCH_TREES = 15


def feature_matrix(windows: pa.Table, features: Sequence[str] = FEATURES) -> NDArray[np.float32]:
    """Shape (windows, features), in the precision that the trees use."""
    return np.column_stack([windows[name].to_numpy() for name in features]).astype(np.float32)


def label_codes(rows: pa.Table) -> NDArray[np.intp]:
    """Each row's `mechanism`, as a position in `MECHANISMS`."""
    return np.asarray(pc.index_in(rows["mechanism"], pa.array(MECHANISMS)), np.intp)


def fit_forest(
    adoptions: pa.Table,
    rng: np.random.Generator,
    *,
    trees: int = TREES,
    criterion: str | None = None,
    threads: int = 1,
) -> RandomForestClassifier:
    """Fit to simulated adoptions. The classes are positions in `MECHANISMS`.

    With no `criterion`, small forests fitted to the even runs choose it on the odd runs. The
    trees do not depend on the number of `threads`.
    """
    if not len(adoptions):
        raise InputError("There are no adoptions to train on. Simulate at least one run.")
    forest = RandomForestClassifier(
        trees,
        criterion=criterion or _best_criterion(adoptions, rng),
        random_state=int(rng.integers(2**32)),
        n_jobs=threads,
    )
    return forest.fit(feature_matrix(adoptions), label_codes(adoptions)).set_params(n_jobs=None)


def _best_criterion(adoptions: pa.Table, rng: np.random.Generator) -> str:
    odd = adoptions["run"].to_numpy() % 2 == 1
    if odd.all() or not odd.any():
        return _CRITERIA[0]

    def accuracy(criterion: str) -> float:
        forest = fit_forest(adoptions.filter(~odd), rng, trees=_SEARCH_TREES, criterion=criterion)
        return score(forest, adoptions.filter(odd))["accuracy"] or 0.0

    return max(_CRITERIA, key=accuracy)


def classify(forest: RandomForestClassifier, windows: pa.Table) -> pa.Table:
    """`mechanism, p_simple, p_complex, p_spontaneous, certainty`, one row per window.

    A window with no stimulus is spontaneous, since both kinds of contagion need one. Such windows
    are common in real data and too rare in simulations to leave to the trees.
    """
    exposed = windows["stimuli_total"].to_numpy() > 0
    chances = np.zeros((len(windows), len(MECHANISMS)))
    chances[:, SPONTANEOUS] = 1
    votes = chances.copy()
    if exposed.any():
        chances[exposed], votes[exposed] = _poll_trees(forest, feature_matrix(windows)[exposed])
    label = chances.argmax(axis=1)
    return pa.table(
        {
            "mechanism": pa.array(MECHANISMS).take(label),
            **{f"p_{name}": chances[:, code] for code, name in enumerate(MECHANISMS)},
            "certainty": votes[np.arange(len(label)), label],
        }
    )


def _poll_trees(
    forest: RandomForestClassifier, X: NDArray[np.float32]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The trees' mean probabilities and their shares of votes, each (windows, mechanisms)."""
    sums = np.zeros((len(X), 2, len(MECHANISMS)))
    for tree in forest.estimators_:
        by_node = np.zeros((tree.tree_.node_count, 2, len(MECHANISMS)))
        by_node[:, 0, forest.classes_] = tree.tree_.value[:, 0]
        by_node[np.arange(len(by_node)), 1, by_node[:, 0].argmax(axis=1)] = 1
        sums += by_node.take(tree.apply(X, check_input=False), axis=0)
    sums /= len(forest.estimators_)
    return sums[:, 0], sums[:, 1]


def confusion_matrix(forest: RandomForestClassifier, adoptions: pa.Table) -> NDArray[np.intp]:
    """Counts of true (rows) by found (columns) mechanism, in the order of `MECHANISMS`."""
    size = len(MECHANISMS)
    cell = label_codes(adoptions) * size + label_codes(classify(forest, adoptions))
    return np.bincount(cell, minlength=size * size).reshape(size, size)


def score(forest: RandomForestClassifier, adoptions: pa.Table) -> dict[str, float | None]:
    """`accuracy`, `chance_accuracy` and `recall_<mechanism>`, on runs that it was not fitted to.

    Chance is the accuracy of always giving the commonest label. An absent mechanism has no recall.
    """
    counts = confusion_matrix(forest, adoptions)
    totals = counts.sum(axis=1)
    return {
        "accuracy": float(counts.trace() / totals.sum()),
        "chance_accuracy": float(totals.max() / totals.sum()),
        **{
            f"recall_{name}": float(counts[code, code] / totals[code]) if totals[code] else None
            for code, name in enumerate(MECHANISMS)
        },
    }
