"""The order in which to multiply a factor graph's tables and sum out its variables.

A table's variables ascend, so a mask of bits says where they lie among those of a larger table.
"""

import heapq
import random
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from tagspread.ranking.factor_graphs import FactorGraph, Scope
from tagspread.ranking.history import Integers

Neighbours = dict[int, set[int]]

_WIDEST = 31  # a variable with this many neighbours makes any order hopeless, so it is not scored
_MOST_FACTORS = 60_000  # ordering more takes longer than sampling the history
_MOST_ATTEMPTS = 10  # further orders seldom beat the best of so many
_ORDERING_COST = 5_000  # ordering one factor takes as long as so many multiplications
_HOPELESS = 128  # no attempt is likely to shrink the first, quick order's cost by this factor
_NEAR = 16  # nor a later attempt to shrink the first attempt's cost by this one


class Plan(NamedTuple):
    """Steps that each multiply two tables into a third, all laid out in one array.

    A step is the offsets of the two tables and of the result, their three masks, and the number
    of variables that the two span. The factors come first in the array, and the total last.
    """

    graph: FactorGraph
    steps: Integers
    cells: int
    work: int


def find_plan(graphs: Iterable[FactorGraph], most_cells: float) -> Plan | None:
    """Return the cheapest plan found for any of the graphs, if it fits in `most_cells` numbers.

    The search goes on only while it costs less than the sums that it might save.
    """
    rng = random.Random(0)

    def improved(order: _Order, attempt: int) -> _Order:
        """Try least fill first, which is slower and mostly better, with ties broken afresh."""
        if attempt * len(order.graph.factors) * _ORDERING_COST > order.cost:
            return order
        return _order(order.graph, order.neighbours, _fill, rng, order.cost) or order

    best: _Order | None = None
    for graph in (graph for graph in graphs if len(graph.factors) <= _MOST_FACTORS):
        ceiling = _HOPELESS * min(most_cells, best.cost if best else most_cells)
        if quick := _order(graph, _neighbours(graph), _neighbour_count, rng, ceiling):
            found = improved(quick, 1)
            best = best if best and best.cost <= found.cost else found
            if best.cost < 2 * len(graph.factors) * _ORDERING_COST:
                break
    if best is None or best.cost > _NEAR * most_cells:
        return None
    for attempt in range(2, _MOST_ATTEMPTS + 1):
        best = improved(best, attempt)
    plan = _steps(best.graph, best.variables)
    return plan if plan.cells <= most_cells else None


class _Order(NamedTuple):
    """An order in which to sum out a graph's variables, and its cost in multiplications."""

    cost: float
    variables: list[int]
    graph: FactorGraph
    neighbours: Neighbours


def _neighbours(graph: FactorGraph) -> Neighbours:
    neighbours: Neighbours = {}
    for factor in graph.factors:
        for variable in factor.scope:
            neighbours.setdefault(variable, set()).update(factor.scope)
    return {variable: others - {variable} for variable, others in neighbours.items()}


def _neighbour_count(neighbours: Neighbours, variable: int) -> int:
    return len(neighbours[variable])


def _fill(neighbours: Neighbours, variable: int) -> int:
    """Count, twice, the pairs of neighbours that summing the variable out would newly join."""
    around = neighbours[variable]
    return sum([len(around - neighbours[other]) for other in around]) - len(around)


def _order(
    graph: FactorGraph,
    at_first: Neighbours,
    score: Callable[[Neighbours, int], int],
    rng: random.Random,
    ceiling: float,
) -> _Order | None:
    """Always sum out the variable with the lowest score, giving up at a cost of `ceiling`."""
    neighbours = {variable: set(others) for variable, others in at_first.items()}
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
    while queue and cost <= ceiling:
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
    return None if neighbours or cost > ceiling else _Order(cost, order, graph, at_first)


def _steps(graph: FactorGraph, order: list[int]) -> Plan:
    """Plan to multiply two tables at a time, summing a variable out once no other has it."""
    scopes = [factor.scope for factor in graph.factors]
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
    return Plan(graph, np.array(steps, np.int64), cells, work)
