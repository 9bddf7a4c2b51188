"""Where on their grids the sampler proposes parameters.

Drawn from the prior, a kind of ego would seldom have one of the few forms and timings with which it
could explain much. So proposals are guided by the earlier draws in which it did. The guide changes
only between rounds, and Hastings's correction allows for it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.evidence import Evidence
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import SPREADS, Floats
from tagspread.posterior.sampler.state import CENTRE, FORM, HALF_LIFE, ODDS, SPREAD, TWIN, Draws, Q

_BROADER = 0.2  # the weight of a broader guess beside the counts, so that no place is forgotten
_FEW_DRAWS = 60  # a form with fewer has proposals much like those of all forms
_MATTERS = 0.3  # a draw counts in full where the kind would bring this share of the adoptions
_FLATTENING = 0.7  # rare forms are tried more often than they occur, to learn how rare they are


def tally_of(evidence: Evidence, draws: Draws) -> Floats:
    """How often each form had each place where it mattered: (forms, parameters, places)."""
    places, forms = draws.parameters[:, :ODDS].astype(int), evidence.reach.shape[2]
    weights = np.minimum(draws.strengths / (_MATTERS * len(evidence.group)), 1)
    timing, kinds = np.array([0, 0, TWIN]), np.arange(TWIN + 1)
    rows = np.array([HALF_LIFE + timing, Q + timing, FORM + kinds, SPREAD + kinds])
    cells = (places[:, None, FORM:CENTRE] * ODDS + rows) * forms + places[:, rows]
    counts = np.bincount(cells.ravel(), np.tile(weights, len(rows)).ravel(), forms * ODDS * forms)
    return np.asarray(counts.reshape(forms, ODDS, forms), np.float64)


def learnt_guide(evidence: Evidence, prior: Prior, tally: Floats | None = None) -> Floats:
    """Chances in the shape of a tally, with those of the prior after the last form's.

    Every form has the same chances for the forms themselves.
    """
    chances = _prior_chances(evidence, prior)
    counts = np.zeros((chances.shape[1], *chances.shape)) if tally is None else tally
    even = _normalised(chances > 0)
    usual = _normalised(_normalised(counts.sum(axis=0) + 1e-9 * chances) + _BROADER * even)
    guided = _normalised(_normalised(counts + _FEW_DRAWS * usual) + _BROADER * (usual + even))
    guided[:, FORM:CENTRE] = _normalised(usual[FORM:CENTRE] ** _FLATTENING)
    return np.concatenate([guided, [chances]])


def _prior_chances(evidence: Evidence, prior: Prior) -> Floats:
    """The prior of each parameter that is on a grid, with shape (parameters, places)."""
    lives, (qs, forms) = len(prior.half_life_chances), evidence.reach.shape[1:3]
    chances = np.zeros((ODDS, forms))  # no grid has more places than there are forms
    chances[HALF_LIFE:Q, :lives], chances[Q : Q + TWIN, :qs] = prior.half_life_chances, 1
    chances[HALF_LIFE + TWIN, :lives] = 1
    chances[Q + TWIN, : evidence.twin.shape[1]] = chances[FORM + TWIN, prior.forms : forms] = 1
    chances[CENTRE:, :SPREADS] = 1  # the rows of the centres are never read
    chances[FORM : FORM + TWIN, : prior.forms] = np.tensordot(
        prior.half_life_chances, prior.form_chances, 1
    )
    return _normalised(chances)


def _normalised(rows: NDArray[Any]) -> Floats:
    return np.asarray(rows / rows.sum(axis=-1, keepdims=True), np.float64)
