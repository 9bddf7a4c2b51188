"""DCE by plain sampling, for histories that are too wide for exact elimination.

A *world* says which participants are up, and each bit of a machine word is one world. A
participant is *pivotal* in a failed world if raising it alone would bring success. Its DCE is the
share of such worlds, divided by its chance of being down.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel
from tagspread.ranking.circuits import Circuit
from tagspread.ranking.history import Floats, Integers

Worlds = NDArray[np.uint64]

LEAST_EFFORT = 0.05  # even at effort 0, a sampled value needs some worlds
_CHANCE_BITS = 32  # chances are rounded to this many binary digits, which no sample can notice
_BATCH_CELLS = 2**16  # words in each array of a batch, so that it stays in the processor's cache
_FEWEST_WORDS, _MOST_WORDS = 8, 256  # in a row of a batch: from one cache line to a long loop


class Sample(NamedTuple):
    """The chances of failure and of success, then each participant's DCE, with standard errors."""

    values: Floats
    errors: Floats


def sample_plainly(
    circuit: Circuit, chances: Floats, words: float, rng: np.random.Generator
) -> Sample:
    """Estimate from about 64 × `words` independent worlds. Who is never down gets no estimate."""
    levels = np.round(chances * 2**_CHANCE_BITS).astype(np.int64)
    tosses = np.where(levels, _CHANCE_BITS + 1 - np.frexp(levels & -levels)[1], 0)
    per_batch = int(np.clip(_BATCH_CELLS // len(circuit.tails), _FEWEST_WORDS, _MOST_WORDS))
    batches = max(int(words // per_batch), 1)
    hits = np.zeros(len(chances) + 1)
    for _ in range(batches):
        coins = rng.bit_generator.random_raw((int(tosses.sum()), per_batch))
        hits += count_up(pivotal_worlds(circuit, _draw(levels, tosses, coins)))
    count = 64 * per_batch * batches
    shares = np.concatenate([[hits[-1], count - hits[-1]], hits[:-1]]) / count
    # An error is at least the worth of one hit, so that a value never hit does not claim 0 ± 0.
    errors = np.sqrt(shares * (1 - shares) / count + count**-2.0)
    down = np.concatenate([[1, 1], np.where(chances < 1, 1 - chances, np.nan)])
    return Sample(shares / down, errors / down)


def count_up(worlds: Worlds) -> Integers:
    """Count, for each row, the worlds in which its bit is set."""
    counts: Integers = np.bitwise_count(worlds).sum(axis=-1, dtype=np.int64)
    return counts


@kernel
def _draw(levels: Integers, tosses: Integers, coins: Worlds) -> Worlds:
    """Make rows of bits that are set with chance `levels` / 2³², from rows of fair `coins`.

    Going up from the chance's lowest binary digit, a 1 moves it halfway to 1 and a 0 halves it.
    """
    worlds = np.empty((len(levels), coins.shape[1]), np.uint64)
    coin = 0
    for row in range(len(levels)):
        for word in range(coins.shape[1]):
            worlds[row, word] = -(levels[row] >> _CHANCE_BITS)  # all ones for a chance of 1
        for digit in range(_CHANCE_BITS - tosses[row], _CHANCE_BITS):
            one = np.uint64(-(levels[row] >> digit & 1))
            for word in range(coins.shape[1]):
                up, toss = worlds[row, word], coins[coin, word]
                worlds[row, word] = up & toss | one & (up | toss)
            coin += 1
    return worlds


@kernel
def pivotal_worlds(circuit: Circuit, worlds: Worlds) -> Worlds:
    """Mark the worlds in which each participant is pivotal, and in a last row those that fail.

    In a failed world, an arc is pivotal if the source reaches its tail and its head the target.
    """
    tails, heads, owners = circuit
    words, target, every = worlds.shape[1], heads[-1], ~np.uint64(0)
    reached = np.zeros((target + 1, words), np.uint64)
    reaching = np.zeros((target + 1, words), np.uint64)
    pivotal = np.zeros((len(worlds) + 1, words), np.uint64)
    for word in range(words):
        reached[0, word] = every
    for arc in range(len(tails)):
        tail, head, owner = tails[arc], heads[arc], owners[arc]
        for word in range(words):
            up = worlds[owner, word] if owner >= 0 else every
            reached[head, word] |= reached[tail, word] & up
    for word in range(words):
        reaching[target, word] = pivotal[-1, word] = ~reached[target, word]
    for arc in range(len(tails) - 1, -1, -1):
        tail, head, owner = tails[arc], heads[arc], owners[arc]
        for word in range(words):
            up = worlds[owner, word] if owner >= 0 else every
            reaching[tail, word] |= reaching[head, word] & up
        for word in range(words if owner >= 0 else 0):
            pivotal[owner, word] |= reached[tail, word] & reaching[head, word]
    return pivotal
