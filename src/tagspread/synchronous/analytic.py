"""The accuracy of the likelihood classifier on stars, in closed form."""

import numpy as np

from tagspread.errors import InputError
from tagspread.simulation.traits import require_fractions
from tagspread.synchronous.kernels import neighbours_needed


def analytic_accuracy(degree: int, beta: float, phi: float, leaf_rate: float) -> float:
    """Accuracy on egos of one degree, half simple and half complex, whose leaves adopt by chance.

    The only mistake is a simple ego who adopts at the very step a complex one would. The formula
    takes leaves to adopt one at a time, which makes it a little too high.
    """
    require_fractions(beta=beta, phi=phi, leaf_rate=leaf_rate)
    if min(degree, beta, phi, leaf_rate) <= 0:
        raise InputError("The formula does not hold at 0. Give a positive degree, β, φ and rate.")
    needed = neighbours_needed(np.array([degree], np.int32), np.array([phi], float))[0]
    infected = np.arange(1, needed)
    next_leaf = 1 - (1 - leaf_rate) ** (degree - infected)
    convinced = 1 - (1 - beta) ** infected
    holds_out = next_leaf * (1 - convinced) / (convinced + next_leaf - next_leaf * convinced)
    return float(1 - (1 - (1 - beta) ** needed) * holds_out.prod() / 2)
