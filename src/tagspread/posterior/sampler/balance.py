"""The centres that give a proposal the strengths that its move wants.

A kind's *strength* is about how many adoptions it would bring. The data pin the strengths down far
better than the parameters, so nearly every proposal sets the centres to keep them, or their sum.
"""

import math

import numpy as np

from tagspread.compiled import lean_part
from tagspread.posterior.likelihood import Singles
from tagspread.posterior.responses import Floats
from tagspread.posterior.sampler.density import reach_of
from tagspread.posterior.sampler.moves import (
    HAND_OVER,
    MINOR,
    PRESENCE,
    SHAPE,
    SPLIT,
    SWAP,
    random_step,
)
from tagspread.posterior.sampler.state import (
    ABSENT,
    CENTRE,
    IMMUNE,
    ODDS,
    TINY,
    Random,
    Work,
    places_of,
)


@lean_part
def balance(
    new: Floats,
    old: Floats,
    move: int,
    one: int,
    other: int,
    ceded: float,
    reach: Singles,
    work: Work,
    rng: Random,
) -> float:
    """Set the centres so that the kinds have the strengths that the move wants of them.

    Returns the log Jacobian, or minus infinity where no move would lead back.
    """
    before, after, shares = work.strengths[0], work.strengths[1], work.shares[:, -1]
    for kind in range(IMMUNE):
        after[kind] = shares[1, kind] * reach_of(reach, new, kind) if shares[1, kind] else 0.0
    log_jacobian, pick = 0.0, rng.random()
    if move == SPLIT:
        log_jacobian = _split(new, old, one, other, pick, reach, work)
    for kind in range(IMMUNE):
        source = one + other - kind if move == SWAP and kind in (one, other) else kind
        wanted = before[source]
        if (kind == one and move <= PRESENCE) or (move == SPLIT and kind in (one, other)):
            continue
        if wanted <= MINOR:
            if after[kind] > MINOR:
                return -np.inf
            continue
        if kind == other and move <= PRESENCE and pick < 0.7:
            wanted += before[one] - after[one]
        elif kind == one and move == HAND_OVER:
            wanted -= ceded
        elif source == one and move in (SHAPE, SWAP) and pick < 0.5:
            stretch = 0.3 * random_step(rng)
            wanted, log_jacobian = wanted * math.exp(stretch), log_jacobian + stretch
        if wanted != after[kind]:
            slope = _match(new, kind, wanted / shares[1, kind], reach)
            if wanted <= MINOR or not slope:
                return -np.inf
            old_slope = shares[0, source] * _slope(old, source, reach)
            log_jacobian += math.log(max(old_slope, TINY) / (shares[1, kind] * slope))
            after[kind] = shares[1, kind] * reach_of(reach, new, kind)
    return log_jacobian


@lean_part
def _split(
    new: Floats, old: Floats, one: int, other: int, part: float, reach: Singles, work: Work
) -> float:
    """Give the other kind, if it is present, this part of the two kinds' strength.

    Returns the log of the Jacobian and of the densities of its centre, over that of the prior.
    """
    before, after, shares = work.strengths[0], work.strengths[1], work.shares[:, -1]
    total, ratio = before[one] + before[other], 1.0
    part *= new[ODDS + other] != ABSENT
    for kind, wanted in ((one, total * (1 - part)), (other, total * part)):
        prior_width = (reach.shape[-1] - 1) / total
        if old[ODDS + kind] != ABSENT:
            ratio *= shares[0, kind] * _slope(old, kind, reach) * prior_width
        if new[ODDS + kind] != ABSENT:
            slope = _match(new, kind, wanted / shares[1, kind], reach)
            if not slope:
                return -np.inf
            ratio /= shares[1, kind] * slope * prior_width
            after[kind] = shares[1, kind] * reach_of(reach, new, kind)
    return math.log(ratio) if ratio > 0 else -np.inf


@lean_part
def _slope(parameters: Floats, kind: int, reach: Singles) -> float:
    reaches, knot = reach[places_of(parameters, kind)], int(parameters[CENTRE + kind])
    return float(reaches[knot + 1]) - float(reaches[knot])


@lean_part
def _match(parameters: Floats, kind: int, wanted: float, reach: Singles) -> float:
    """Set the centre at which a kind has the wanted reach. Returns the slope there, or else 0."""
    reaches = reach[places_of(parameters, kind)]
    first, last = 0, len(reaches) - 1
    if not reaches[first] <= wanted < reaches[last]:
        return 0.0
    while last - first > 1:
        middle = (first + last) // 2
        first, last = (middle, last) if reaches[middle] <= wanted else (first, middle)
    slope = float(reaches[last]) - float(reaches[first])
    parameters[CENTRE + kind] = first + (wanted - reaches[first]) / slope
    return slope
