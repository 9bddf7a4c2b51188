"""DCE where plain sampling sees too little: on long traces, and when failure or success is rare.

Worlds are drawn given failure, and in them each trace is forced up in turn. A link's DCE is then a
sum over its traces:

    P(failure) / P(link down) × Σ P(the trace's other links are up) × share,

where the share is that of worlds in which the link is down, forcing the trace up raises no trace
without the link, and no earlier trace, so that each world counts once.
"""

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel
from tagspread.ranking.circuits import Circuit
from tagspread.ranking.history import Flags, Floats, Integers
from tagspread.ranking.incidence import Incidence
from tagspread.ranking.sampling import Sample, Worlds, count_up, pivotal_worlds

_WORK = 6e10  # operations on a word at effort 1, which take about two seconds
_DRAW_COST = 600  # operations that it takes to draw one step of a trace in 64 worlds
_LEAST_FORCING_WORK = 1e9  # forcing that costs no more than this is done at any effort
_FEWEST_BATCHES = 64  # enough for their spread to give a standard error to within a tenth
_MOST_WORDS = 32  # in a batch, so that its worlds stay in the processor's cache
_MOST_WORDS_IN_ALL = 2**14  # at effort 1; a small history gains nothing from more
_PILOTS = 4  # batches that only learn how often each link is up given failure
_LEAST_PROPOSAL = 0.2  # as a share of a link's chance: keeps the weights from growing heavy tails
_MOST_AHEAD = 0.95  # no link still to come is taken as certain, for the same reason
_ROUGH = 0.01  # if success is rarer than this, or 1 − failure less sharp, it is sampled itself
_SUCCESS_DRAWS = 4_000  # these give the chance of a rare success to about 1%
_SUCCESS_WORK = 200_000_000  # steps that those draws may visit in all


def sample_rare_events(
    incidence: Incidence, circuit: Circuit, chances: Floats, effort: float, rng: np.random.Generator
) -> Sample:
    """Estimate from independent, unbiased batches, whose spread gives the standard errors."""
    trace_chances = np.multiply.reduceat(chances[incidence.links], incidence.trace_starts[:-1])
    forcing, batches, words = _afford(incidence, effort)
    # Certain links come first, so that a later one can go down for them; then the busiest.
    order = np.lexsort((-np.diff(incidence.link_starts), chances < 1))
    ahead = chances
    for _ in range(_PILOTS):
        worlds, _ = _failing_worlds(incidence, chances, ahead, order, words, rng)
        ahead = (ahead + count_up(worlds) / (64 * words)) / 2

    estimates = np.ones((batches, len(chances) + 1))  # failure comes first
    for estimate in estimates:
        worlds, weight = _failing_worlds(incidence, chances, ahead, order, words, rng)
        if forcing:
            estimate[1:] = _forced_hits(incidence, worlds, trace_chances) / chances / (64 * words)
        else:
            estimate[1:] = count_up(pivotal_worlds(circuit, worlds))[:-1] / (64 * words)
        estimate *= weight

    means = estimates.mean(axis=0)
    scale = np.where(means > 0, means, 1)  # the squares of tiny values would underflow
    errors = scale * (estimates / scale).std(axis=0, ddof=1) / np.sqrt(batches)
    likeliest = np.maximum.reduceat(trace_chances[incidence.traces], incidence.link_starts[:-1])
    # An error is at least the worth of one more hit, so that a link never hit does not claim 0 ± 0.
    one_hit = means[0] * (likeliest / chances if forcing else 1) / (64 * words * batches)
    down = np.where(chances < 1, 1 - chances, np.nan)
    success = (1 - means[0], errors[0])
    if success[1] > _ROUGH * success[0] or trace_chances.sum() < _ROUGH:
        success = _rare_success(incidence, chances, trace_chances, rng)
    return Sample(
        np.concatenate([[means[0], success[0]], means[1:] / down]),
        np.concatenate([[errors[0], success[1]], np.hypot(errors[1:], one_hit) / down]),
    )


