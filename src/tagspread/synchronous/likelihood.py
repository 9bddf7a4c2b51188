"""Classifiers that name the likeliest mechanism of a synchronous adoption.

They are scikit-learn estimators. X has the columns of `adoptions.OBSERVATIONS`, and the classes are
`SIMPLE`, `COMPLEX` and `SPONTANEOUS`. Likelihoods leave out (1 − r) for each step before the
adoption, which is common to all mechanisms.
"""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import logsumexp, softmax, xlog1py
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from tagspread.errors import InputError
from tagspread.simulation.traits import require_fractions
from tagspread.synchronous.adoptions import OBSERVATIONS, class_sizes
from tagspread.terms import COMPLEX, SIMPLE, SPONTANEOUS

Floats = NDArray[np.float64]
Columns = dict[str, Floats]


class _Likeliest(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """Labels and probabilities follow from one log-likelihood per class."""

    random_state: int | None

    @abstractmethod
    def _log_likelihoods(self, seen: Columns) -> list[Floats]:
        """One array (adoptions,) for each class."""

    def _observe(self, X: ArrayLike, *, fitting: bool = False) -> Columns:
        matrix = validate_data(self, X, dtype=np.float64, reset=fitting)
        if matrix.shape[1] != len(OBSERVATIONS):
            raise InputError(f"X has the wrong columns. Give {', '.join(OBSERVATIONS)}.")
        if fitting:
            self.classes_ = np.array([SIMPLE, COMPLEX, SPONTANEOUS])
        return dict(zip(OBSERVATIONS, matrix.T, strict=True))

    def log_likelihood(self, X: ArrayLike) -> Floats:
        """Shape (adoptions, 3). Minus infinity where a mechanism cannot be the cause."""
        check_is_fitted(self)
        with np.errstate(divide="ignore"):
            return np.column_stack(self._log_likelihoods(self._observe(X)))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The likelihoods scaled to sum to 1. If nothing explains an adoption, each is a third."""
        scores = self.log_likelihood(X)
        scores[np.isneginf(scores).all(axis=1)] = 0
        return softmax(scores, axis=1)

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        """The likeliest class. Ties break at random."""
        scores = self.log_likelihood(X)
        lots = 1 + np.random.default_rng(self.random_state).random(scores.shape)
        return np.asarray(np.argmax(lots * (scores == scores.max(axis=1, keepdims=True)), axis=1))


def _simple_node(seen: Columns, beta: float) -> tuple[Floats, Floats]:
    """Log chances of resisting every step before the last, and of resisting the last."""
    infected = seen["infected_count"]
    before, last = xlog1py(np.stack([seen["stimuli_total"] - infected, infected]), -beta)
    return before, last


def _complex_node(seen: Columns, phi: float) -> tuple[Floats, Floats]:
    """Log chances that a threshold held before the last step, and at it. Each chance is 0 or 1."""
    degree = np.maximum(seen["degree"], 1)
    no_earlier_step = seen["steps_susceptible"] <= 1
    resisted = (seen["infected_earlier"] / degree < phi) | no_earlier_step
    return np.log(resisted * 1.0), np.log((seen["infected_count"] / degree < phi) * 1.0)


def _yields(resists: Floats) -> Floats:
    return np.log(-np.expm1(resists))


class KnownParameters(_Likeliest):
    """The paper's classifier for experiments 1 and 2: the likeliest of four scenarios.

    A node is simple or complex, and adopted by its mechanism or spontaneously. Nothing is learned.
    """

    def __init__(
        self, beta: float, phi: float, spontaneous_rate: float = 0.0, random_state: int | None = 0
    ) -> None:
        self.beta = beta
        self.phi = phi
        self.spontaneous_rate = spontaneous_rate
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        require_fractions(beta=self.beta, phi=self.phi, spontaneous_rate=self.spontaneous_rate)
        self._observe(X, fitting=True)
        return self

    def _log_likelihoods(self, seen: Columns) -> list[Floats]:
        simple_before, simple_last = _simple_node(seen, self.beta)
        complex_before, complex_last = _complex_node(seen, self.phi)
        unmoved = np.maximum(simple_before + simple_last, complex_before + complex_last)
        return [
            simple_before + np.log1p(-self.spontaneous_rate) + _yields(simple_last),
            complex_before + _yields(complex_last),
            unmoved + np.log(self.spontaneous_rate),
        ]


class UnknownParameters(_Likeliest):
    """The paper's classifier for experiment 3: each adoption at its own estimates of β and φ.

    Attributes:
        spontaneous_rate_: As given, or else adoptions with no infected neighbour per step spent
            susceptible.
    """

    def __init__(self, spontaneous_rate: float | None = None, random_state: int | None = 0) -> None:
        self.spontaneous_rate = spontaneous_rate
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        seen = self._observe(X, fitting=True)
        unexposed = np.count_nonzero(seen["infected_count"] == 0)
        estimate = float(unexposed / seen["steps_susceptible"].sum())
        self.spontaneous_rate_ = (
            estimate if self.spontaneous_rate is None else self.spontaneous_rate
        )
        require_fractions(spontaneous_rate=self.spontaneous_rate_)
        return self

    def _log_likelihoods(self, seen: Columns) -> list[Floats]:
        stimuli = np.maximum(seen["stimuli_total"], 1)
        beta = (seen["stimuli_total"] > 0) / stimuli
        return [
            np.log(beta) + xlog1py(stimuli - 1, -beta),
            np.log((seen["since_last"] == 1) * 1.0),
            np.full(len(stimuli), np.log(self.spontaneous_rate_)),
        ]


class BayesOptimal(_Likeliest):
    """The best accuracy that any classifier can expect, on classes of equal size.

    It knows the model, and that an adoption comes from one of the cells `betas` × `phis`, all
    equally likely. One cell is experiment 2 and the whole grid is experiment 3.

    Attributes:
        class_sizes_: Shape (betas, phis, 3); how common each class is in each cell.
    """

    def __init__(
        self,
        betas: tuple[float, ...],
        phis: tuple[float, ...],
        spontaneous_rate: float,
        random_state: int | None = 0,
    ) -> None:
        self.betas = betas
        self.phis = phis
        self.spontaneous_rate = spontaneous_rate
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, beta: Floats, phi: Floats) -> Self:
        """Learn from whole runs, not balanced ones, in which each β and φ is equally common.

        `beta` and `phi` are each adopter's own, as in `Adoptions`.
        """
        require_fractions(
            betas=np.array(self.betas),
            phis=np.array(self.phis),
            spontaneous_rate=self.spontaneous_rate,
        )
        self._observe(X, fitting=True)
        self.class_sizes_ = class_sizes(np.asarray(y), beta, phi, self.betas, self.phis)
        if not self.class_sizes_.all():
            raise InputError("A cell has no adoption of some mechanism. Fit on more runs.")
        return self

    def _log_likelihoods(self, seen: Columns) -> list[Floats]:
        # Balancing the classes weights each adoption by one over the size of its class and cell.
        weights = 1 / self.class_sizes_
        nodes = [
            (SIMPLE, [_simple_node(seen, beta) for beta in self.betas], weights.sum(axis=1)),
            (COMPLEX, [_complex_node(seen, phi) for phi in self.phis], weights.sum(axis=0)),
        ]
        terms: list[list[Floats]] = [[], [], []]
        for mechanism, chances, node_weights in nodes:
            for (before, last), weight in zip(chances, node_weights, strict=True):
                by_mechanism = (1 - self.spontaneous_rate) * weight[mechanism]
                terms[mechanism].append(before + _yields(last) + np.log(by_mechanism))
                terms[SPONTANEOUS].append(
                    before + np.log(self.spontaneous_rate * weight[SPONTANEOUS])
                )
        return [logsumexp(of_class, axis=0) for of_class in terms]
