"""What sets one simulated user apart from another."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tagspread.errors import InputError


@dataclass(frozen=True)
class Traits:
    """One entry per user. A simple user with β = 0 is immune to their followees."""

    activity: NDArray[np.float64]  # posts per week
    is_complex: NDArray[np.bool_]
    beta: NDArray[np.float64]  # a simple user's chance of being convinced by each stimulus
    phi: NDArray[np.float64]  # the infected share of followees that convinces a complex user

    def __post_init__(self) -> None:
        if not len(self.activity) == len(self.is_complex) == len(self.beta) == len(self.phi):
            raise InputError("The traits differ in length. Give one of each for every user.")
        require_fractions(beta=self.beta, phi=self.phi)


def require_fractions(**values: float | NDArray[np.float64]) -> None:
    for name, value in values.items():
        if not np.all((value >= 0) & (value <= 1)):
            raise InputError(f"{name} is out of range. Give values from 0 to 1.")
