"""A propagation history: the traces along which something went from a source to a target."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tagspread.errors import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

# Beyond these, the traces alone take gigabytes. The paper's histories have under 500.
MOST_TRACES = 100_000
MOST_STEPS = 2_000_000
REQUIRED_COLUMNS = ("trace_id", "sender", "receiver")
OPTIONAL_COLUMNS = ("edge", "chance")


class Edge(NamedTuple):
    """An edge, whose label tells parallel edges apart. Ties in a ranking go by this order."""

    label: str
    sender: str
    receiver: str


@dataclass(frozen=True)
class Participants:
    """A history as the measures see it: numbered participants, and the traces made of them.

    Traces are distinct as sets and come shortest first. Each runs backwards from the target.
    """

    names: pa.Table
    chances: Floats
    traces: list[tuple[int, ...]]


@dataclass(frozen=True)
class History:
    """Traces by id, and the chance of being up of those edges that have their own.

    With `many_sources` the traces may start at different users. A virtual source then joins
    them, by edges that never fail and count in no measure.
    """

    traces: Mapping[str, Sequence[Edge]]
    chances: Mapping[Edge, float]
    many_sources: bool = False

    def __post_init__(self) -> None:
        if not self.traces:
            raise InputError("The history is empty. Give at least one trace.")
        _check_size(len(self.traces), sum(map(len, self.traces.values())))
        for trace_id, edges in self.traces.items():
            _check_unbroken(trace_id, edges)
        self._check_endpoints()

    @classmethod
    def from_paths(cls, paths: Iterable[Sequence[object]], many_sources: bool = False) -> Self:
        """Read paths that each list the users from the source to the target."""
        traces = {}
        steps = 0
        for number, path in enumerate(paths, start=1):
            steps += len(path) - 1
            _check_size(number, steps)  # `paths` may be a generator with no end in sight
            traces[str(number)] = [Edge("", *ends) for ends in pairwise(map(str, path))]
        return cls(traces, {}, many_sources)

    @classmethod
    def from_table(cls, table: pa.Table, many_sources: bool = False) -> Self:
        """Read rows that are edges in trace order, with an optional `edge` label and `chance`."""
        if missing := [name for name in REQUIRED_COLUMNS if name not in table.column_names]:
            raise InputError(
                f"There is no column {missing[0]}. A history needs trace_id, sender and receiver."
            )
        _check_size(0, table.num_rows)
        columns = [_text(table, name) for name in REQUIRED_COLUMNS + OPTIONAL_COLUMNS]
        traces: dict[str, list[Edge]] = {}
        chances: dict[Edge, float] = {}
        for row, (trace_id, sender, receiver, label, chance) in enumerate(
            zip(*columns, strict=True), start=1
        ):
            if not trace_id:
                raise InputError(f"Row {row} has no trace_id. Fill it in.")
            if not (sender and receiver):
                raise InputError(f"Trace {trace_id} lacks a sender or receiver. Fill in row {row}.")
            edge = Edge(label, sender, receiver)
            traces.setdefault(trace_id, []).append(edge)
            if chance:
                value = checked_chance(chance, f"Trace {trace_id}")
                if chances.setdefault(edge, value) != value:
                    raise InputError(
                        f"Trace {trace_id} gives {sender} -> {receiver} a second chance, {chance}. "
                        "Give an edge one chance, or label parallel edges in a column named edge."
                    )
        return cls(traces, chances, many_sources)

    def edges(self, chance: float) -> Participants:
        """Take the edges as participants, each up with its own chance or else with `chance`."""
        edges, traces = _numbered(list(self.traces.values()))
        chances = np.array([self.chances.get(edge, chance) for edge in edges])
        return Participants(edge_names(edges), chances, traces)

    def nodes(self, chance: float) -> Participants:
        """Take the users between the source and the target as participants."""
        inner = []
        for trace in self.traces.values():
            ends = {trace[-1].receiver, None if self.many_sources else trace[0].sender}
            inner.append([edge.sender for edge in trace if edge.sender not in ends])
        users, traces = _numbered(inner)
        return Participants(node_names(users), np.full(len(users), chance), traces)

    def _check_endpoints(self) -> None:
        first_id, first = next(iter(self.traces.items()))
        for trace_id, edges in self.traces.items():
            if edges[-1].receiver != first[-1].receiver:
                raise InputError(
                    f"Trace {trace_id} ends at {edges[-1].receiver}, but trace {first_id} ends at "
                    f"{first[-1].receiver}. Rank one target at a time."
                )
            if edges[0].sender != first[0].sender and not self.many_sources:
                raise InputError(
                    f"Trace {trace_id} starts at {edges[0].sender}, but trace {first_id} starts at "
                    f"{first[0].sender}. Rank one source at a time, or use --many-sources."
                )


def edge_names(edges: Sequence[Edge]) -> pa.Table:
    """Make the columns that say which edge a row of a ranking is about."""
    columns = {
        "sender": [edge.sender for edge in edges],
        "receiver": [edge.receiver for edge in edges],
    }
    if any(edge.label for edge in edges):
        columns["edge"] = [edge.label for edge in edges]
    return pa.table(columns)


def node_names(users: Sequence[str]) -> pa.Table:
    """Make the column that says which user a row of a ranking is about."""
    return pa.table({"user_id": pa.array(users, pa.string())})


def checked_chance(value: Any, owner: str) -> float:
    """Read `value` as a chance of being up, or raise an error that names its `owner`."""
    try:
        if 0 < float(value) <= 1:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise InputError(f"{owner} has the chance {value}. Give a number above 0 and at most 1.")


def _text(table: pa.Table, column: str) -> list[str]:
    if column not in table.column_names:
        return [""] * table.num_rows
    return ["" if value is None else str(value) for value in table[column].to_pylist()]


def _numbered(traces: Sequence[Sequence[Any]]) -> tuple[list[Any], list[tuple[int, ...]]]:
    """Sort and number the participants and traces, so that the input's order changes nothing."""
    participants = sorted(set().union(*traces))
    number = {participant: index for index, participant in enumerate(participants)}
    numbered = {tuple(dict.fromkeys(number[member] for member in trace[::-1])) for trace in traces}
    ordered = sorted(numbered, key=lambda trace: (len(trace), trace))
    return participants, list({frozenset(trace): trace for trace in ordered}.values())


def _check_size(traces: int, steps: int) -> None:
    if traces > MOST_TRACES or steps > MOST_STEPS:
        raise InputError(
            f"The history has over {MOST_TRACES:,} traces or {MOST_STEPS:,} steps. "
            "Keep the likeliest traces, or rank the graph itself with tagspread.rank_dag."
        )


def _check_unbroken(trace_id: str, edges: Sequence[Edge]) -> None:
    if not edges:
        raise InputError(f"Trace {trace_id} has no edge. Give its source and its target at least.")
    for step, (before, after) in enumerate(pairwise(edges), start=2):
        if before.receiver != after.sender:
            raise InputError(
                f"Trace {trace_id} is broken: it reaches {before.receiver}, but step {step} leaves "
                f"from {after.sender}. List each trace's edges in order, with none missing."
            )
