"""A trial: one classifier tried once on one cell of an experiment."""

from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from tagspread.terms import MECHANISMS
from tagspread.warehouse.records import Row


@dataclass(frozen=True)
class Trial:
    experiment: int
    network: str
    method: str
    beta: float
    phi: float
    stop_share: float | None = None
    cut: int | None = None
    repeat: int = 0

    def confusions(self, truth: NDArray[np.integer], found: NDArray[np.integer]) -> list[Row]:
        """The rows of the confusion matrix, for each mechanism that occurs."""
        size = len(MECHANISMS)
        counts = np.bincount(truth * size + found, minlength=size * size).reshape(size, size)
        return [
            self.row(mechanism, label, count / labels.sum(), int(count))
            for mechanism, labels in zip(MECHANISMS, counts, strict=True)
            if labels.any()
            for label, count in zip(MECHANISMS, labels, strict=True)
        ]

    def row(self, mechanism: str, found: str, share: float, adoptions: int | None = None) -> Row:
        outcome = {"mechanism": mechanism, "found": found, "share": share, "adoptions": adoptions}
        return asdict(self) | outcome
