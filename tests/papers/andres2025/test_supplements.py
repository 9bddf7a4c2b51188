import networkx as nx
import numpy as np
import pytest
from pydantic import ValidationError

from tagspread.errors import InputError
from tagspread.papers.andres2025 import families
from tagspread.papers.andres2025.curves import spreading_curves
from tagspread.papers.andres2025.graph_file import graph_version
from tagspread.papers.andres2025.networks import Repeat
from tagspread.papers.andres2025.real_graph import read_graph
from tagspread.papers.andres2025.sizes import Sizes
from tagspread.settings import Settings
from tagspread.settings.replication import ReplicationSettings

WITH_GRAPH = Settings(replication={"graph": "edges.csv"})


def write_edges(root, edges):
    lines = ["follower_id,followee_id", *(f"u{a},u{b}" for a, b in edges)]
    (root / "edges.csv").write_text("\n".join(lines) + "\n")


def test_real_graph_is_its_undirected_giant_component_in_any_file_order(tmp_path):
    edges = [*nx.barabasi_albert_graph(150, 2, seed=0).edges, (1, 0), (7, 7), (900, 901)]
    write_edges(tmp_path, edges)
    network, version = read_graph(WITH_GRAPH, tmp_path), graph_version(WITH_GRAPH, tmp_path)
    assert (network.size, network.followee_counts.sum()) == (150, 2 * 296)
    write_edges(tmp_path, edges[::-1])
    assert np.array_equal(read_graph(WITH_GRAPH, tmp_path).followers, network.followers)
    assert graph_version(WITH_GRAPH, tmp_path) != version


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        (None, "There is no file"),
        ([], "has no edges"),
        ([(1, 1)], "has no edges"),
        ([(1, 2)], "at most 2 nodes"),
    ],
)
def test_missing_empty_or_tiny_graph_is_refused_by_name(tmp_path, edges, message):
    if edges is not None:
        write_edges(tmp_path, edges)
    with pytest.raises(InputError, match=message) as error:
        read_graph(WITH_GRAPH, tmp_path)
    assert "edges.csv" in str(error.value)


def test_every_family_of_classifier_learns_an_easy_cell(monkeypatch):
    monkeypatch.setattr(families, "CELLS", [(0.9, 0.9)])
    rows = families.family_trials(Repeat("erdos_renyi", 1.0, 0, 900, np.random.default_rng(0)))
    accuracy = {}
    for row in rows:
        if row["found"] == row["mechanism"]:
            accuracy[row["method"]] = accuracy.get(row["method"], 0) + row["share"] / 3
    assert len(accuracy) == 8
    assert min(accuracy.values()) > 0.7


def test_spreading_is_faster_with_a_higher_beta_or_a_lower_phi():
    rows = [row for row in spreading_curves(np.random.default_rng(0)) if row["step"] == 5]
    shares = {
        name: [row["infected_share"] for row in rows if row["mechanism"] == name]
        for name in ("simple", "complex", "spontaneous")
    }
    assert shares["simple"] == sorted(shares["simple"])
    assert shares["complex"][0] > shares["complex"][1] > shares["complex"][-1]
    assert shares["spontaneous"] == pytest.approx([1 - 0.995**5], abs=0.004)


def test_full_gives_the_papers_sizes_unless_the_settings_give_others():
    sizes = Sizes.of(ReplicationSettings(full=True, activity_rows=900))
    assert (sizes.repeats, sizes.activity_users, sizes.activity_rows) == (10, 100_000, 900)


@pytest.mark.parametrize("setting", [{"stop_share": 90}, {"repeats": 0}, {"training_rows": 10}])
def test_setting_out_of_range_is_refused(setting):
    with pytest.raises(ValidationError, match=next(iter(setting))):
        ReplicationSettings(**setting)
