"""Responsibility in a graph, from minimum cuts: no path is ever listed.

A contingency set cuts the graph everywhere but at the participant, and spares a path through it.
Pinning part of such a path to the two sides of the cut gives a lower bound. The search extends the
pinned part, one arc at a time, until the minimum cut spares the rest unasked.
"""

from typing import NamedTuple

import numpy as np

from tagspread.compiled import kernel
from tagspread.ranking.circuits import NO_PARTICIPANT
from tagspread.ranking.dag import Dag
from tagspread.ranking.history import Flags, Floats, Integers
from tagspread.ranking.responsibility import EVEN_SHARES, Responsibilities

_WORK = 4e9  # visits to an arc at effort 1, which take about ten seconds
_NEAR, _FAR = 1, 2  # pinned to the source's side, or to the target's


class _Graph(NamedTuple):
    """Vertex v touches the arcs `touching[starts[v]:starts[v + 1]]`."""

    tails: Integers
    heads: Integers
    can_fail: Flags
    starts: Integers
    touching: Integers


def dag_responsibilities(dag: Dag, priorities: Floats, effort: float) -> Responsibilities:
    """Find everyone a valid set, then prove the sets smallest, taking high `priorities` first."""
    ends = np.concatenate([dag.tails, dag.heads])
    order = np.argsort(ends, kind="stable")
    starts = np.searchsorted(ends[order], np.arange(dag.target + 2))
    graph = _Graph(
        dag.tails, dag.heads, dag.owners != NO_PARTICIPANT, starts, order % len(dag.tails)
    )
    (_, arc_into), (_, arc_out_of) = dag.shortest_paths(), dag.shortest_paths(backwards=True)
    found = Responsibilities.unknown(len(dag.chances))
    arcs = dag.arcs[np.argsort(-priorities, kind="stable")]

    sizes, work = [], max(effort, 1) * _WORK
    for arc in arcs:
        if work <= 0:
            break
        pins = _pin_path(graph, arc, arc_into, arc_out_of)
        cut, size, spent = _minimum_cut(graph, arc, pins, len(dag.tails), int(work))
        work -= spent
        sizes.append(size)
        if size < len(dag.tails):
            found.record(dag.owners[arc], dag.owners[cut], exact=False)

    work = effort * _WORK
    for done, (arc, size) in enumerate(zip(arcs, sizes, strict=False)):
        allowance = int(min(work, EVEN_SHARES * work / (len(sizes) - done)))
        cut, smaller, exact, spent = _search(graph, arc, size, allowance)
        work -= spent
        if smaller < size:
            found.record(dag.owners[arc], dag.owners[cut], exact)
        elif exact and size == len(dag.tails):
            found.record(dag.owners[arc], None, exact)
        found.exact[dag.owners[arc]] = exact
    return found


@kernel
def _pin_path(graph: _Graph, arc: int, arc_into: Integers, arc_out_of: Integers) -> Integers:
    """Pin the vertices of a shortest path through the arc to their sides of the cut."""
    pins = np.zeros(len(arc_into), np.int64)
    pins[0], pins[-1] = _NEAR, _FAR
    vertex = graph.tails[arc]
    while not pins[vertex]:
        pins[vertex], vertex = _NEAR, graph.tails[arc_into[vertex]]
    vertex = graph.heads[arc]
    while not pins[vertex]:
        pins[vertex], vertex = _FAR, graph.heads[arc_out_of[vertex]]
    return pins


