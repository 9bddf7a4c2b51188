"""The synchronous model of Andres et al. (2025): every node updates from the step before."""

import math
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagspread.errors import InputError
from tagspread.simulation.cascade import NEVER
from tagspread.simulation.network import Network
from tagspread.simulation.traits import require_fractions
from tagspread.synchronous import kernels
from tagspread.synchronous.adoptions import Adoptions, observations
from tagspread.terms import COMPLEX, SIMPLE, SPONTANEOUS


@dataclass(frozen=True)
class Run:
    """One run of the model. Every array has one entry per node."""

    network: Network
    beta: NDArray[np.float64]
    phi: NDArray[np.float64]
    adopted_at: NDArray[np.int64]  # the step: 0 for a seed, -1 for a node that never adopted
    spontaneous: NDArray[np.bool_]

    def adoptions(self) -> Adoptions:
        """What each adopter but the seeds had seen, and why they adopted, in order of node."""
        network, adopters = self.network, self.adopted_at > 0
        seen = kernels.exposures(network.offsets, network.followers, self.adopted_at)
        social = np.where(np.isnan(self.phi), SIMPLE, COMPLEX)
        return Adoptions(
            X=observations(
                network.followee_counts[adopters], self.adopted_at[adopters], seen[:, adopters]
            ),
            y=np.where(self.spontaneous, SPONTANEOUS, social)[adopters].astype(np.int8),
            beta=self.beta[adopters],
            phi=self.phi[adopters],
        )

    def infected_share(self, steps: ArrayLike) -> NDArray[np.float64]:
        """The share of nodes that had adopted by each of `steps`."""
        adopted_at = np.sort(self.adopted_at[self.adopted_at != NEVER])
        return np.searchsorted(adopted_at, np.asarray(steps), side="right") / self.network.size


def simulate(
    graph: "Network | nx.Graph[Any] | ArrayLike",
    *,
    beta: ArrayLike = np.nan,
    phi: ArrayLike = np.nan,
    spontaneous_rate: ArrayLike = 0.0,
    seeds: ArrayLike | None = None,
    stop_share: float = 1.0,
    max_steps: int = kernels.LAST_STEP,
    rng: np.random.Generator | int | None = None,
) -> Run:
    """Spread until `stop_share` of the nodes have adopted, or nothing more can happen.

    Nodes are numbered in the graph's order. `beta`, `phi` and `spontaneous_rate` are one number
    for all nodes, or one for each. A node with neither β nor φ can only adopt spontaneously.

    Args:
        graph: A NetworkX graph, a list of undirected edges, or a `Network`, which saves
            converting the graph for every run. A directed edge (a, b) means that a follows b.
        beta: A simple node's chance of being convinced by each infected neighbour at each step.
            NaN for other nodes.
        phi: The infected share of neighbours that convinces a complex node. NaN for other nodes.
        spontaneous_rate: The chance of adopting at each step, tried before the node's mechanism.
        seeds: The numbers of the nodes infected at step 0. By default, one at random.
    """
    rng = np.random.default_rng(rng)
    network = _as_network(graph)
    beta, phi = _per_node("beta", beta, network), _per_node("phi", phi, network)
    rate = _per_node("spontaneous_rate", spontaneous_rate, network)
    is_simple, is_complex = ~np.isnan(beta), ~np.isnan(phi)
    require_fractions(
        beta=beta[is_simple], phi=phi[is_complex], spontaneous_rate=rate, stop_share=stop_share
    )
    if np.any(is_simple & is_complex):
        raise InputError("A node has both beta and phi. Set to NaN the one that it does not use.")
    if max_steps < 0:
        raise InputError(f"max_steps is {max_steps}. Give 0 or more.")
    adopted_at, spontaneous = kernels.spread(
        network.offsets,
        network.followers,
        beta,
        kernels.neighbours_needed(network.followee_counts, phi),
        rate,
        _seed_nodes(seeds, network, rng),
        max(1, math.ceil(round(stop_share * network.size, 6))),
        min(max_steps, kernels.LAST_STEP),
        rng,
    )
    return Run(network, beta, phi, adopted_at, spontaneous)


def _as_network(graph: Any) -> Network:
    if isinstance(graph, Network):
        return graph
    return Network.from_networkx(graph if isinstance(graph, nx.Graph) else nx.from_edgelist(graph))


def _per_node(name: str, values: ArrayLike, network: Network) -> NDArray[np.float64]:
    if np.shape(values) not in {(), (network.size,)}:
        raise InputError(f"{name} has the wrong length. Give one number, or {network.size}.")
    return np.full(network.size, values, np.float64)


def _seed_nodes(
    seeds: ArrayLike | None, network: Network, rng: np.random.Generator
) -> NDArray[np.int64]:
    nodes = rng.integers(network.size, size=1) if seeds is None else np.ravel(seeds)
    if nodes.size and (
        nodes.dtype.kind not in "iu" or nodes.min() < 0 or nodes.max() >= network.size
    ):
        raise InputError(f"A seed is not a node's number. Give them from 0 to {network.size - 1}.")
    return nodes.astype(np.int64)
