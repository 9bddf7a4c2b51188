"""Exact probabilities by variable elimination, and every DCE from one backward pass.

Each factor is linear in one participant's chance, so DCE, the derivative by that
chance, follows by the chain rule.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal, localcontext
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import kernel
from tagspread.ranking.factor_graphs import Factor, FactorGraph
from tagspread.ranking.history import Flags, Floats, Integers
from tagspread.ranking.planning import Plan, find_plan

_TOLERANCE = 1e-8  # the relative error within which a value counts as exact
_LAST_DIGITS = 1e-15  # the relative rounding error of a sum of floats that are all positive
_NUDGE = 1.0001234567  # scaling by this changes every rounding and nothing else
_DIGITS = 360  # enough to leave the smallest float standing when terms near 1 cancel
_MOST_DECIMAL_WORK = 400_000  # multiplications, which take about a second in long decimals
_BLOCK_BITS = 8  # cells are visited 256 at a time, so that their positions stay in the cache
_MOST_CELLS = 2**25  # 512 MB at 16 bytes a cell, allowed from an effort of a half
_FEWEST_CELLS = 2**20  # allowed at any effort, since these cost less than any sample
_SOLVING = threading.BoundedSemaphore(2)  # so that memory does not grow with the number of threads


class Solution(NamedTuple):
    """The chances of failure and of success, then each participant's DCE, with rounding errors."""

    values: Floats
    rounding: Floats

    @property
    def reliable(self) -> Flags:
        return self.rounding <= _TOLERANCE * self.values


def eliminate(graphs: Iterable[FactorGraph], chances: Floats, effort: float) -> Solution | None:
    """Solve the narrowest factor graph, or return None if all need more memory than allowed."""
    found = find_plan(graphs, np.clip(2 * effort * _MOST_CELLS, _FEWEST_CELLS, _MOST_CELLS))
    if found is None:
        return None
    with _SOLVING:
        return _solve(found, chances)


def _solve(plan: Plan, chances: Floats) -> Solution:
    """Solve once, and where sums may have cancelled, again with other roundings to compare.

    If the two disagree and the plan is small, solve once more in long decimals.
    """
    leaves = _Leaves(plan.graph.factors)
    first = _differentiate(leaves, plan, chances, 1.0, _sweep)
    if plan.graph.is_circuit:  # only the last subtraction can cancel
        solution = Solution(first, np.full(len(first), _LAST_DIGITS * first[0]))
        if solution.reliable.all():
            return solution
        if first[0] > 0.5:  # differences are sharper on the rarer outcome
            leaves = _Leaves(plan.graph.asking_for_success(), of_success=True)
            first = _differentiate(leaves, plan, chances, 1.0, _sweep)
    second = _differentiate(leaves, plan, chances, _NUDGE, _sweep)
    # A zero may be all that is left of a value that both runs lost.
    lost = np.where(first == 0, _LAST_DIGITS * first[int(leaves.of_success)], 0)
    solution = Solution(first, np.abs(first - second) + lost)
    if solution.reliable.all() or plan.work > _MOST_DECIMAL_WORK:
        return solution
    with localcontext(prec=_DIGITS):
        decimals = np.array([Decimal(chance) for chance in chances], object)
        values = _differentiate(leaves, plan, decimals, 1, getattr(_sweep, "py_func", _sweep))
    return Solution(values.astype(float), np.zeros(len(values)))


class _Leaves:
    """The cells of all the factors, laid end to end as at the start of a plan's array."""

    def __init__(self, factors: Sequence[Factor], of_success: bool = False) -> None:
        self.of_success = of_success
        self.count = len(factors)
        self.down = np.fromiter(chain.from_iterable(factor.down for factor in factors), np.int64)
        self.up = np.fromiter(chain.from_iterable(factor.up for factor in factors), np.int64)
        self.owners = np.repeat(
            [factor.participant for factor in factors], [len(factor.up) for factor in factors]
        )


def _differentiate(
    leaves: _Leaves, plan: Plan, chances: NDArray[Any], scale: float, sweep: Callable[..., None]
) -> NDArray[Any]:
    """Compute a solution's values, in floats or in decimals, whichever `chances` holds."""
    chance = np.append(chances, 0)[leaves.owners]
    tables = np.zeros(plan.cells, chances.dtype)
    tables[: len(chance)] = scale * (chance * leaves.up + (1 - chance) * leaves.down)
    slopes = np.zeros(plan.cells, chances.dtype)
    slopes[-1] = 1
    sweep(plan.steps, tables, slopes)
    gradient = np.zeros(len(chances) + 1, chances.dtype)
    np.add.at(gradient, leaves.owners, slopes[: len(chance)] * (leaves.up - leaves.down))
    total = tables[-1:] / scale**leaves.count
    outcomes = [1 - total, total] if leaves.of_success else [total, 1 - total]
    return abs(np.concatenate([*outcomes, gradient[:-1] / scale ** (leaves.count - 1)]))


@kernel
def _sweep(steps: Integers, tables: Floats, slopes: Floats) -> None:
    """Run the steps forwards to fill `tables`, then backwards to fill `slopes`."""
    low = np.empty((3, 1 << _BLOCK_BITS), np.uint32)
    for turn in range(2 * len(steps)):
        forwards = turn < len(steps)
        step = steps[turn if forwards else 2 * len(steps) - 1 - turn]
        low_bits = min(step[6], _BLOCK_BITS)
        _fill_positions(step, low_bits, low)
        for block in range(0, 1 << step[6], 1 << low_bits):
            first = step[0] + _position(block, step[3])
            second = step[1] + _position(block, step[4])
            result = step[2] + _position(block, step[5])
            left, right = tables[first:], tables[second:]
            if forwards:
                product = tables[result:]
                for cell in range(1 << low_bits):
                    product[low[2, cell]] += left[low[0, cell]] * right[low[1, cell]]
            else:
                by_left, by_right, by_product = slopes[first:], slopes[second:], slopes[result:]
                for cell in range(1 << low_bits):
                    slope = by_product[low[2, cell]]
                    by_left[low[0, cell]] += slope * right[low[1, cell]]
                    by_right[low[1, cell]] += slope * left[low[0, cell]]


@kernel
def _fill_positions(step: Integers, bits: int, positions: NDArray[np.uint32]) -> None:
    """Tabulate `_position` for the first block of cells, in each of a step's three tables."""
    for table in range(3):
        positions[table, 0] = 0
        stride = 1
        for bit in range(bits):
            held = step[3 + table] >> bit & 1
            for cell in range(1 << bit):
                positions[table, (1 << bit) + cell] = positions[table, cell] + held * stride
            stride <<= held


@kernel
def _position(cell: int, mask: int) -> int:
    """Find where a cell lies in the table over the variables in `mask`."""
    position, stride = 0, 1
    while mask:
        if cell & mask & -mask:
            position += stride
        stride <<= 1
        mask &= mask - 1
    return position
