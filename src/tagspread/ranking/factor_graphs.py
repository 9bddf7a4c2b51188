"""A history's chance of failure as a product of factors, summed over binary variables.

Summing costs 2 to the power of the factor graph's width. Which form is narrowest depends on the
history: inclusion and exclusion suits traces that seldom meet, and a circuit those that often do.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple, Self

from tagspread.ranking.circuits import NO_PARTICIPANT, Circuit
from tagspread.ranking.incidence import Incidence

_FEW_TRACES = 3  # a table over more traces than this costs more than a variable for their link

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

    def asking_for_success(self) -> list[Factor]:
        """Return a circuit's factors, changed to sum to the chance of success."""
        return [*self.factors[:-1], Factor.fixed(self.factors[-1].scope, (0, 1))]


def inclusion_exclusion(incidence: Incidence) -> FactorGraph:
    """Write failure as Σ ± P(all the chosen traces are up), with a variable for each choice.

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


def circuit_factors(circuit: Circuit) -> FactorGraph:
    """Give each arc a variable that says whether it, or an earlier arc, reaches its head.

    A participant that owns several arcs has a variable too, so that they go up and down together.
    """
    tails, heads, owners = (column.tolist() for column in circuit)
    shared = [owner for owner, arcs in Counter(owners).items() if arcs > 1 and owner >= 0]
    state: dict[int, Scope] = {owner: (variable,) for variable, owner in enumerate(shared)}
    factors = [Factor(state[owner], (1, 0), (0, 1), owner) for owner in shared]
    reached: dict[int, Scope] = {0: ()}
    for tail, head, owner in zip(tails, heads, owners, strict=True):
        inputs, earlier = state.get(owner, ()) + reached[tail], reached.get(head, ())
        reached[head] = (len(factors),)
        gate_owner = NO_PARTICIPANT if owner in state else owner
        down = _gate(len(inputs), len(earlier), gate_owner == NO_PARTICIPANT)
        up = _gate(len(inputs), len(earlier), True)
        factors.append(Factor((*inputs, *earlier, len(factors)), down, up, gate_owner))
    return FactorGraph([*factors, Factor.fixed(reached[heads[-1]], (1, 0))], is_circuit=True)


@cache
def _gate(required: int, sufficient: int, is_open: bool) -> tuple[int, ...]:
    """Make a table that is 1 where a gate's output agrees with its inputs, and otherwise 0.

    The output is on if the gate is open and all required inputs are on, or if a sufficient one is.
    The variables are the required inputs, the sufficient ones and the output, in that order.
    """
    cells = (bits[::-1] for bits in product((0, 1), repeat=required + sufficient + 1))
    return tuple(
        int(cell[-1] == ((is_open and all(cell[:required])) or any(cell[required:-1])))
        for cell in cells
    )
