"""What the model takes to be plausible before it has seen a topic."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.responses import FORMS, HALF_LIVES, SIMPLE_FORMS, Floats, type_weights

# For each half-life: its chance, and then those that any egos respond in a simple way, in a complex
# way, and to the crowd. Sources that are forgotten within minutes can hardly add up.
_BY_HALF_LIFE = np.array(
    [
        [0.40, 0.9, 0.03, 0.5],
        [0.12, 0.9, 0.05, 0.5],
        [0.05, 0.8, 0.10, 0.5],
        [0.05, 0.8, 0.15, 0.5],
        [0.38, 0.7, 0.60, 0.5],
    ]
)
# Without fading, the first form of each mechanism is that of the published model, and is this many
# times as likely as each other.
_PUBLISHED_FORMS = 8
# The first kind of ego nearly always has a simple form, and the second a complex one. This is the
# chance of the exception, which lets two forms of one mechanism make up for each other.
_OTHER_MECHANISM = 0.01


class Prior(NamedTuple):
    """Each q, centre and spread is equally likely, and so is each form and timing of the twin."""

    half_life_chances: Floats
    presence_chances: Floats  # (half-lives, kinds that respond)
    form_chances: Floats  # (half-lives, kinds that respond to followees, forms)
    # The Dirichlet shapes of the shares of each kind that is present, and of the immune.
    kind_shape: float
    immune_shape: float
    # A group's odds of a kind of ego are below the usual with this chance, by a factor whose
    # logarithm is half-normal with this scale.
    tilt_chance: float
    attribute_tilt_chance: float  # the same for groups that the user chose to compare
    tilt_spread: float
    # A family of outside causes has a concentration, which is about how many of its causes act
    # within any e-fold range of sizes. It is gamma with this shape and rate, so most are idle.
    concentration_shape: float
    concentration_rate: float
    # The share of transmissions that take the form of a repost is beta with this first shape and a
    # second of 1. Where reposts are marked, contagion is expected to leave many.
    repost_shape: float
    simple_forms: int
    forms: int
    type_weights: NDArray[np.float32]


def default_prior(marks_reposts: bool) -> Prior:
    """The prior for a study whose data do or do not mark reposts."""
    return Prior(
        half_life_chances=_BY_HALF_LIFE[:, 0].copy(),
        presence_chances=_BY_HALF_LIFE[:, 1:].copy(),
        form_chances=_form_chances(),
        kind_shape=1.0,
        immune_shape=0.25,
        tilt_chance=0.15,
        attribute_tilt_chance=0.4,
        tilt_spread=3.0,
        concentration_shape=0.1,
        concentration_rate=1.0,
        repost_shape=3.0 if marks_reposts else 0.05,
        simple_forms=len(SIMPLE_FORMS),
        forms=len(FORMS),
        type_weights=type_weights(),
    )


def _form_chances() -> Floats:
    weights = np.ones((len(HALF_LIVES), len(FORMS)))
    weights[-1, [0, len(SIMPLE_FORMS)]] = _PUBLISHED_FORMS
    simple, complex_ = (
        part / part.sum(axis=1, keepdims=True) for part in np.hsplit(weights, [len(SIMPLE_FORMS)])
    )
    shares = 1 - _OTHER_MECHANISM, _OTHER_MECHANISM
    return np.stack([np.hstack([each * simple, (1 - each) * complex_]) for each in shares], axis=1)
