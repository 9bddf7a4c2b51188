"""DCE by sampling, for histories too wide to eliminate.

A world says which links are up, and a machine word holds 64 worlds. Plain sampling never sees a
long trace survive, nor a history with many short traces fail. So worlds are drawn given failure,
and in them each trace is forced up in turn. A link's DCE is then a sum over its traces:

    P(failure) / P(link down) × Σ P(the trace's other links are up) × share,

where the share is that of worlds in which the link is down, forcing the trace up raises no trace
without the link, and no earlier trace, so that each world counts once.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel
from tagspread.ranking.history import Flags, Floats, Integers
from tagspread.ranking.incidence import Incidence

Worlds = NDArray[np.uint64]

_ALL = np.uint64(2**64 - 1)
_WORK = 6e10  # operations on a word, for a whole history
_DRAW_COST = 600  # of one step of a trace in 64 worlds, in the same operations
_FEWEST_BATCHES, _MOST_BATCHES = 64, 512
_MOST_WORDS = 32  # in a batch
_PILOTS = 4
_LEAST_PROPOSAL = 0.2  # as a share of a link's chance: keeps the weights from growing heavy tails


class SampledEffects(NamedTuple):
    """DCE and its standard error by link, and the chances that the history succeeds and fails."""

    dce: Floats
    errors: Floats
    success: float
    failure: float


def sample(
    incidence: Incidence, chances: Floats, effort: float, rng: np.random.Generator
) -> SampledEffects:
    """The batches are independent and unbiased, so their spread gives the standard error.

    A link that is never down has no estimate.
    """
    trace_chances = np.multiply.reduceat(chances[incidence.links], incidence.trace_starts[:-1])
    forcing, batches, words = _afford(incidence, effort)
    # Certain links come first, so that a later one can go down for them; then the busiest.
    order = np.lexsort((-np.diff(incidence.link_starts), chances < 1))
    ahead = chances
    for _ in range(_PILOTS):
        worlds, _ = _failing_worlds(incidence, chances, ahead, order, words, rng)
        ahead = (ahead + _share_up(worlds)) / 2

    estimates, weights = np.empty((batches, len(chances))), np.empty(batches)
    for batch in range(batches):
        worlds, weights[batch] = _failing_worlds(incidence, chances, ahead, order, words, rng)
        if forcing:
            shares = _forced_shares(incidence, worlds, trace_chances) / chances
        else:
            shares = _share_up(_pivotal(incidence, worlds))
        estimates[batch] = weights[batch] * shares

    means, failure = estimates.mean(axis=0), float(weights.mean())
    scale = np.where(means > 0, means, 1)  # the squares of tiny values would underflow
    errors = scale * (estimates / scale).std(axis=0, ddof=1) / np.sqrt(batches)
    likeliest = np.maximum.reduceat(trace_chances[incidence.traces], incidence.link_starts[:-1])
    # An error is at least the worth of one more hit, so that a link never hit does not claim 0 ± 0.
    one_hit = failure * (likeliest / chances if forcing else 1) / (64 * words * batches)
    down = np.where(chances < 1, 1 - chances, np.nan)
    success = (
        1 - failure if failure < 0.9 else _rare_success(incidence, chances, trace_chances, rng)
    )
    return SampledEffects(means / down, np.hypot(errors, one_hit) / down, success, failure)


def count_up(worlds: Worlds) -> Integers:
    """In how many worlds each row is up."""
    counts: Integers = np.bitwise_count(worlds).sum(axis=-1, dtype=np.int64)
    return counts


def _share_up(worlds: Worlds) -> Floats:
    shares: Floats = count_up(worlds) / (64 * worlds.shape[1])
    return shares


def _afford(incidence: Incidence, effort: float) -> tuple[bool, int, int]:
    """Whether to force traces up, and the batches and words per batch that the budget buys.

    Forcing visits every pair of traces that overlap. Where those are too many the traces are
    dense, and links are often pivotal without it.
    """
    steps, traces = len(incidence.links), incidence.trace_count
    pairs = min(float(np.square(np.diff(incidence.link_starts)).sum()), float(traces) ** 2)
    forcing_cost = 3 * pairs * steps / traces
    budget = max(effort, 0.05) * _WORK
    forcing = forcing_cost * _FEWEST_BATCHES * 8 <= 4 * budget
    words = budget / (_DRAW_COST * steps + forcing * forcing_cost)
    per_batch = int(np.clip(words // _FEWEST_BATCHES, 1, _MOST_WORDS))
    most = max(_FEWEST_BATCHES, _MOST_BATCHES * effort)
    return forcing, int(np.clip(words // per_batch, _FEWEST_BATCHES, most)), per_batch


def _failing_worlds(
    incidence: Incidence,
    chances: Floats,
    ahead: Floats,
    order: Integers,
    words: int,
    rng: np.random.Generator,
) -> tuple[Worlds, float]:
    """Worlds drawn given failure, shape (links, words), and an unbiased estimate of its chance."""
    draws = rng.random((len(chances), 64 * words), np.float32)
    up, weights = _propose(incidence, chances, ahead, order, draws)
    running = np.cumsum(weights)
    marks = (np.arange(len(weights)) + rng.random()) * (running[-1] / len(weights))
    chosen = np.searchsorted(running, marks).clip(max=len(weights) - 1)
    return np.packbits(up.take(chosen, axis=1), axis=1).view(np.uint64), float(weights.mean())


@kernel
def _propose(
    incidence: Incidence,
    chances: Floats,
    ahead: Floats,
    order: Integers,
    draws: NDArray[np.float32],
) -> tuple[Flags, Floats]:
    """Settle the links in order, never completing a trace, and weigh each world for that.

    A link goes up less often the nearer its traces are to completion, as judged by `ahead`, the
    chances that the links still to come will be up.
    """
    trace_starts, _, link_starts, traces = incidence
    count = draws.shape[1]
    to_come = np.ones(len(trace_starts) - 1)
    completion = np.empty(len(traces))
    for link in order[::-1]:
        for step in range(link_starts[link], link_starts[link + 1]):
            completion[step] = to_come[traces[step]]
            to_come[traces[step]] *= min(ahead[link], 0.95)
    intact = np.ones((len(to_come), count), np.bool_)
    up = np.empty(draws.shape, np.bool_)
    weights, spared = np.ones(count), np.empty(count)
    for link in order:
        spared[:] = 1
        for step in range(link_starts[link], link_starts[link + 1]):
            row, risk = intact[traces[step]], completion[step]
            for world in range(count):
                spared[world] *= 1 - risk * row[world]
        chance, state, draw = chances[link], up[link], draws[link]
        for world in range(count):
            odds = chance * spared[world]
            proposal = max(odds / (odds + (1 - chance)), _LEAST_PROPOSAL * chance) if odds else 0.0
            rises = draw[world] < proposal
            state[world] = rises
            weights[world] *= (chance if rises else 1 - chance) / (
                proposal if rises else 1 - proposal
            )
        for step in range(link_starts[link], link_starts[link + 1]):
            row = intact[traces[step]]
            for world in range(count):
                row[world] &= state[world]
    return up, weights


@kernel
def _forced_shares(incidence: Incidence, worlds: Worlds, trace_chances: Floats) -> Floats:
    """By link, the sum over its traces of the trace's chance times the share described above."""
    trace_starts, links, link_starts, traces = incidence
    words = worlds.shape[1]
    shares = np.zeros(len(worlds))
    forced_by, last_seen_in = np.full(len(worlds), -1), np.full(len(worlds), -1)
    visited = np.full(len(trace_chances), -1)
    counted = np.empty_like(worlds)  # by link of the forced trace, the worlds that count so far
    raised = np.empty(words, np.uint64)
    for trace in range(len(trace_chances)):
        members = links[trace_starts[trace] : trace_starts[trace + 1]]
        visited[trace] = trace
        for link in members:
            forced_by[link] = trace
            counted[link] = _ALL
            _discount(counted[link], worlds[link])
        # No trace is up to begin with, so only one that shares a link with this one can rise.
        for shared in members:
            for other in traces[link_starts[shared] : link_starts[shared + 1]]:
                if visited[other] == trace:
                    continue
                visited[other] = trace
                raised[:] = _ALL
                for link in links[trace_starts[other] : trace_starts[other + 1]]:
                    last_seen_in[link] = other
                    if forced_by[link] != trace:
                        _require(raised, worlds[link])
                for link in members:
                    if other < trace or last_seen_in[link] != other:
                        _discount(counted[link], raised)
        for link in members:
            shares[link] += trace_chances[trace] * _bits_set(counted[link]) / (64 * words)
    return shares


