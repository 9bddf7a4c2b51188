import networkx as nx
import numpy as np
import pytest

from tagspread.forest.model import FEATURES
from tagspread.simulation import training
from tagspread.simulation.activity_driven import simulate
from tagspread.simulation.calibration import published_calibration
from tagspread.simulation.network import Network, clustered_network
from tagspread.simulation.training import simulate_adoptions
from tagspread.windows.in_memory import windows_of


@pytest.mark.parametrize("posts_per_batch", [1, 10**6])
def test_sampled_egos_have_the_windows_that_the_whole_run_gives(monkeypatch, posts_per_batch):
    cascades = []

    def recorded(*arguments, **options):
        cascades.append(simulate(*arguments, **options))
        return cascades[-1]

    monkeypatch.setattr(training, "simulate", recorded)
    monkeypatch.setattr(training, "ROWS_PER_RUN", 20)
    monkeypatch.setattr(training, "_POSTS_PER_BATCH", posts_per_batch)
    network = Network.from_networkx(nx.gnm_random_graph(150, 700, 1, directed=True))

    rows = simulate_adoptions(network, published_calibration(), 50, np.random.default_rng(0))

    assert np.bincount(rows["run"]).tolist() == [20, 20, 10]
    whole = {}
    for run, cascade in enumerate(cascades):
        _, windows = windows_of(cascade.posts(), cascade.topic_posts(), network.follows())
        labels = {row["user_id"]: row for row in cascade.labels().to_pylist()}
        whole |= {(run, w["user_id"]): w | labels[w["user_id"]] for w in windows.to_pylist()}
    for row in rows.to_pylist():
        expected = whole[row["run"], row["node"]]
        for name in (*FEATURES, "mechanism", "beta", "phi", "waiting_days"):
            assert row[name] == expected[name]


def test_windows_bear_out_the_true_mechanisms():
    rng = np.random.default_rng(0)
    network = clustered_network(300, rng)

    rows = simulate_adoptions(network, published_calibration(), 600, rng).to_pylist()

    assert {row["mechanism"] for row in rows} == {"simple", "complex", "spontaneous"}
    for row in rows:
        assert row["degree"] == network.followee_counts[row["node"]]
        if row["mechanism"] == "spontaneous":
            assert row["waiting_time"] is None
        else:
            assert 1 <= row["waiting_time"] <= row["since_first"]
        if row["phi"] is not None and row["stimuli_total"]:
            assert (row["infected_share"] >= row["phi"]) == (row["mechanism"] == "complex")
