import statistics

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tagspread.errors import InputError
from tagspread.simulation.network import Network
from tagspread.synchronous.adoptions import OBSERVATIONS
from tagspread.synchronous.simulator import simulate
from tagspread.terms import COMPLEX, SIMPLE, SPONTANEOUS

NAN = np.nan


def plain_run(graph, beta, phi, rate, seeds, rng, steps):
    """The model as the paper words it: every node, at every step. Maps node to (step, label)."""
    adopted = dict.fromkeys(seeds, (0, SPONTANEOUS))
    for step in range(1, steps + 1):
        before = set(adopted)
        for node in sorted(set(graph) - before):
            followees = set(graph[node]) - {node}
            infected = len(followees & before)
            if rng.random() < rate:
                adopted[node] = step, SPONTANEOUS
            elif followees and infected / len(followees) >= phi[node]:
                adopted[node] = step, COMPLEX
            elif any(rng.random() < beta[node] for _ in range(infected)):
                adopted[node] = step, SIMPLE
    return adopted


@st.composite
def graphs(draw):
    size, directed = draw(st.integers(2, 12)), draw(st.booleans())
    node = st.integers(0, size - 1)
    graph = nx.empty_graph(size, nx.DiGraph if directed else nx.Graph)
    graph.add_edges_from([(0, 1), *draw(st.lists(st.tuples(node, node), max_size=30))])
    return graph


@given(graphs(), st.data())
def test_runs_with_no_chance_in_them_match_the_plain_model(graph, data):
    kinds = [(1, NAN), (0, NAN), (NAN, NAN), *((NAN, phi) for phi in (0, 0.1, 1 / 3, 0.5, 1))]
    nodes = st.lists(st.sampled_from(kinds), min_size=len(graph), max_size=len(graph))
    beta, phi = np.array(data.draw(nodes)).T
    seeds = data.draw(st.lists(st.sampled_from(list(graph)), max_size=3))
    run = simulate(graph, beta=beta, phi=phi, seeds=seeds)
    plain = plain_run(graph, beta, phi, 0, seeds, np.random.default_rng(0), len(graph))
    assert list(run.adopted_at) == [plain.get(node, [-1])[0] for node in graph]
    assert list(run.adoptions().y) == [label for _, (step, label) in sorted(plain.items()) if step]


def test_steps_and_labels_of_a_mixed_population_are_distributed_as_in_the_plain_model():
    graph, rng, runs, steps = nx.house_x_graph(), np.random.default_rng(0), 3000, 4
    beta, phi = np.array([NAN, 0.2, NAN, 0.5, NAN]), np.array([NAN, NAN, 0.5, NAN, 0.9])
    network, counts = Network.from_networkx(graph), np.zeros((5, 2, steps + 2, 2))
    for _ in range(runs):
        run = simulate(
            network, beta=beta, phi=phi, spontaneous_rate=0.1, seeds=[0], max_steps=steps, rng=rng
        )
        counts[range(5), 0, run.adopted_at, run.spontaneous.astype(int)] += 1
        plain = plain_run(graph, beta, phi, 0.1, [0], rng, steps)
        for node in graph:
            step, label = plain.get(node, (-1, None))
            counts[node, 1, step, int(label == SPONTANEOUS)] += 1
    for node in range(1, 5):
        table = counts[node].reshape(2, -1)
        assert stats.chi2_contingency(table[:, table.any(axis=0)]).pvalue > 0.001


@given(graphs(), st.integers(0, 100))
def test_a_neighbour_infected_d_steps_earlier_has_given_d_stimuli(graph, seed):
    run = simulate(graph, beta=0.3, spontaneous_rate=0.1, stop_share=0.8, rng=seed)
    at = run.adopted_at
    for node, row in zip(np.flatnonzero(at > 0), run.adoptions().X, strict=True):
        followees = set(graph[node]) - {node}
        leads = [int(at[node] - at[other]) for other in followees if 0 <= at[other] < at[node]]
        assert dict(zip(OBSERVATIONS, row, strict=True)) == pytest.approx(
            {
                "degree": len(followees),
                "infected_count": len(leads),
                "infected_share": len(leads) / max(len(followees), 1),
                "stimuli_total": sum(leads),
                "stimuli_mean": sum(leads) / max(len(followees), 1),
                "stimuli_std": statistics.pstdev(leads or [0]),
                "since_first": max(leads, default=0),
                "since_last": min(leads, default=0),
                "infected_earlier": sum(lead > 1 for lead in leads),
                "steps_susceptible": at[node],
            }
        )


@pytest.mark.parametrize(
    ("degree", "phi", "needed"), [(10, 0.3, 3), (100, 0.07, 7), (100, 0.29, 29), (3, 0.34, 2)]
)
def test_a_share_exactly_at_the_threshold_meets_it(degree, phi, needed):
    def centre_adopts(infected):
        run = simulate(nx.star_graph(degree), phi=phi, seeds=range(1, infected + 1))
        return run.adopted_at[0] == 1

    assert centre_adopts(needed)
    assert not centre_adopts(needed - 1)


def test_run_stops_with_the_step_that_reaches_the_share():
    run = simulate(nx.path_graph(10), beta=1, seeds=[0], stop_share=0.7)
    assert list(run.adopted_at) == [0, 1, 2, 3, 4, 5, 6, -1, -1, -1]
    assert list(run.infected_share([0, 3, 50])) == [0.1, 0.4, 0.7]


def test_run_that_lasts_billions_of_steps_still_ends():
    run = simulate(nx.path_graph(50), beta=1e-9, seeds=[0], rng=0)
    assert np.all(np.diff(run.adopted_at) > 1000)


def test_edge_list_of_named_nodes_is_numbered_in_order_of_appearance():
    run = simulate([("ann", "bo"), ("cy", "bo")], phi=0.5, seeds=[2])
    assert list(run.adopted_at) == [2, 1, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"beta": 1.5}, "beta is out of range"),
        ({"phi": [0.5, -0.1, 0.5]}, "phi is out of range"),
        ({"spontaneous_rate": NAN}, "spontaneous_rate is out of range"),
        ({"stop_share": 90}, "stop_share is out of range"),
        ({"max_steps": -1}, "max_steps is -1"),
        ({"beta": 0.5, "phi": 0.5}, "both beta and phi"),
        ({"beta": [0.5, 0.5]}, "Give one number, or 3"),
        ({"seeds": [3]}, "from 0 to 2"),
        ({"seeds": ["ann"]}, "not a node's number"),
    ],
)
def test_parameter_out_of_range_is_refused_by_name(arguments, message):
    with pytest.raises(InputError, match=message):
        simulate(nx.path_graph(3), **arguments)


@pytest.mark.parametrize("graph", [nx.Graph(), nx.empty_graph(5), []])
def test_empty_graph_is_refused(graph):
    with pytest.raises(InputError, match="no edges"):
        simulate(graph, beta=0.5)
