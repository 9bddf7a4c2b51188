"""A history as a circuit: the one form in which graphs and lists of traces get their DCE."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagspread.ranking.history import Integers
from tagspread.ranking.incidence import Incidence

NO_PARTICIPANT = -1


class Circuit(NamedTuple):
    """Arcs sorted by head, between vertices numbered in order from the source (0) to the target.

    An arc is up when the participant that owns it is, and always if it has no owner. The history
    succeeds if some path has all its arcs up. No path has two arcs with the same owner.
    """

    tails: Integers
    heads: Integers
    owners: Integers


def fold_traces(incidence: Incidence) -> Circuit:
    """Join the traces into a tree that grows from the target, and merge its equal branches.

    Traces that are all the paths of a graph fold back into that graph.
    """
    tree: list[dict[int, int]] = [{}]
    links = incidence.links.tolist()
    for start, end in pairwise(incidence.trace_starts):
        node = 0
        for link in links[start:end]:
            node = tree[node].setdefault(link, len(tree))
            if node == len(tree):
                tree.append({})
    vertices: dict[tuple[tuple[int, int], ...], int] = {(): 0}
    vertex_of: dict[int, int] = {}
    for node in reversed(range(len(tree))):
        branches = tuple(sorted((link, vertex_of[child]) for link, child in tree[node].items()))
        vertex_of[node] = vertices.setdefault(branches, len(vertices))
    arcs = [(tail, head, link) for branches, head in vertices.items() for link, tail in branches]
    return Circuit(*np.array(arcs).T.copy())
