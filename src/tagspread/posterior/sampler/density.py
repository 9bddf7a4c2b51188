"""The likelihood and the prior of the responses, from the table of each type's chances."""

import math

import numpy as np

from tagspread.compiled import lean_part
from tagspread.posterior.evidence import Evidence
from tagspread.posterior.likelihood import FLOOR, LINE, Singles
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import TYPES, Floats
from tagspread.posterior.sampler.state import (
    ABSENT,
    CENTRE,
    FORM,
    HALF_LIFE,
    IMMUNE,
    ODDS,
    REPOSTED,
    TILT,
    TINY,
    TWIN,
    Work,
    places_of,
)
from tagspread.posterior.twin import doubled
from tagspread.terms import COMPLEX, SIMPLE, SPONTANEOUS


@lean_part
def prior_of(parameters: Floats, prior: Prior) -> float:
    """The prior of the half-life, the forms and the kinds that are present. Others are uniform."""
    life = int(parameters[HALF_LIFE])
    product = prior.half_life_chances[life]
    for kind in range(TWIN):
        product *= prior.form_chances[life, kind, int(parameters[FORM + kind])]
    for kind, chance in enumerate(prior.presence_chances[life]):
        product *= 1 - chance if parameters[ODDS + kind] == ABSENT else chance
    return float(product)


@lean_part
def set_shares(shares: Floats, parameters: Floats, group_weight: Floats) -> None:
    """Each kind's share of each group, and in the last row its mean over the adoptions."""
    mean = shares[-1]
    for kind in range(IMMUNE + 1):
        mean[kind] = 0.0 if parameters[ODDS + kind] == ABSENT else math.exp(parameters[ODDS + kind])
    for group in range(len(group_weight)):
        total = shares[group, IMMUNE] = mean[IMMUNE]
        for kind in range(IMMUNE):
            tilt = parameters[TILT + IMMUNE * group + kind]
            shares[group, kind] = mean[kind] * math.exp(tilt) if tilt else mean[kind]
            total += shares[group, kind]
        for kind in range(IMMUNE + 1):
            shares[group, kind] /= total
    for kind in range(IMMUNE + 1):
        mean[kind] = 0
        for group, weight in enumerate(group_weight):
            mean[kind] += weight * shares[group, kind]


@lean_part
def reach_of(reach: Singles, parameters: Floats, kind: int) -> float:
    """Roughly how many would adopt if all egos were of this kind. It rises with the centre."""
    reaches, knot = reach[places_of(parameters, kind)], int(parameters[CENTRE + kind])
    low, high = float(reaches[knot]), float(reaches[knot + 1])
    return float(low + (high - low) * (parameters[CENTRE + kind] - knot))


@lean_part
def remix(
    work: Work, evidence: Evidence, weights: Singles, new: Floats, old: Floats
) -> tuple[int, int, int]:
    """The rows of `work.mixed` that have each kind's chances under the new parameters."""
    rows = 0, 0, 0
    for kind in range(IMMUNE):
        row, is_stale = kind, old[ODDS + kind] == ABSENT
        for place in range(kind, ODDS, IMMUNE):
            is_stale |= new[place] != old[place]
        if is_stale and new[ODDS + kind] != ABSENT:
            row += IMMUNE
            mix(work, row, evidence, weights, new, kind)
        rows = rows[1], rows[2], row
    return rows


@lean_part
def mix(
    work: Work, row: int, evidence: Evidence, weights: Singles, parameters: Floats, kind: int
) -> None:
    """Average every ego's chance over the types of one kind, into a row of `work.mixed`."""
    life, q, form, spread = places_of(parameters, kind)
    knot, drawn = int(parameters[CENTRE + kind]), work.type_weights
    low, high = weights[form, knot, spread], weights[form, knot + 1, spread]
    part = np.float32(parameters[CENTRE + kind] - knot)
    for place in range(TYPES):
        drawn[place] = low[place] + part * (high[place] - low[place])
    if kind == TWIN:
        least = evidence.twin[life, q, form - evidence.likelihood.shape[2]]
        _mix_twin(work.mixed[row], least, drawn, len(evidence.group))
    else:
        _mix_contagion(work.mixed[row], evidence.likelihood[life, q, form], drawn)


@lean_part
def _mix_contagion(total: Singles, table: Singles, weights: Singles) -> None:
    for row in range(len(total)):
        total[row] = 0
    for first in range(0, TYPES, 4):  # four types at once take half the time
        a, b, c, d = weights[first], weights[first + 1], weights[first + 2], weights[first + 3]
        if a + b + c + d > 0:
            w, x, y, z = table[first], table[first + 1], table[first + 2], table[first + 3]
            for row in range(len(total)):
                total[row] += a * w[row] + b * x[row] + c * y[row] + d * z[row]


