"""How likely each ego's posts are under each hidden type, apart from outside influence.

A type is simple with a β from a grid, complex with φ spread evenly over a bin, or immune. An ego
is unaware, or aware and not yet seen. Each post of an aware ego carries the tag with chance q.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel

BETAS = 0.9 * 0.5 ** np.arange(16)[::-1]
PHI_EDGES = np.array(
    [0, 0.01, 0.025, 0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1]
)
QS = np.array([0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.42, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97, 1])

# Types are numbered simple first, then complex, then the one immune type.
FIRST_COMPLEX = len(BETAS)
IMMUNE = FIRST_COMPLEX + len(PHI_EDGES) - 1
TYPES = IMMUNE + 1

_NEGLIGIBLE = 1e-25  # beside the immune type's 1; smaller floats are slow to compute with


class Likelihood(NamedTuple):
    """The chance of each ego's untagged posts, by q and type. Adopters come first."""

    total: NDArray[np.float32]  # (qs, types, egos)
    aware: NDArray[np.float32]  # (qs, types, adopters), the part in which they are aware at the end


@kernel
def type_likelihood(
    looks: NDArray[np.int32], offsets: NDArray[np.int64], degree: NDArray[np.int64], adopters: int
) -> Likelihood:
    """Ego i's looks are `looks[offsets[i] : offsets[i + 1]]`.

    Each is an episode, its stimuli and infected followees so far, and a number of untagged posts.
    An adopter's last look is the adoption, and has none.
    """
    total = np.ones((len(QS), TYPES, len(degree)), np.float32)
    aware_at_end = np.zeros((len(QS), TYPES, adopters), np.float32)
    aware = np.empty((len(QS), IMMUNE))
    at_start = np.empty((len(QS), IMMUNE))  # the chance of the posts before this episode
    unaware, converted = np.empty(IMMUNE), np.empty(IMMUNE)  # as shares of `at_start`
    for ego in range(len(degree)):
        aware[:], at_start[:], unaware[:] = 0.0, 1.0, 1.0
        episode = stimuli = 0
        for look in range(offsets[ego], offsets[ego + 1]):
            if looks[look, 0] != episode:
                _lapse(aware, at_start, unaware)
                episode, stimuli = looks[look, 0], 0
            share = looks[look, 2] / max(degree[ego], 1)
            _convince(unaware, converted, looks[look, 1] - stimuli, share)
            stimuli = looks[look, 1]
            for level in range(len(QS)):
                silent = (1 - QS[level]) ** looks[look, 3]
                for kind in range(IMMUNE):
                    chance = (aware[level, kind] + at_start[level, kind] * converted[kind]) * silent
                    aware[level, kind] = chance if chance > _NEGLIGIBLE else 0.0
        for level in range(len(QS)):
            for kind in range(IMMUNE):
                chance = aware[level, kind] + at_start[level, kind] * unaware[kind]
                total[level, kind, ego] = chance if chance > _NEGLIGIBLE else 0.0
                if ego < adopters:
                    aware_at_end[level, kind, ego] = aware[level, kind]
    return Likelihood(total, aware_at_end)


@kernel
def _convince(
    unaware: NDArray[np.float64], converted: NDArray[np.float64], stimuli: int, share: float
) -> None:
    """Lower `unaware` for new stimuli and the infected share. `converted` gets the fall."""
    for kind in range(IMMUNE):
        if kind < FIRST_COMPLEX:
            left = unaware[kind] * (1 - BETAS[kind]) ** stimuli
        else:
            low, high = PHI_EDGES[kind - FIRST_COMPLEX], PHI_EDGES[kind - FIRST_COMPLEX + 1]
            left = min((high - share) / (high - low), 1.0)
        left = left if left > _NEGLIGIBLE else 0.0
        converted[kind] = unaware[kind] - left
        unaware[kind] = left


@kernel
def _lapse(
    aware: NDArray[np.float64], at_start: NDArray[np.float64], unaware: NDArray[np.float64]
) -> None:
    for level in range(len(QS)):
        for kind in range(IMMUNE):
            chance = aware[level, kind] + at_start[level, kind] * unaware[kind]
            at_start[level, kind] = chance if chance > _NEGLIGIBLE else 0.0
            aware[level, kind] = 0.0
    unaware[:] = 1.0
