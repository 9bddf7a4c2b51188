"""What the sampler's parameters are, where a chain is, and what it keeps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import lean_part
from tagspread.posterior.likelihood import Singles
from tagspread.posterior.responses import Floats

Integers = NDArray[np.int64]
Random = np.random.Generator

# An ego is of one of four kinds. Two respond to their followees, each by a form that may be simple
# or complex. The twin responds to the crowd, and the immune respond to neither.
TWIN, IMMUNE = 2, 3
# The parameters of these kinds are one vector, with an entry for each kind after each of these
# names. The first five are places on their grids. The first two kinds share HALF_LIFE and Q, and
# the twin's Q is its partition. ODDS are the logarithms of the kinds' unnormalised shares, and each
# group has three entries of TILT, zero or less, which are added to them. REPOSTED is the share of
# transmissions that are reposts.
HALF_LIFE, Q, FORM, CENTRE, SPREAD, ODDS, REPOSTED, TILT = 0, 3, 6, 9, 12, 15, 19, 20
ABSENT = -np.inf  # the odds of a kind that no ego is of
# An adoption's cause is one that it may share with others, one of these, or LONE less its family.
CROWD, SOCIAL, LONE = -1, -2, -3
# What a run of sweeps leaves as it is.
NOTHING, OUTSIDE, RESPONSES = range(3)

TINY = 1e-30


class State(NamedTuple):
    """Where a chain is. `run_chain` updates it in place."""

    parameters: Floats
    cause: Integers  # of each adoption
    concentration: Singles  # of each family of outside causes


class Draws(NamedTuple):
    """Arrays with a row for each adoption are sums over the draws."""

    adoptions: NDArray[np.int32]  # (draws, groups, 3): how many are due to each mechanism
    parameters: Floats  # (draws, parameters)
    causes: Floats  # (adoptions, 3): the probability of each mechanism
    outside_hazard: Floats  # (adoptions,), of the adopting post
    strengths: Floats  # (draws, 3): about how many adoptions each kind would bring
    fit: Floats  # (draws,): the log-likelihood


class Work(NamedTuple):
    """Room for what follows from the state."""

    moves: Integers
    guide: Floats  # see `learnt_guide`
    mixed: Singles  # (7, rows): each row's chance by kind, the same as proposed, and a spare
    type_weights: Singles  # (types,), of the kind that is being mixed
    shares: Floats  # (2, groups and then their mean, kinds): now and as proposed
    strengths: Floats  # (2, kinds that respond): likewise
    odds: Floats  # (adoptions, 3): the hazard of simple and complex contagion and of the crowd
    lone: Floats  # (adoptions,): the outside hazard from causes that no other adoption shares
    hazard: Floats  # (2, adoptions): the whole outside hazard, now and as proposed
    weight: Floats  # (causes,): a cause's rate, or what stands for it when it is integrated out
    proposed: Floats  # (parameters,)
    tables: Floats  # (families,)
    shapes: Floats  # (1,): the sum of the prior shapes of the causes that are not idle
    active: Integers  # the causes that are not idle come first


@lean_part
def places_of(parameters: Floats, kind: int) -> tuple[int, int, int, int]:
    life, q = int(parameters[HALF_LIFE + kind]), int(parameters[Q + kind])
    return life, q, int(parameters[FORM + kind]), int(parameters[SPREAD + kind])


@lean_part
def copy(target: NDArray[np.floating], values: NDArray[np.floating]) -> None:
    for place in range(len(values)):
        target[place] = values[place]
