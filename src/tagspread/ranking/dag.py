"""A history given as a directed acyclic graph, whose every path is a trace."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

import networkx as nx
import numpy as np
import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ranking.circuits import NO_PARTICIPANT, Circuit
from tagspread.ranking.history import (
    Edge,
    Floats,
    Integers,
    checked_chance,
    edge_names,
    node_names,
)

MOST_EDGES = 500_000  # a larger graph takes gigabytes in NetworkX alone


@dataclass(frozen=True)
class Dag:
    """The graph's circuit (see `Circuit`), with the participants' names and chances.

    A user who is a participant is an arc between two vertices, so that edges and users are ranked
    by the same code.
    """

    tails: Integers
    heads: Integers
    owners: Integers
    names: pa.Table
    chances: Floats

    @classmethod
    def of_edges(
        cls, graph: "nx.DiGraph[Any]", source: Hashable, target: Hashable, chance: float
    ) -> Self:
        position = _positions(graph, source, target)
        edges = sorted(_edges(graph, position), key=lambda edge: edge[0])
        arcs = [(head, tail, owner) for owner, (_, tail, head, _) in enumerate(edges)]
        chances = [
            checked_chance(data.get("chance", chance), f"Edge {edge.sender} -> {edge.receiver}")
            for edge, _, _, data in edges
        ]
        return cls._of(arcs, edge_names([edge for edge, *_ in edges]), chances)

    @classmethod
    def of_nodes(
        cls, graph: "nx.DiGraph[Any]", source: Hashable, target: Hashable, chance: float
    ) -> Self:
        position = _positions(graph, source, target)
        users = sorted(list(position)[1:-1], key=str)
        # The user at position i enters at vertex 2i − 1 and leaves from vertex 2i.
        arcs = [
            (2 * position[user], 2 * position[user] - 1, owner) for owner, user in enumerate(users)
        ]
        arcs += {
            (2 * head - 1, 2 * tail, NO_PARTICIPANT) for _, tail, head, _ in _edges(graph, position)
        }
        chances = [
            checked_chance(graph.nodes[user].get("chance", chance), f"User {user}")
            for user in users
        ]
        return cls._of(arcs, node_names([str(user) for user in users]), chances)

    @classmethod
    def _of(cls, arcs: list[tuple[int, int, int]], names: pa.Table, chances: list[float]) -> Self:
        heads, tails, owners = np.array(sorted(arcs)).T.copy()
        return cls(tails, heads, owners, names, np.array(chances))

    @property
    def circuit(self) -> Circuit:
        return Circuit(self.tails, self.heads, self.owners)

    @property
    def target(self) -> int:
        return int(self.heads[-1])

    @property
    def arcs(self) -> Integers:
        """The arc of each participant."""
        return np.argsort(self.owners, kind="stable")[len(self.owners) - len(self.chances) :]

    def shortest_paths(self, backwards: bool = False) -> tuple[Integers, Integers]:
        """Find the fewest participants from the source to each vertex, and that path's last arc.

        With `backwards`, the paths lead from each vertex to the target instead.
        """
        lengths = [len(self.tails) + 1] * (self.target + 1)
        lengths[self.target if backwards else 0] = 0
        via = [-1] * len(lengths)
        near, far = (self.heads, self.tails) if backwards else (self.tails, self.heads)
        costs = self.owners != NO_PARTICIPANT
        arcs = list(enumerate(zip(near.tolist(), far.tolist(), costs.tolist(), strict=True)))
        for arc, (start, end, cost) in reversed(arcs) if backwards else arcs:
            if lengths[start] + cost < lengths[end]:
                lengths[end], via[end] = lengths[start] + cost, arc
        return np.array(lengths), np.array(via)

    def capabilities(self) -> Floats:
        """Return 1 over the size of the smallest trace through each participant."""
        before, _ = self.shortest_paths()
        after, _ = self.shortest_paths(backwards=True)
        return 1 / (before[self.tails[self.arcs]] + 1 + after[self.heads[self.arcs]])


def _positions(graph: "nx.DiGraph[Any]", source: Hashable, target: Hashable) -> dict[Hashable, int]:
    """Number the users from the source to the target, in topological order with ties by name."""
    if not graph.is_directed():
        raise InputError(
            "The graph is undirected. Give a DiGraph with edges from sender to receiver."
        )
    for user in (source, target):
        if user not in graph:
            raise InputError(f"The graph has no user {user!r}. Name one of its nodes.")
    downstream = nx.descendants(graph, source)
    if target not in downstream:
        raise InputError(f"The history is empty: no path leads from {source} to {target}.")
    users = (downstream & nx.ancestors(graph, target)) | {source, target}
    between: nx.DiGraph[Any] = nx.DiGraph(
        (sender, receiver) for sender in users for receiver in graph[sender] if receiver in users
    )
    if between.number_of_edges() > MOST_EDGES:
        raise InputError(f"The history has over {MOST_EDGES:,} edges. Keep the likeliest ones.")
    try:
        order = list(nx.lexicographical_topological_sort(between, key=str))
    except nx.NetworkXUnfeasible:
        sender, receiver = nx.find_cycle(between)[0][:2]
        raise InputError(
            f"The edge {sender} -> {receiver} lies on a cycle. Break it, or list the traces."
        ) from None
    return {user: position for position, user in enumerate(order)}


def _edges(
    graph: "nx.DiGraph[Any]", position: dict[Hashable, int]
) -> list[tuple[Edge, int, int, dict[str, Any]]]:
    """List each edge of the history, with the positions of its ends and its attributes."""
    if isinstance(graph, nx.MultiDiGraph):
        edges = list(graph.edges(position, keys=True, data=True))
    else:
        edges = [
            (sender, receiver, "", data)
            for sender, receiver, data in graph.edges(position, data=True)
        ]
    return [
        (Edge(str(key), str(sender), str(receiver)), position[sender], position[receiver], data)
        for sender, receiver, key, data in edges
        if receiver in position
    ]
