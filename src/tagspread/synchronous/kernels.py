"""The compiled loops of the synchronous model.

A run jumps from event to event rather than visiting every node at every step. A neighbour who
gives one stimulus a step, each succeeding with chance β, first succeeds after a geometric wait,
and so does spontaneous adoption. Drawing those waits gives the same process in time proportional
to the edges, however many steps it lasts.
"""

import heapq

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel
from tagspread.simulation.cascade import NEVER

Integers = NDArray[np.integer]
Floats = NDArray[np.float64]

LAST_STEP = 2**53  # floats count exactly up to here
UNREACHABLE = np.iinfo(np.int32).max


@kernel
def neighbours_needed(degree: Integers, phi: Floats) -> NDArray[np.int32]:
    """The fewest infected neighbours whose share is at least φ; unreachable where φ is NaN."""
    needed = np.full(len(degree), UNREACHABLE, np.int32)
    for node in range(len(degree)):
        if degree[node] > 0 and not np.isnan(phi[node]):
            # Not the ceiling of the product, which rounding can push over: 100 × 0.07 > 7.
            count = int(degree[node] * phi[node])
            needed[node] = count + (count / degree[node] < phi[node])
    return needed


@kernel
def _first_success(step: int, chance: float, rng: np.random.Generator) -> int:
    """The step after `step` at which one trial a step first succeeds."""
    failures = np.log1p(-rng.random()) / np.log1p(-chance)
    return step + 1 + int(min(failures, LAST_STEP))


@kernel
def _spontaneous_steps(rate: Floats, rng: np.random.Generator) -> NDArray[np.int64]:
    steps = np.full(len(rate), LAST_STEP + 1, np.int64)
    for node in np.flatnonzero(rate):
        steps[node] = _first_success(0, rate[node], rng)
    return steps


@kernel
def _count_stimuli(
    audience: Integers, needed: NDArray[np.int32], convinced: NDArray[np.int32], size: int
) -> int:
    """Tell nodes of one more infected neighbour, and append those whose threshold it meets."""
    for follower in audience:
        node = np.uint32(follower)  # an unsigned index is not checked for counting from the end
        needed[node] -= 1
        # Writing always and advancing by the test avoids a branch that cannot be predicted.
        convinced[np.uint32(size)] = node
        size += needed[node] == 0
    return size


@kernel
def _schedule_stimuli(
    audience: Integers,
    step: int,
    beta: Floats,
    due: NDArray[np.int64],
    agenda: list[tuple[int, np.int64]],
    rng: np.random.Generator,
) -> None:
    """Bring forward the adoption of simple nodes whom a neighbour infected at `step` convinces."""
    for node in audience:
        if beta[node] > 0 and due[node] > step + 1:
            success = _first_success(step, beta[node], rng)
            if success < due[node]:
                due[node] = success
                heapq.heappush(agenda, (success, np.int64(node)))


@kernel
def spread(
    offsets: Integers,
    followers: Integers,
    beta: Floats,
    needed: NDArray[np.int32],
    spontaneous_rate: Floats,
    seeds: Integers,
    enough: int,
    last_step: int,
    rng: np.random.Generator,
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Each node's adoption step, or NEVER, and whether it adopted spontaneously.

    The run ends with the step at which `enough` nodes have adopted. It uses up `needed`.
    """
    nodes = len(beta)
    any_simple = np.any(beta > 0)
    adopted_at = np.full(nodes, NEVER, np.int64)
    spontaneous_at = _spontaneous_steps(spontaneous_rate, rng)
    spontaneous_at[seeds] = 0
    due = spontaneous_at.copy()
    agenda = [(due[node], node) for node in np.flatnonzero(due <= last_step)]
    agenda.extend([(1, node) for node in np.flatnonzero(needed == 0)])
    heapq.heapify(agenda)

    adopters = np.empty(nodes, np.int32)
    convinced = np.empty(nodes + 1, np.int32)
    adopted = waiting = step = 0
    while adopted < enough and (waiting > 0 or len(agenda) > 0):
        step = step + 1 if waiting > 0 else agenda[0][0]
        if step > last_step:
            break
        before = adopted
        while len(agenda) > 0 and agenda[0][0] == step:
            node = heapq.heappop(agenda)[1]
            if adopted_at[node] == NEVER:
                adopted_at[node], adopters[adopted] = step, node
                adopted += 1
        for node in convinced[:waiting]:
            if adopted_at[node] == NEVER:
                adopted_at[node], adopters[adopted] = step, node
                adopted += 1
        waiting = 0
        for node in adopters[before:adopted]:
            audience = followers[offsets[node] : offsets[node + 1]]
            waiting = _count_stimuli(audience, needed, convinced, waiting)
            if any_simple:
                _schedule_stimuli(audience, step, beta, due, agenda, rng)
    return adopted_at, adopted_at == spontaneous_at


@kernel
def exposures(offsets: Integers, followers: Integers, adopted_at: Integers) -> Floats:
    """What each adopter saw, from the lead in steps of every neighbour infected before them.

    The rows are: the number of leads, their sum, sum of squares, greatest, least, and the
    number of leads above one.
    """
    seen = np.zeros((6, len(adopted_at)))
    count, total, squares, greatest, least, earlier = seen
    for source in np.flatnonzero(adopted_at != NEVER):
        for node in followers[offsets[source] : offsets[source + 1]]:
            lead = float(adopted_at[node] - adopted_at[source])
            if lead > 0:
                least[node] = min(least[node], lead) if count[node] else lead
                greatest[node] = max(greatest[node], lead)
                count[node] += 1
                total[node] += lead
                squares[node] += lead * lead
                earlier[node] += lead > 1
    return seen
