"""Agreement with other people's simulators, which the `peers` extra installs."""

import networkx as nx
import numpy as np
import pytest
from scipy import stats

from tagspread.simulation.network import Network
from tagspread.synchronous.simulator import simulate


@pytest.mark.parametrize("directed", [False, True])
def test_threshold_cascade_adopts_at_the_same_steps_as_in_ndlib(directed):
    pytest.importorskip("ndlib")
    from benchmarks.cascade import ndlib_runs

    graph = nx.gnm_random_graph(400, 1600, seed=1, directed=directed)
    phi = np.random.default_rng(1).choice([0.1, 0.2, 0.25, 0.3, 0.5, 0.7], len(graph))
    ours = simulate(graph, phi=phi, seeds=range(12)).adopted_at
    # NDlib's edges point the way that influence flows, and a follow points against it.
    theirs = next(ndlib_runs(nx.reverse(graph) if directed else graph, phi, list(range(12))))()
    assert ours.max() > 5
    assert list(ours) == list(theirs)


def test_simple_contagion_is_distributed_as_in_eon():
    eon = pytest.importorskip("EoN")
    graph, beta, runs, rng = nx.karate_club_graph(), 0.2, 400, np.random.default_rng(0)

    def eon_steps():
        # With whole-step delays and no recovery, EoN's event-driven model is the synchronous one.
        history = eon.fast_nonMarkov_SIR(
            graph,
            trans_time_fxn=lambda *_: rng.geometric(beta),
            rec_time_fxn=lambda *_: np.inf,
            initial_infecteds=[0],
            return_full_data=True,
        )
        infected_at = {target: time for time, _, target in history.transmissions()}
        return [infected_at[node] for node in graph]

    network = Network.from_networkx(graph)
    theirs = np.array([eon_steps() for _ in range(runs)])

    def least_p_value(our_beta):
        ours = np.array(
            [simulate(network, beta=our_beta, seeds=[0], rng=rng).adopted_at for _ in range(runs)]
        )
        summaries = (np.mean, np.median, np.max)
        return min(stats.ks_2samp(f(ours, axis=1), f(theirs, axis=1)).pvalue for f in summaries)

    assert least_p_value(beta) > 0.01
    assert least_p_value(beta * 1.2) < 0.01
