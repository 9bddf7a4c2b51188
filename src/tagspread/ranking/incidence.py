"""A history cut down to what can decide its success.

Redundant traces are dropped. Participants that lie in exactly the same traces become one *link*,
since one computation serves them all. Traces that share no link, even through other traces, fall
into separate *components*, which are solved one at a time.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tagspread.compiled import kernel
from tagspread.ranking.history import Flags, Floats, Integers, Participants

NO_LINK = -1


class Incidence(NamedTuple):
    """Which links lie in which traces.

    Trace t has the links `links[trace_starts[t]:trace_starts[t + 1]]`, and link k lies in the
    traces `traces[link_starts[k]:link_starts[k + 1]]`.
    """

    trace_starts: Integers
    links: Integers
    link_starts: Integers
    traces: Integers

    @property
    def trace_count(self) -> int:
        return len(self.trace_starts) - 1

    @property
    def link_count(self) -> int:
        return len(self.link_starts) - 1

    def traces_through(self, link: int) -> Integers:
        return self.traces[self.link_starts[link] : self.link_starts[link + 1]]


class Component(NamedTuple):
    """Traces that share links, which are numbered afresh and are up with `chances`.

    Components of the same shape and chances are solved once. Each has a row in `copies`, which
    gives the history's number for each of its links.
    """

    incidence: Incidence
    chances: Floats
    copies: Integers


class ReducedHistory(NamedTuple):
    """The components, each participant's link, and the chance that the rest of that link is up.

    A participant that is in redundant traces only has `NO_LINK`. Links are numbered in the order
    of their first participants.
    """

    components: list[Component]
    link_of: Integers
    others_up: Floats

    @property
    def link_count(self) -> int:
        return int(self.link_of.max(initial=NO_LINK)) + 1

    def effort_shares(self, effort: float) -> Floats:
        """Divide the effort among the components, in proportion to their steps."""
        steps = np.array([len(component.incidence.links) for component in self.components])
        shares: Floats = effort * steps / steps.sum()
        return shares


def reduce(participants: Participants) -> ReducedHistory:
    """Reduce a history. It has no component if the source reaches the target through nobody."""
    count, traces = len(participants.chances), participants.traces
    if not traces[0]:
        return ReducedHistory([], np.full(count, NO_LINK), np.ones(count))
    redundant = _redundant(_incidence(traces, count))
    traces = [trace for trace, dropped in zip(traces, redundant, strict=True) if not dropped]
    minimal = _incidence(traces, count)
    numbers: dict[bytes, int] = {b"": NO_LINK}
    link_of = [
        numbers.setdefault(minimal.traces_through(member).tobytes(), len(numbers) - 1)
        for member in range(count)
    ]
    chances = np.ones(len(numbers))  # the last entry takes the participants with no link
    np.multiply.at(chances, link_of, participants.chances)
    linked = [tuple(dict.fromkeys(link_of[member] for member in trace)) for trace in traces]
    others_up = chances[link_of] / participants.chances
    return ReducedHistory(_components(linked, chances), np.array(link_of), others_up)


def _components(traces: list[tuple[int, ...]], chances: Floats) -> list[Component]:
    pairs = np.array([(trace[0], link) for trace in traces for link in trace]).T
    joins = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), (len(chances), len(chances)))
    _, labels = connected_components(joins, directed=False)
    groups: dict[int, list[tuple[int, ...]]] = {}
    for trace in traces:
        groups.setdefault(labels[trace[0]], []).append(trace)
    copies: dict[tuple[tuple[tuple[int, ...], ...], bytes], list[list[int]]] = {}
    for group in groups.values():
        links = sorted(set().union(*group))
        number = {link: index for index, link in enumerate(links)}
        shape = tuple(tuple(number[link] for link in trace) for trace in group)
        copies.setdefault((shape, chances[links].tobytes()), []).append(links)
    return [
        Component(_incidence(shape, len(rows[0])), chances[rows[0]], np.array(rows))
        for (shape, _), rows in copies.items()
    ]


def _incidence(traces: Sequence[Sequence[int]], link_count: int) -> Incidence:
    lengths = [len(trace) for trace in traces]
    links = np.fromiter(chain.from_iterable(traces), np.int64)
    owners = np.repeat(np.arange(len(traces)), lengths)
    return Incidence(
        trace_starts=np.cumulative_sum(lengths, include_initial=True),
        links=links,
        link_starts=np.searchsorted(np.sort(links), np.arange(link_count + 1)),
        traces=owners[np.argsort(links, kind="stable")],
    )


@kernel
def _redundant(incidence: Incidence) -> Flags:
    """Mark the traces that hold all of another. They must be distinct, and come shortest first."""
    trace_starts, links, link_starts, traces = incidence
    count = len(trace_starts) - 1
    redundant = np.zeros(count, np.bool_)
    signatures = np.zeros(count, np.int64)  # rule most pairs out in one comparison
    marked = np.full(len(link_starts) - 1, -1)
    for trace in range(count):
        for link in links[trace_starts[trace] : trace_starts[trace + 1]]:
            signatures[trace] |= 1 << (link & 63)
    for trace in range(count):
        if redundant[trace]:
            continue
        members = links[trace_starts[trace] : trace_starts[trace + 1]]
        rarest, fewest = 0, count + 1
        for link in members:
            marked[link] = trace
            if link_starts[link + 1] - link_starts[link] < fewest:
                rarest, fewest = link, link_starts[link + 1] - link_starts[link]
        for other in traces[link_starts[rarest] : link_starts[rarest + 1]]:
            if other > trace and signatures[trace] & ~signatures[other] == 0:
                shared = 0
                for link in links[trace_starts[other] : trace_starts[other + 1]]:
                    shared += marked[link] == trace
                redundant[other] |= shared == len(members)
    return redundant
