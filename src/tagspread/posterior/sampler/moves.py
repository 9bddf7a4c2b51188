"""The moves on the responses: which a sweep makes, and on which kinds of ego."""

import math

import numpy as np

from tagspread.compiled import lean_part
from tagspread.posterior.responses import Floats
from tagspread.posterior.sampler.state import NOTHING, Integers, Random

# The first three change one kind's strength, and another kind or the outside causes make up for it.
# The next five keep the strengths, or nearly. A split shares out afresh the strength of the twin
# and another kind, and a hand-over trades adoptions with one outside cause.
STRENGTH, SHARE, PRESENCE, SHAPE, TIMING, SWAP, RIDGE, GROUP, SPLIT, HAND_OVER = range(10)
_MOVES = (
    *(STRENGTH, SHAPE, SPLIT, PRESENCE, TIMING, SWAP, SPLIT),
    *(SHARE, RIDGE, PRESENCE, SHAPE, SPLIT, SWAP),
)
_GROUP_MOVES, _HAND_OVERS = 2, 5  # in each sweep; the first is for each group but one
MINOR = 0.5  # a kind that would bring fewer adoptions is not kept at a like strength


def sweep_moves(groups: int, hold: int) -> Integers:
    """A sweep's proposals. Hand-overs come last, as they outdate the list of active causes."""
    hand_overs = [HAND_OVER] * _HAND_OVERS * (hold == NOTHING)
    return np.array([*_MOVES, *[GROUP] * _GROUP_MOVES * (groups - 1), *hand_overs])


@lean_part
def pick_kind(move: int, strengths: Floats, rng: Random) -> int:
    """One of the kinds that a move can act on, or -1. The move keeps their number as it is."""
    least = -1.0 if move in (PRESENCE, SPLIT) else 0.0 if move < PRESENCE else MINOR
    count = 0
    for strength in strengths:
        count += strength > least
    left = int(rng.random() * count)
    for kind, strength in enumerate(strengths):
        left -= strength > least
        if left < 0:
            return kind
    return -1


@lean_part
def random_step(rng: Random) -> float:
    """Steps come in every size, since a parameter may be pinned down or free over many decades."""
    return float(rng.standard_normal() * 0.1 * math.exp(3.7 * rng.random()))
