import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagspread.errors import InputError
from tagspread.simulation.network import Network, clustered_network


def edges(network):
    return set(zip(network.followers.tolist(), network.followees.tolist(), strict=True))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), max_size=40))
def test_network_holds_each_follow_once_and_no_self_follow(pairs):
    pairs = [*pairs, (0, 1)]
    expected = {(a, b) for a, b in pairs if a != b}
    returned = {(b, a) for a, b in expected}

    network = Network.from_edges(*zip(*pairs, strict=True), size=9)

    assert edges(network) == expected
    assert network.followee_counts.tolist() == [
        sum(a == user for a, _ in expected) for user in range(9)
    ]
    assert edges(network.mutual()) == expected & returned
    assert edges(network.undirected()) == expected | returned


def test_networkx_graph_keeps_its_direction_and_node_order():
    assert edges(Network.from_networkx(nx.DiGraph([("z", "a")]))) == {(0, 1)}
    assert edges(Network.from_networkx(nx.MultiGraph([("z", "a")] * 2))) == {(0, 1), (1, 0)}


@pytest.mark.parametrize("graph", [nx.Graph(), nx.empty_graph(3), nx.Graph([(1, 1)])])
def test_graph_without_edges_is_refused(graph):
    with pytest.raises(InputError, match="no edges"):
        Network.from_networkx(graph)


def test_clustered_network_has_triangles_and_the_mean_degree_asked_for():
    network = clustered_network(600, np.random.default_rng(0), mean_degree=12)
    assert network.followee_counts.mean() == pytest.approx(12, rel=0.05)
    assert nx.average_clustering(nx.Graph(edges(network))) > 0.15
