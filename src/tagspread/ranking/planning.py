"""The order in which to multiply a network's factors and sum out its variables.

Every variable is binary. A table over variables in ascending order has the first as its lowest
bit, so a mask of bits says where a table's variables lie among those of a larger one.
"""

import heapq
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tagspread.ranking.history import Integers

Scope = tuple[int, ...]
Neighbours = dict[int, set[int]]

_WIDEST = 28
_MOST_ATTEMPTS = 24
_CELLS_PER_FACTOR_PLANNED = 40_000  # multiplications that take as long as ordering one factor


@dataclass(frozen=True)
class Plan:
    """Steps that each multiply two tables into a third, all laid out in one array.

    A step is the offsets of the two tables and of the result, their three masks, and the number
    of variables that the two span. The factors come first in the array, and the total last.
    """

    steps: Integers
    cells: int
    work: int


def plan(scopes: Sequence[Scope], most_cells: float) -> Plan | None:
    """The cheapest plan found, or None if it needs more than `most_cells` numbers in memory."""
    neighbours: Neighbours = {}
    for scope in scopes:
        for variable in scope:
            neighbours.setdefault(variable, set()).update(scope)
    for variable, others in neighbours.items():
        others.remove(variable)

    rng = random.Random(0)
    best = _order(neighbours, _degree, rng)
    for attempt in range(1, _MOST_ATTEMPTS + 1):
        # Look further only while that costs less than the sums that it might save.
        worth = min(best[0], 4 * most_cells) if best[1] or attempt <= 2 else 0
        if attempt * len(scopes) * _CELLS_PER_FACTOR_PLANNED / 8 > worth:
            break
        best = min(best, _order(neighbours, _fill, rng))
    if not best[1]:
        return None
    found = _steps(scopes, best[1])
    return found if found.cells <= most_cells else None


def _degree(neighbours: Neighbours, variable: int) -> int:
    return len(neighbours[variable])


def _fill(neighbours: Neighbours, variable: int) -> int:
    """Twice the pairs of neighbours that summing the variable out would newly join."""
    around = neighbours[variable]
    return sum(len(around - neighbours[other]) - 1 for other in around)


def _order(
    graph: Neighbours, score: Callable[[Neighbours, int], int], rng: random.Random
) -> tuple[float, list[int]]:
    """The cost and order of always summing out the lowest score; no order if it gets too wide."""
    neighbours = {variable: set(others) for variable, others in graph.items()}
    queue: list[tuple[int, float, int]] = []
    latest = {}

    def enqueue(variable: int) -> None:
        if len(neighbours[variable]) < _WIDEST:
            latest[variable] = entry = (score(neighbours, variable), rng.random(), variable)
            heapq.heappush(queue, entry)
        else:
            latest.pop(variable, None)

    for variable in sorted(neighbours):
        enqueue(variable)
    cost, order = 0, []
    while queue:
        entry = heapq.heappop(queue)
        variable = entry[2]
        if latest.get(variable) is not entry:
            continue
        order.append(variable)
        around = neighbours.pop(variable)
        cost += 2 << len(around)
        for other in around:
            neighbours[other] |= around
            neighbours[other] -= {other, variable}
        for other in sorted(around):
            enqueue(other)
    return (float("inf"), []) if neighbours else (cost, order)


def _steps(scopes: Sequence[Scope], order: list[int]) -> Plan:
    """Bucket elimination, two tables at a time. A variable goes once no other table has it."""
    turn = {variable: index for index, variable in enumerate(order)}
    holders = Counter(variable for scope in scopes for variable in scope)
    buckets: list[list[tuple[Scope, int]]] = [[] for _ in range(len(order) + 1)]
    steps = []
    cells = work = 0

    def place(scope: Scope, offset: int, earliest: int) -> None:
        bucket = min(map(turn.__getitem__, scope), default=len(order))
        buckets[max(bucket, earliest)].append((scope, offset))

    for scope in scopes:
        place(scope, cells, 0)
        cells += 1 << len(scope)
    for index, bucket in enumerate(buckets):
        if not bucket:
            continue
        bucket.sort(key=lambda table: len(table[0]))
        scope, offset = bucket[0]
        for other, other_offset in bucket[1:]:
            spanned = sorted({*scope, *other})
            first = second = kept = 0
            remaining = []
            for place_of, variable in enumerate(spanned):
                in_first, in_second = variable in scope, variable in other
                first |= in_first << place_of
                second |= in_second << place_of
                holders[variable] -= in_first and in_second
                if holders[variable] > 1:
                    kept |= 1 << place_of
                    remaining.append(variable)
            steps.append((offset, other_offset, cells, first, second, kept, len(spanned)))
            scope, offset = tuple(remaining), cells
            cells += 1 << len(scope)
            work += 1 << len(spanned)
        if index < len(order):
            place(scope, offset, index + 1)
    return Plan(np.array(steps, np.int64), cells, work)