@kernel
def _search(graph: _Graph, arc: int, size: int, allowance: int) -> tuple[Flags, int, bool, int]:
    """Seek a valid cut below `size`. Return it, its size, whether it is proved, and the work."""
    best, work = np.zeros(len(graph.tails), np.bool_), 0
    pinned = np.empty(len(graph.starts), np.int64)  # in the order in which the path grew
    # A task is the depth, the vertex pinned there, and the two ends of the pinned path.
    tasks = [(0, graph.tails[arc], graph.tails[arc], graph.heads[arc])]
    while tasks and work < allowance:
        depth, vertex, first, last = tasks.pop()
        pinned[depth] = vertex
        pins = np.zeros(len(graph.starts) - 1, np.int64)
        pins[0], pins[-1], pins[graph.heads[arc]] = _NEAR, _FAR, _FAR
        for vertex in pinned[: depth + 1]:
            pins[vertex] = _NEAR if vertex <= graph.tails[arc] else _FAR
        cut, bound, spent = _minimum_cut(graph, arc, pins, size, allowance - work)
        work += spent
        if bound >= size:
            continue
        reached, reaching = _spared(graph, cut)
        if reached[graph.tails[arc]] and reaching[graph.heads[arc]]:
            best, size = cut, bound
            continue
        backwards = not reached[first] and (reaching[last] or depth % 2 == 0)
        end = first if backwards else last
        for step in graph.touching[graph.starts[end] : graph.starts[end + 1]]:
            if backwards and graph.heads[step] == end:
                tasks.append((depth + 1, graph.tails[step], graph.tails[step], last))
            elif not backwards and graph.tails[step] == end:
                tasks.append((depth + 1, graph.heads[step], first, graph.heads[step]))
    return best, size, work < allowance, work


@kernel
def _spared(graph: _Graph, cut: Flags) -> tuple[Flags, Flags]:
    """Mark the vertices that the source still reaches, and those that still reach the target."""
    reached = np.zeros(len(graph.starts) - 1, np.bool_)
    reaching = np.zeros_like(reached)
    reached[0] = reaching[-1] = True
    for arc in range(len(cut)):
        back = len(cut) - 1 - arc
        reached[graph.heads[arc]] |= reached[graph.tails[arc]] and not cut[arc]
        reaching[graph.tails[back]] |= reaching[graph.heads[back]] and not cut[back]
    return reached, reaching


@kernel
def _minimum_cut(
    graph: _Graph, arc: int, pins: Integers, enough: int, allowance: int
) -> tuple[Flags, int, int]:
    """Find the fewest other arcs that part the pins. Return them, their number and the work.

    The number is given as `enough` if it is no smaller, no cut exists, or the allowance runs out.
    """
    flows = np.zeros(len(graph.tails), np.int64)
    via = np.empty(len(pins), np.int64)
    cut = np.zeros(len(flows), np.bool_)
    work = 2 * len(flows)
    for size in range(enough):
        vertex, spent = _augmenting_path(graph, arc, pins, flows, via)
        work += spent
        if vertex < 0:
            for other in range(len(cut)):
                cut[other] = via[graph.tails[other]] >= 0 > via[graph.heads[other]] and other != arc
            return cut, size, work
        limited = False
        while pins[vertex] != _NEAR:
            step = via[vertex]
            forwards = graph.heads[step] == vertex
            flows[step] += 1 if forwards else -1
            limited |= graph.can_fail[step] or not forwards
            vertex = graph.tails[step] if forwards else graph.heads[step]
        if not limited or work >= allowance:
            break
    return cut, enough, work


@kernel
def _augmenting_path(
    graph: _Graph, arc: int, pins: Integers, flows: Integers, via: Integers
) -> tuple[int, int]:
    """Return a far pin that more flow can reach, or −1, and the work. `via` records the way."""
    queue = np.empty(len(pins), np.int64)
    size, done, work = 0, 0, len(pins)
    for vertex in range(len(pins)):
        via[vertex] = -1
        if pins[vertex] == _NEAR:
            via[vertex], queue[size] = arc, vertex
            size += 1
    while done < size:
        vertex = queue[done]
        done += 1
        for step in graph.touching[graph.starts[vertex] : graph.starts[vertex + 1]]:
            work += 1
            forwards = graph.tails[step] == vertex
            other = graph.heads[step] if forwards else graph.tails[step]
            has_room = not (graph.can_fail[step] and flows[step]) if forwards else flows[step] > 0
            if has_room and step != arc and via[other] < 0:
                via[other], queue[size] = step, other
                size += 1
                if pins[other] == _FAR:
                    return other, work
    return -1, work
