"""A history cut down to what can decide its success.

Redundant traces go, and participants that lie in exactly the same traces become one *link*.
Such participants fail the same traces, so one computation serves them all.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagspread.compiled import kernel
from tagspread.ranking.history import Flags, Integers, Participants

NO_LINK = -1


class Incidence(NamedTuple):
    """Trace t has `links[trace_starts[t]:trace_starts[t + 1]]`, and likewise the other way."""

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


def reduce(participants: Participants) -> tuple[Incidence, Integers]:
    """The incidence of traces and links, and each participant's link.

    A participant that is in redundant traces only has `NO_LINK`. Links are numbered in the
    order of their first participants.
    """
    count = len(participants.chances)
    traces = participants.traces
    if not traces[0]:  # the source reaches the target through nobody
        return _incidence([()], 0), np.full(count, NO_LINK)
    redundant = _redundant(_incidence(traces, count))
    traces = [trace for trace, dropped in zip(traces, redundant, strict=True) if not dropped]
    minimal = _incidence(traces, count)
    numbers: dict[bytes, int] = {b"": NO_LINK}
    link_of = [
        numbers.setdefault(minimal.traces_through(member).tobytes(), len(numbers) - 1)
        for member in range(count)
    ]
    linked = [list(dict.fromkeys(link_of[member] for member in trace)) for trace in traces]
    return _incidence(linked, len(numbers) - 1), np.array(link_of)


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
    """Which traces hold another. They are distinct, and come shortest first."""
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
