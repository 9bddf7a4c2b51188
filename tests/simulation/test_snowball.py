from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagspread.simulation.network import Network
from tagspread.simulation.snowball import snowball_walk, snowball_waves


def exact_chances(graph, sampled, last, size):
    """The chance of each sample, by following every branch of the walk."""
    if len(sampled) == size:
        return Counter({sampled: 1.0})
    weights = {user: 1 / graph.degree[user] for user in set(graph[last]) - sampled}
    if weights:
        branches = [(sampled | {u}, u, w / sum(weights.values())) for u, w in weights.items()]
    else:
        exits = [user for user in sampled if set(graph[user]) - sampled]
        branches = [(sampled, user, 1 / len(exits)) for user in exits]
    chances = Counter()
    for grown, user, chance in branches:
        chances.update({s: chance * p for s, p in exact_chances(graph, grown, user, size).items()})
    return chances


def test_walk_draws_each_sample_with_its_exact_chance():
    graph = nx.Graph([(0, 1), (0, 2), (0, 3), (0, 4), (3, 4), (4, 5), (4, 6), (5, 6), (6, 7)])
    exact = Counter()
    for start in graph:
        exact.update(exact_chances(graph, frozenset([start]), start, 5))
    network, rng = Network.from_networkx(graph), np.random.default_rng(0)

    drawn = Counter(frozenset(snowball_walk(network, 5, rng).tolist()) for _ in range(4000))

    assert set(drawn) <= set(exact)
    for sample, chance in exact.items():
        assert drawn[sample] / 4000 == pytest.approx(chance / 8, abs=0.02)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(seed=st.integers(0, 1000), size=st.integers(1, 70))
def test_walk_gives_a_connected_part_of_the_largest_component(seed, size):
    graph = nx.gnm_random_graph(60, 70, seed)
    component = max(nx.connected_components(graph), key=len)

    users = snowball_walk(Network.from_networkx(graph), size, np.random.default_rng(seed))

    assert len(users) == min(size, len(component))
    assert set(users) <= component
    assert nx.is_connected(graph.subgraph(users))


@pytest.mark.parametrize("size", [2, 9, 25, 500])
def test_waves_take_everyone_nearer_the_seeds_first(size):
    graph = nx.gnm_random_graph(60, 90, 3)
    distance = nx.multi_source_dijkstra_path_length(graph, {0, 7})

    users = snowball_waves(Network.from_networkx(graph), [0, 7], size, np.random.default_rng(0))

    assert sorted(distance[user] for user in users) == sorted(distance.values())[:size]
