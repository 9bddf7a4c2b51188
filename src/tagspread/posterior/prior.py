"""What the model takes to be plausible before it has seen a topic."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.responses import FORMS, SIMPLE_FORMS, type_weights


class Prior(NamedTuple):
    """Each q, each form within its mechanism, and each centre and spread is equally likely."""

    # Dirichlet shapes of the shares of simple, complex and immune egos. Shapes well under 1 take
    # seriously that a mechanism may be absent, and complex contagion needs the most evidence.
    kind_shapes: tuple[float, float, float, float]
    # The first kind of ego nearly always has a simple form, and the second a complex one. This is
    # the chance of the exception, which lets two forms of one mechanism make up for each other.
    other_mechanism_chance: float
    log_half_life_chances: NDArray[np.float64]
    # A group's odds of a kind of ego are below the usual with this chance, by a factor whose
    # logarithm is half-normal with this scale.
    tilt_chance: float
    attribute_tilt_chance: float  # the same for groups that the user chose to compare
    tilt_spread: float
    # A family of outside causes has a concentration, which is about how many of its causes act
    # within any e-fold range of sizes. It is gamma with this shape and rate, so most are idle.
    concentration_shape: float
    concentration_rate: float
    # The largest number of adoptions that one outside cause is expected to bring.
    largest_cause: float
    # The share of transmissions that take the form of a repost is beta with this first shape and a
    # second of 1. Where reposts are marked, contagion is expected to leave some.
    repost_shape: float
    simple_forms: int
    forms: int
    type_weights: NDArray[np.float32]


def default_prior(marks_reposts: bool) -> Prior:
    """The prior for a study whose data do or do not mark reposts."""
    return Prior(
        kind_shapes=(0.25, 0.06, 0.45, 0.4),
        other_mechanism_chance=0.01,
        log_half_life_chances=np.log([0.45, 0.2, 0.1, 0.05, 0.2]),
        tilt_chance=0.15,
        attribute_tilt_chance=0.4,
        tilt_spread=3.0,
        concentration_shape=0.3,
        concentration_rate=1.0,
        largest_cause=2000.0,
        repost_shape=1.0 if marks_reposts else 0.05,
        simple_forms=len(SIMPLE_FORMS),
        forms=len(FORMS),
        type_weights=type_weights(),
    )
