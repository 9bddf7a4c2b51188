"""A history's chance of failure as a network: a product of factors, summed over binary variables.

Elimination costs 2 to the power of a network's width, and which form is narrowest depends on the
history: inclusion and exclusion suits traces that seldom meet, and a circuit those that often do.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple, Self

from tagspread.ranking.history import Integers
from tagspread.ranking.incidence import Incidence

NO_PARTICIPANT = -1

_FEW_TRACES = 3

Scope = tuple[int, ...]


class Factor(NamedTuple):
    """A table over `scope` that is `up` with its participant's chance, and otherwise `down`.

    The scope ascends, and its first variable is the lowest bit of a cell's number.
    """

    scope: Scope
    down: Sequence[int]
    up: Sequence[int]
    participant: int = NO_PARTICIPANT

    @classmethod
    def fixed(cls, scope: Scope, table: Sequence[int]) -> Self:
        return cls(scope, table, table)


class FactorGraph(NamedTuple):
    """In a circuit no factor is negative, and the last asks for the outcome to be failure."""

    factors: list[Factor]
    is_circuit: bool

    @classmethod
    def circuit(cls, gates: list[Factor]) -> Self:
        """The last gate's output says whether the history succeeds."""
        return cls([*gates, Factor.fixed(gates[-1].scope[-1:], (1, 0))], is_circuit=True)

    def asking_for_success(self) -> list[Factor]:
        """A circuit's factors, with the other outcome."""
        return [*self.factors[:-1], Factor.fixed(self.factors[-1].scope, (0, 1))]


def inclusion_exclusion(incidence: Incidence) -> FactorGraph:
    """Σ ± P(all of the chosen traces are up), with a variable for whether each trace is chosen.

    A link in few traces is one factor over them. A link in many has a variable too, up or not, so
    that elimination need not hold all its traces at once.
    """
    factors = [Factor.fixed((trace,), (1, -1)) for trace in range(incidence.trace_count)]
    for link in range(incidence.link_count):
        traces = tuple(incidence.traces_through(link).tolist())
        if len(traces) <= _FEW_TRACES:
            cells = 1 << len(traces)
            factors.append(Factor(traces, (1,) + (0,) * (cells - 1), (1,) * cells, link))
        else:
            state = incidence.trace_count + link
            factors.append(Factor((state,), (1, 0), (0, 1), link))
            factors += [Factor.fixed((trace, state), (1, 0, 1, 1)) for trace in traces]
    return FactorGraph(factors, is_circuit=False)


def trace_circuit(incidence: Incidence) -> FactorGraph:
    """The traces as a tree from the target, with equal branches merged.

    Traces that are all the paths of a graph fold back into that graph.
    """
    tree: list[dict[int, int]] = [{}]
    for start, end in pairwise(incidence.trace_starts):
        node = 0
        for link in incidence.links[start:end].tolist():
            node = tree[node].setdefault(link, len(tree))
            if node == len(tree):
                tree.append({})

    # The links have the first variables. A branch's output says whether some trace in it is up.
    factors = [Factor((link,), (1, 0), (0, 1), link) for link in range(incidence.link_count)]
    outputs: dict[tuple[tuple[int, Scope], ...], Scope] = {(): ()}
    output_of: dict[int, Scope] = {}
    for node in reversed(range(len(tree))):
        branches = tuple(sorted((link, output_of[child]) for link, child in tree[node].items()))
        if branches not in outputs:
            earlier: Scope = ()
            for link, rest in branches:
                scope = (link, *rest, *earlier, len(factors))
                factors.append(Factor.fixed(scope, _gate(1 + len(rest), len(earlier), True)))
                earlier = scope[-1:]
            outputs[branches] = earlier
        output_of[node] = outputs[branches]
    return FactorGraph.circuit(factors)


def graph_circuit(tails: Integers, heads: Integers, owners: Integers) -> FactorGraph:
    """A variable for each arc, sorted by head: whether it or an earlier arc reaches that head."""
    factors: list[Factor] = []
    reached: dict[int, Scope] = {0: ()}
    for tail, head, owner in zip(tails.tolist(), heads.tolist(), owners.tolist(), strict=True):
        inputs, earlier = reached[tail], reached.get(head, ())
        down = _gate(len(inputs), len(earlier), owner == NO_PARTICIPANT)
        reached[head] = (len(factors),)
        scope = (*inputs, *earlier, len(factors))
        factors.append(Factor(scope, down, _gate(len(inputs), len(earlier), True), owner))
    return FactorGraph.circuit(factors)


@cache
def _gate(required: int, sufficient: int, is_open: bool) -> tuple[int, ...]:
    """1 where the output is as it should be: on if the gate is open and all required inputs are
    on, or if a sufficient one is. The variables are those inputs, in that order, and the output.
    """
    cells = (bits[::-1] for bits in product((0, 1), repeat=required + sufficient + 1))
    return tuple(
        int(cell[-1] == ((is_open and all(cell[:required])) or any(cell[required:-1])))
        for cell in cells
    )