@lean_part
def _mix_twin(total: Singles, least: Singles, weights: Singles, adopters: int) -> None:
    holdouts = len(total) - 2 * adopters
    for row in range(holdouts + -holdouts % LINE):  # a whole line takes less time than part of one
        tagged, untagged = least[row], FLOOR
        for kind in range(TYPES):
            untagged, tagged = untagged + weights[kind] * (np.float32(1) - tagged), doubled(tagged)
        total[row] = untagged
    earlier, last = least[holdouts:], least[holdouts + adopters :]
    unshown, shown = total[holdouts:], total[holdouts + adopters :]
    for row in range(adopters):
        before, during, never, then = earlier[row], last[row], FLOOR, FLOOR
        for kind in range(TYPES):
            waited = weights[kind] * (np.float32(1) - before)
            never, then = never + waited * (np.float32(1) - during), then + waited * during
            before, during = doubled(before), doubled(during)
        unshown[row], shown[row] = never, then


@lean_part
def set_odds(evidence: Evidence, prior: Prior, parameters: Floats, work: Work) -> None:
    """Each response's chance of tagging the adopting post, over that of no post being tagged."""
    mixed, shares, odds = work.mixed, work.shares[0], work.odds
    for adoption, group in enumerate(evidence.group):
        row, unshown = mixed.shape[1] - 2 * len(odds) + adoption, shares[group, IMMUNE]
        for kind in range(IMMUNE):
            unshown += shares[group, kind] * mixed[kind, row]
        odds[adoption, SIMPLE], odds[adoption, COMPLEX] = TINY * evidence.is_seen[adoption], 0.0
        for kind in range(IMMUNE):
            chance = shares[group, kind] * mixed[kind, row + len(odds)] / unshown
            if kind == TWIN:
                odds[adoption, SPONTANEOUS] = 0.0 if evidence.is_seen[adoption] else chance
            else:
                mechanism = SIMPLE if parameters[FORM + kind] < prior.simple_forms else COMPLEX
                odds[adoption, mechanism] += chance * (1 - parameters[REPOSTED])


@lean_part
def log_likelihood(
    evidence: Evidence, work: Work, reposted: float, rows: tuple[int, int, int], version: int
) -> float:
    """The log chance of every ego's posts, but for the term of minus the outside rates' sum.

    `version` is 0 for the present shares and outside hazards, and 1 for the proposed.
    """
    mixed, shares, spare = work.mixed, work.shares[version], work.mixed[-1]
    adopters = len(evidence.group)
    holdouts, total, summed = len(spare) - 2 * adopters, 0.0, evidence.block_offsets[0]
    weights = evidence.block_weight
    for block, weight in enumerate(weights):
        start, end = evidence.block_offsets[block], evidence.block_offsets[block + 1]
        own, terms = shares[evidence.block_group[block]], spare[start:]
        a, b, c, d = (
            np.float32(own[0]),
            np.float32(own[1]),
            np.float32(own[TWIN]),
            np.float32(own[IMMUNE]),
        )
        x, y, z = mixed[rows[0], start:], mixed[rows[1], start:], mixed[rows[TWIN], start:]
        for row in range(end - start):
            terms[row] = a * x[row] + b * y[row] + c * z[row] + d
        if start >= holdouts:
            x, y, z = x[adopters:], y[adopters:], z[adopters:]
            hazard = work.hazard[version, start - holdouts :]
            is_seen = evidence.is_seen[start - holdouts :]
            for row in range(end - start):
                social = a * x[row] + b * y[row]
                outside = c * z[row] + np.float32(max(hazard[row], 0.0)) * terms[row]
                own_words = np.float32(1 - reposted) * social + outside
                terms[row] = np.float32(TINY) + (
                    np.float32(reposted) * social if is_seen[row] else own_words
                )
        if block + 1 == len(weights) or weights[block + 1] != weight:
            total, summed = total + weight * _sum_of_logs(spare[summed:end]), end
    return total


@lean_part
def _sum_of_logs(terms: Singles) -> float:
    """Add the terms' binary exponents and multiply their mantissas, so that one logarithm will do.

    A mantissa is under 2, so a thousand of them cannot overflow.
    """
    total = 0.0
    for start in range(0, len(terms), 1000):
        part, exponent, product = terms[start : start + 1000], np.int64(0), np.float64(1)
        for row in range(len(part)):
            bits = np.float32(part[row]).view(np.int32)
            exponent += (bits >> 23) - 127
            product *= np.int32(bits & 0x007FFFFF | 0x3F800000).view(np.float32)
        total += math.log(product) + exponent * math.log(2)
    return total
