"""DCE in a graph, from who is reached: no path is ever listed."""

import numpy as np

from tagspread.compiled import kernel
from tagspread.ranking.dag import Dag
from tagspread.ranking.effects import Effects
from tagspread.ranking.elimination import eliminate
from tagspread.ranking.factor_graphs import graph_circuit
from tagspread.ranking.history import Integers
from tagspread.ranking.sampling import Worlds, count_up

_WORK = 2e9  # random words and visits to an arc, for a whole history
_MOST_WORDS = 2**17
_BATCH_CELLS = 2**20
_CHANCE_BITS = 32


def dag_effects(dag: Dag, effort: float, rng: np.random.Generator) -> Effects:
    """Exact where the graph's width allows, and otherwise sampled."""
    solution = eliminate([graph_circuit(dag.tails, dag.heads, dag.owners)], dag.chances, effort)
    if solution is None:
        return _sample(dag, effort, rng)
    # A circuit's rounding stays near the last digit of the rarer outcome, which no sample beats.
    failure, success, *dce = np.where(solution.values < 8 * solution.rounding, 0, solution.values)
    return Effects(np.array(dce), np.zeros(len(dce)), np.ones(len(dce), np.bool_), success, failure)


def _sample(dag: Dag, effort: float, rng: np.random.Generator) -> Effects:
    """In a failed world, an arc is pivotal if its tail is reached and its head reaches the end."""
    chances = np.append(dag.chances, 1)[dag.owners]
    levels = np.round(chances * 2**_CHANCE_BITS).astype(np.int64)
    draws = np.where(chances < 1, _CHANCE_BITS + 1 - np.frexp(levels & -levels)[1], 0)
    effort = max(effort, 0.05)
    words = min(effort * _WORK / (draws + 4).sum(), effort * _MOST_WORDS)
    per_batch = int(np.clip(_BATCH_CELLS // len(chances), 1, 256))
    batches = max(int(words // per_batch), 1)
    pivotal, failures = np.zeros(len(chances)), 0
    for _ in range(batches):
        worlds = _draw(levels, per_batch, rng)
        reached, reaching = _reach(dag.tails, dag.heads, worlds)
        failed = ~reached[dag.target]
        failures += int(count_up(failed))
        pivotal += count_up(reached[dag.tails] & reaching[dag.heads] & failed)
    count = 64 * per_batch * batches
    shares = pivotal[dag.arcs] / count
    down = np.where(dag.chances < 1, 1 - dag.chances, np.nan)
    errors = np.sqrt(shares * (1 - shares) / count + count**-2.0)  # at least the worth of one hit
    failure = failures / count
    return Effects(
        shares / down, errors / down, np.zeros(len(down), np.bool_), 1 - failure, failure
    )


def _draw(levels: Integers, words: int, rng: np.random.Generator) -> Worlds:
    """Bits that are set with chance `levels` / 2³², built from the binary digits of that chance.

    Going up from the lowest digit, a 1 moves the chance halfway to 1 and a 0 halves it.
    """
    worlds = np.zeros((len(levels), words), np.uint64)
    for digit in range(_CHANCE_BITS):
        begun = np.flatnonzero(levels & ((2 << digit) - 1))
        coins = rng.integers(2**64, size=(len(begun), words), dtype=np.uint64)
        ones = (levels[begun, None] >> digit & 1).astype(np.bool_)
        worlds[begun] = np.where(ones, worlds[begun] | coins, worlds[begun] & coins)
    worlds[levels == 2**_CHANCE_BITS] = ~np.uint64(0)
    return worlds


@kernel
def _reach(tails: Integers, heads: Integers, worlds: Worlds) -> tuple[Worlds, Worlds]:
    """By vertex, the worlds in which the source reaches it, and in which it reaches the target."""
    reached = np.zeros((heads[-1] + 1, worlds.shape[1]), np.uint64)
    reaching = np.zeros_like(reached)
    reached[0] = reaching[-1] = ~np.uint64(0)
    for arc in range(len(tails)):
        back = len(tails) - 1 - arc
        for word in range(worlds.shape[1]):
            reached[heads[arc], word] |= reached[tails[arc], word] & worlds[arc, word]
            reaching[tails[back], word] |= reaching[heads[back], word] & worlds[back, word]
    return reached, reaching
