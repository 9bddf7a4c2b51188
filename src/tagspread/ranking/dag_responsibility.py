"""Responsibility in a graph, from cuts: no path is ever listed.

A contingency set cuts the graph everywhere but at the participant, and spares a path through it.
The smallest cut that spares a shortest such path is valid. The smallest that only parts the
participant's ends is a lower bound. Where the two differ, an integer program decides.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from tagspread.ranking.dag import Dag
from tagspread.ranking.elimination import NO_PARTICIPANT
from tagspread.ranking.history import Floats, Integers
from tagspread.ranking.responsibility import Responsibilities
from tagspread.ranking.solver import Solver

_CUT_WORK = 4e7  # arcs in all the graphs that are cut for a history


def dag_responsibilities(dag: Dag, priorities: Floats, effort: float) -> Responsibilities:
    """Participants with higher `priorities` go first; those beyond the budget stay unknown."""
    found = Responsibilities.unknown(len(dag.chances))
    cutter = _Cutter(dag)
    solver = Solver.with_effort(effort)
    affordable = int(max(effort, 1) * _CUT_WORK / len(dag.tails))
    for arc in dag.arcs[np.argsort(-priorities, kind="stable")][:affordable]:
        cut, exact = cutter.bound(arc)
        if not exact and not solver.spent:
            cut, exact = _solve(dag, arc, cut, solver)
        found.record(dag.owners[arc], None if cut is None else dag.owners[cut], exact)
    return found


class _Cutter:
    def __init__(self, dag: Dag) -> None:
        self.dag = dag
        self.endless = len(dag.tails)  # more than any cut
        self.capacities = np.where(dag.owners == NO_PARTICIPANT, self.endless, 1)
        _, self.arc_into = dag.shortest_paths()
        _, self.arc_out_of = dag.shortest_paths(backwards=True)

    def bound(self, arc: int) -> tuple[Integers | None, bool]:
        """A valid set of arcs, if one is found, and whether the bound shows it to be the answer."""
        before, after = [self.dag.tails[arc]], [self.dag.heads[arc]]
        least = self._cut(arc, before, after)
        if least is None:
            return None, True
        while before[-1] != 0:
            before.append(self.dag.tails[self.arc_into[before[-1]]])
        while after[-1] != self.dag.target:
            after.append(self.dag.heads[self.arc_out_of[after[-1]]])
        cut = self._cut(arc, before, after)
        return cut, cut is not None and len(cut) == len(least)

    def _cut(self, arc: int, near: list[int], far: list[int]) -> Integers | None:
        """The fewest other arcs that part the source and `near` from the target and `far`."""
        dag = self.dag
        merged = np.arange(dag.target + 1)
        merged[near], merged[far] = 0, dag.target
        tails, heads = merged[dag.tails], merged[dag.heads]
        usable = (tails != heads) & (np.arange(len(tails)) != arc)
        graph = sparse.csr_array(
            (self.capacities[usable], (tails[usable], heads[usable])), shape=(len(merged),) * 2
        )
        graph.data = graph.data.clip(max=self.endless).astype(np.int32)
        flow = maximum_flow(graph, 0, dag.target)
        if flow.flow_value >= self.endless:
            return None
        near_side = np.zeros(len(merged), np.bool_)
        near_side[breadth_first_order(graph - flow.flow > 0, 0, return_predecessors=False)] = True
        return np.flatnonzero(usable & near_side[tails] & ~near_side[heads])


def _solve(
    dag: Dag, arc: int, known: Integers | None, solver: Solver
) -> tuple[Integers | None, bool]:
    """Look for a cut smaller than `known`.

    The unknowns are whether each vertex is on the source's side, whether each arc is cut, and a
    unit of flow that keeps to the source's side until it crosses by `arc`.
    """
    vertices, arcs = dag.target + 1, len(dag.tails)
    each_vertex, each_arc = (
        sparse.eye_array(vertices, format="csr"),
        sparse.eye_array(arcs, format="csr"),
    )
    leaves, enters = each_vertex[dag.tails], each_vertex[dag.heads]
    others = np.arange(arcs) != arc
    early = np.arange(vertices) <= dag.tails[arc]
    supply = np.zeros(vertices)
    supply[0], supply[-1] = 1, -1
    rows = sparse.block_array(
        [
            [(leaves - enters)[others], -each_arc[others], None],  # an arc that crosses is cut
            [-each_vertex[early], None, leaves.T.tocsr()[early]],
            [each_vertex[~early], None, enters.T.tocsr()[~early]],
            [None, None, (leaves - enters).T],
        ],
        format="csr",
    )
    most = np.concatenate([np.zeros(arcs - 1), ~early, supply])
    least = np.concatenate([np.full(arcs - 1 + vertices, -np.inf), supply])
    costs = np.repeat([0.0, 1.0, 0.0], [vertices, arcs, arcs])
    lower = np.concatenate([np.zeros(vertices + arcs), ~others])
    upper = np.concatenate([np.ones(vertices), dag.owners != NO_PARTICIPANT, np.ones(arcs)])
    solution, exact = solver.minimise(
        costs=costs,
        whole=np.arange(len(costs)) < vertices + arcs,
        bounds=(lower, upper),
        constraints=[(rows, least, most), (costs, 0, arcs if known is None else len(known) - 1)],
    )
    if solution is None:
        return known, exact
    near_side = solution[:vertices] > 0.5
    return np.flatnonzero(others & near_side[dag.tails] & ~near_side[dag.heads]), exact