def _afford(incidence: Incidence, effort: float) -> tuple[bool, int, int]:
    """Decide whether to force traces up, and how many batches of how many words to draw.

    Forcing visits every pair of traces that overlap. Where those are too many the traces are
    dense, and links are often pivotal without it.
    """
    steps, traces = len(incidence.links), incidence.trace_count
    pairs = min(float(np.square(np.diff(incidence.link_starts)).sum()), float(traces) ** 2)
    forcing_cost = 3 * pairs * steps / traces  # a pair reads one trace and updates the other
    forcing = forcing_cost * _FEWEST_BATCHES <= max(effort * _WORK / 2, _LEAST_FORCING_WORK)
    words = effort * min(_WORK / (_DRAW_COST * steps + forcing * forcing_cost), _MOST_WORDS_IN_ALL)
    per_batch = int(np.clip(words // _FEWEST_BATCHES, 1, _MOST_WORDS))
    return forcing, max(int(words // per_batch), _FEWEST_BATCHES), per_batch


def _failing_worlds(
    incidence: Incidence,
    chances: Floats,
    ahead: Floats,
    order: Integers,
    words: int,
    rng: np.random.Generator,
) -> tuple[Worlds, float]:
    """Draw worlds given failure, in shape (links, words), and estimate its chance without bias."""
    draws = rng.random((len(chances), 64 * words), np.float32)
    up, weights = np.empty(draws.shape, np.bool_), np.ones(64 * words)
    _propose(incidence, chances, ahead.clip(max=_MOST_AHEAD), order, draws, up, weights)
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
    up: Flags,
    weights: Floats,
) -> None:
    """Fill `up` link by link, never completing a trace, and correct for that in `weights`.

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
            to_come[traces[step]] *= ahead[link]
    intact = np.ones((len(to_come), count), np.bool_)
    spared = np.empty(count)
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


@kernel
def _forced_hits(incidence: Incidence, worlds: Worlds, trace_chances: Floats) -> Floats:
    """Sum, over each link's traces, the trace's chance times the worlds that count (see above)."""
    trace_starts, links, link_starts, traces = incidence
    words = worlds.shape[1]
    hits = np.zeros(len(worlds))
    forced_by, last_seen_in = np.full(len(worlds), -1), np.full(len(worlds), -1)
    visited = np.full(len(trace_chances), -1)
    counted = np.empty(worlds.shape, np.uint64)  # by link of the forced trace
    raised = np.empty(words, np.uint64)
    for trace in range(len(trace_chances)):
        members = links[trace_starts[trace] : trace_starts[trace + 1]]
        visited[trace] = trace
        for link in members:
            forced_by[link] = trace
            for word in range(words):
                counted[link, word] = ~worlds[link, word]
        # No trace is up to begin with, so only one that shares a link with this one can rise.
        for shared in members:
            for other in traces[link_starts[shared] : link_starts[shared + 1]]:
                if visited[other] == trace:
                    continue
                visited[other] = trace
                raised[:] = ~np.uint64(0)
                for link in links[trace_starts[other] : trace_starts[other + 1]]:
                    last_seen_in[link] = other
                    for word in range(words if forced_by[link] != trace else 0):
                        raised[word] &= worlds[link, word]
                for link in members:
                    for word in range(words if other < trace or last_seen_in[link] != other else 0):
                        counted[link, word] &= ~raised[word]
        for link in members:
            hits[link] += trace_chances[trace] * _bits_set(counted[link])
    return hits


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
) -> tuple[float, float]:
    """Estimate the chance of success and its error, after Karp and Luby.

    Each draw forces one trace up, and shares its world among all the traces that are then up.
    """
    total, starts = float(trace_chances.sum()), incidence.trace_starts
    if total == 0:
        return 0.0, 0.0
    count = min(_SUCCESS_DRAWS, _SUCCESS_WORK // len(incidence.links))
    shares = np.empty(count)
    for draw, trace in enumerate(rng.choice(len(trace_chances), count, p=trace_chances / total)):
        up = rng.random(len(chances)) < chances
        up[incidence.links[starts[trace] : starts[trace + 1]]] = True
        shares[draw] = 1 / np.logical_and.reduceat(up[incidence.links], starts[:-1]).sum()
    return total * float(shares.mean()), total * float(shares.std()) / count**0.5
