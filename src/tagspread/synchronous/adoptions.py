"""Simulated adoptions, as the matrices that classifiers take."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tagspread.windows.tables import FEATURES

# A likelihood also needs the neighbours infected one step earlier, and the step of the adoption.
OBSERVATIONS = (*(feature.name for feature in FEATURES), "infected_earlier", "steps_susceptible")


@dataclass(frozen=True)
class Adoptions:
    X: NDArray[np.float32]  # (adoptions, observations)
    y: NDArray[np.int8]  # SIMPLE, COMPLEX or SPONTANEOUS
    beta: NDArray[np.float64]  # NaN unless the node is simple, however it adopted
    phi: NDArray[np.float64]  # NaN unless the node is complex

    @property
    def features(self) -> NDArray[np.float32]:
        return self.X[:, : len(FEATURES)]

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: NDArray[Any]) -> Self:
        return type(self)(self.X[rows], self.y[rows], self.beta[rows], self.phi[rows])

    def in_cell(self, beta: float, phi: float) -> NDArray[np.bool_]:
        """A cell takes the simple nodes with its β and the complex nodes with its φ."""
        return np.asarray((self.beta == beta) | (self.phi == phi))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def class_sizes(
    y: NDArray[np.integer],
    beta: NDArray[np.float64],
    phi: NDArray[np.float64],
    betas: Sequence[float],
    phis: Sequence[float],
) -> NDArray[np.float64]:
    """Shape (betas, phis, 3): adoptions by mechanism, of the nodes with that β or with that φ."""
    is_class = np.eye(3)[y]
    of_simple = np.equal.outer(betas, beta) @ is_class
    of_complex = np.equal.outer(phis, phi) @ is_class
    return np.asarray(of_simple[:, None] + of_complex[None, :])


def observations(
    degree: NDArray[np.int32], step: NDArray[np.int64], exposures: NDArray[np.float64]
) -> NDArray[np.float32]:
    """A neighbour infected d steps before the adopter has given d stimuli."""
    infected, total, squares, first, last, earlier = exposures
    neighbours = np.maximum(degree, 1)
    spread = np.sqrt(np.maximum(infected * squares - total**2, 0)) / np.maximum(infected, 1)
    columns = {
        "degree": degree,
        "infected_count": infected,
        "infected_share": infected / neighbours,
        "stimuli_total": total,
        "stimuli_mean": total / neighbours,
        "stimuli_std": spread,
        "since_first": first,
        "since_last": last,
        "infected_earlier": earlier,
        "steps_susceptible": step,
    }
    return np.stack([columns[name] for name in OBSERVATIONS], axis=1, dtype=np.float32)
