"""Where on their grids the sampler proposes parameters.

A kind of ego that explains nothing drifts over its whole prior, and would seldom come upon the few
forms and timings with which it could explain much. So proposals are guided by the earlier draws in
which it did. The guide changes only between rounds, and Hastings's correction allows for it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.evidence import Evidence
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import SPREADS, Floats
from tagspread.posterior.sampler import FORM, HALF_LIFE, ODDS, SPREAD, TWIN, Draws, Q

_UNGUIDED_SHARE = 0.2  # of the guided proposals are spread evenly, so that no place is forgotten
_MATTERS = 0.3  # a draw counts in full where the kind would bring this share of the adoptions


def learnt_guide(evidence: Evidence, prior: Prior, lessons: list[Draws]) -> Floats:
    """The prior chances and the guided ones, with shape (2, parameters, places)."""
    chances = _prior_chances(evidence, prior)
    guided = _normalised(chances > 0)
    if lessons:
        places = np.concatenate([each.parameters[:, :ODDS] for each in lessons]).astype(int)
        strengths = np.concatenate([each.strengths for each in lessons])
        weights = np.minimum(strengths / (_MATTERS * len(evidence.group)), 1) + 1e-9
        by_timing = np.column_stack([weights[:, :TWIN].max(axis=1)] * TWIN + [weights[:, TWIN]])
        for field in (HALF_LIFE, Q, FORM, SPREAD):
            for kind, weight in enumerate((weights if field >= FORM else by_timing).T):
                counts = np.bincount(places[:, field + kind], weight, chances.shape[1])
                guided[field + kind] *= _UNGUIDED_SHARE
                guided[field + kind] += (1 - _UNGUIDED_SHARE) * counts / counts.sum()
    return np.array([chances, guided])


def _prior_chances(evidence: Evidence, prior: Prior) -> Floats:
    lives, qs, forms = evidence.tagged.shape[:3]
    chances = np.zeros((ODDS, max(qs, forms, SPREADS)))
    chances[HALF_LIFE:Q, :lives] = np.exp(prior.log_half_life_chances)
    chances[HALF_LIFE + TWIN, :lives] = chances[Q : Q + TWIN, :qs] = 1
    chances[Q + TWIN, : evidence.partitions] = chances[FORM + TWIN, prior.forms : forms] = 1
    chances[FORM + TWIN + 1 :, :SPREADS] = 1  # the rows of the centres are never read
    other = prior.other_mechanism_chance
    for kind, simple in enumerate((1 - other, other)):
        chances[FORM + kind, : prior.simple_forms] = simple / prior.simple_forms
        chances[FORM + kind, prior.simple_forms : prior.forms] = (1 - simple) / (
            prior.forms - prior.simple_forms
        )
    return _normalised(chances)


def _normalised(rows: NDArray[Any]) -> Floats:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True), np.float64)
