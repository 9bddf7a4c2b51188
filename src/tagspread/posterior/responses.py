"""The ways in which an ego may respond to stimuli, and how they are spread over a population.

A *form* is a rule for the chance that a stimulus convinces, and has sixteen *types*, from the
hardest to convince to the easiest. A topic has one form of simple and one of complex contagion.
"""

from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.terms import HOUR, MINUTE

Floats = NDArray[np.float64]

# A stimulus of age a has the weight 1 / (1 + a / τ). These are the values of τ: the age at which
# half of the influence is left. The last is no fading within the window.
HALF_LIVES = np.array([4 * MINUTE, 30 * MINUTE, 3 * HOUR, 18 * HOUR, np.inf])
# The values of q, the chance that a convinced ego's post has the topic.
QS = np.array([0.08, 0.15, 0.22, 0.3, 0.4, 0.52, 0.66, 0.8, 0.92, 1.0])
# In three further choices, this share of egos has the smallest q and the rest have the largest:
# most answer at once, and some long after.
SLOW_SHARES = np.array([0.2, 0.45, 0.7])
MEAN_QS = np.append(QS, SLOW_SHARES * QS[0] + (1 - SLOW_SHARES) * QS[-1])

TYPES = 16
BETAS = 0.5 ** np.arange(TYPES)[::-1]
# Type t has a threshold that is spread evenly between edges t + 1 and t.
SHARE_EDGES = np.array(
    [1, 0.7, 0.5, 0.4, 0.31, 0.26, 0.22, 0.18, 0.15, 0.125, 0.1, 0.075, 0.05, 0.035, 0.02, 0.01, 0]
)
COUNT_EDGES = np.array([100.0, 64, 45, 32, 24, 19, 15, 12, 10, 8, 7, 6, 5, 4, 3, 2, 1])


class Form(NamedTuple):
    """With n sources among d followees, a stimulus convinces with chance β · nᵃ · (20 / d)ᵇ.

    A form with `edges` is a threshold on nᵃ / dᵇ instead.
    """

    name: str
    source_power: float  # a
    degree_power: float  # b
    repeats_count: bool  # whether a source's further posts convince too
    edges: Floats | None = None
    by_heat: bool = False  # whether β grows with the share of the ego's niche that has adopted


class TwinForm(NamedTuple):
    """A way of responding to the crowd's posts instead of to the followees'."""

    # How the posts count: 0 all alike, 1 all by the lull before them, 2 only first uses, and 3 only
    # first uses, each more than the last.
    posts: int
    q: float  # the share of what is left of a dose that acts on each of the ego's posts
    by_degree: bool  # whether egos with more followees hear more of the crowd


USUAL_DEGREE = 20  # β is for an ego with this many observed followees
SIMPLE_FORMS = (
    Form("every post", 0, 0, True),
    Form("divided attention", 0, 1, True),
    Form("partly divided attention", 0, 0.5, True),
    Form("once per source", 0, 0, False),
    Form("stronger where it is popular", 0, 0, True, by_heat=True),
)
COMPLEX_FORMS = (
    Form("share threshold", 1, 1, False, SHARE_EDGES),
    Form("count threshold", 1, 0, False, COUNT_EDGES),
    Form("reinforcement by count", 1.5, 0, False),
    Form("reinforcement by share, every post", 2.5, 2.5, True),
)
FORMS = SIMPLE_FORMS + COMPLEX_FORMS
# These span the range of `QS`. Where the twin cannot match how long egos take to show a topic,
# contagion is credited with adoptions only because it can.
TWIN_QS = (1.0, 0.6, 0.25)
TWIN_FORMS = tuple(TwinForm(*choices) for choices in product(range(4), TWIN_QS, (False, True)))

# A population's weights on a form's types have a centre and a spread, each on a grid.
CENTRES, SPREADS = 65, 12
# The standard deviation of log₂ β runs from the grid's own coarseness to two orders of magnitude
# across the population. Reinforcement gets half of that, since a wide spread would undo it.
_NARROWEST, _WIDEST_SIMPLE, _WIDEST_COMPLEX = 0.3, 3.0, 1.5
# Thresholds follow Kumaraswamy's law, F(x) = 1 − (1 − (x / top)ᵃ)ᵇ. These shapes run from nearly
# one value for all to a gently falling density, and all give a hazard that rises with the sources.
_THRESHOLD_A, _THRESHOLD_B = (24.0, 0.8), 1.5
_NEGLIGIBLE_WEIGHT = 1e-4


@cache
def type_weights() -> NDArray[np.float32]:
    """The share of each type, with shape (forms and then twin forms, centres, spreads, types)."""
    place = np.linspace(0.01, TYPES - 0.01, CENTRES)[:, None, None]
    weights = np.array(
        [
            _log_normal(place, _WIDEST_COMPLEX if form.source_power else _WIDEST_SIMPLE)
            if form.edges is None
            else _thresholds(place, form.edges)
            for form in FORMS
        ]
        + [_log_normal(place, _WIDEST_SIMPLE)] * len(TWIN_FORMS)
    )
    weights *= weights > _NEGLIGIBLE_WEIGHT * weights.sum(axis=-1, keepdims=True)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True), np.float32)


def _log_normal(place: Floats, widest: float) -> Floats:
    spread = np.geomspace(_NARROWEST, widest, SPREADS)[:, None]
    return np.asarray(np.exp(-0.5 * ((np.arange(TYPES) + 0.5 - place) / spread) ** 2))


def _thresholds(place: Floats, edges: Floats) -> Floats:
    median = np.interp(place, np.arange(TYPES + 1), edges)
    shape = np.geomspace(*_THRESHOLD_A, SPREADS)[:, None]
    top = median / (1 - 0.5 ** (1 / _THRESHOLD_B)) ** (1 / shape)
    return np.asarray(np.diff((1 - np.minimum(edges / top, 1) ** shape) ** _THRESHOLD_B))


def fading(age: NDArray[Any]) -> Floats:
    """The weight of stimuli of these ages, in microseconds, with a last axis for the half-life."""
    return np.asarray(1 / (1 + age[..., None] / HALF_LIVES))