@kernel
def _require(kept: Worlds, required: Worlds) -> None:
    for word in range(len(kept)):
        kept[word] &= required[word]


@kernel
def _discount(kept: Worlds, dropped: Worlds) -> None:
    for word in range(len(kept)):
        kept[word] &= ~dropped[word]


@kernel
def _pivotal(incidence: Incidence, worlds: Worlds) -> Worlds:
    """The worlds in which a link is the only one down in some trace."""
    pivotal = np.zeros_like(worlds)
    for trace in range(len(incidence.trace_starts) - 1):
        members = incidence.links[incidence.trace_starts[trace] : incidence.trace_starts[trace + 1]]
        for word in range(worlds.shape[1]):
            once = twice = np.uint64(0)
            for link in members:
                twice |= once & ~worlds[link, word]
                once |= ~worlds[link, word]
            for link in members:
                pivotal[link, word] |= ~worlds[link, word] & ~twice
    return pivotal


@kernel
def _bits_set(worlds: Worlds) -> int:
    count = 0
    for word in worlds:
        while word:
            word &= word - np.uint64(1)
            count += 1
    return count


def _rare_success(
    incidence: Incidence, chances: Floats, trace_chances: Floats, rng: np.random.Generator
) -> float:
    """Karp and Luby's estimate: force a trace up, and share the world among the traces then up."""
    total = float(trace_chances.sum())
    if total == 0:
        return 0.0
    count = min(20_000, 200_000_000 // len(incidence.links))
    shares = np.empty(count)
    for draw, trace in enumerate(rng.choice(len(trace_chances), count, p=trace_chances / total)):
        up = rng.random(len(chances)) < chances
        up[incidence.links[incidence.trace_starts[trace] : incidence.trace_starts[trace + 1]]] = (
            True
        )
        shares[draw] = (
            1 / np.logical_and.reduceat(up[incidence.links], incidence.trace_starts[:-1]).sum()
        )
    return total * float(shares.mean())
