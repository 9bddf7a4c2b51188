import subprocess
import sys
from datetime import UTC, datetime

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import tagspread
from tagspread.api import classifying
from tagspread.errors import InputError
from tagspread.settings import Settings

GRAPH = nx.relabel_nodes(nx.powerlaw_cluster_graph(500, 8, 0.5, seed=3), "user {}".format)


def loaded_by(code):
    script = f"import sys, tagspread; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_import_loads_nothing_slow_and_no_public_name_loads_dagster():
    assert not loaded_by("pass") & {"dagster", "numba", "numpy", "networkx", "pyarrow", "sklearn"}
    everything = loaded_by("from tagspread import *")
    assert "numba" in everything
    assert "dagster" not in everything


@pytest.mark.parametrize(("complex_share", "verdict"), [(0, "simple"), (1, "complex")])
def test_planted_mechanism_is_found_again_under_the_graphs_names(complex_share, verdict):
    run = tagspread.simulate(GRAPH, complex_share=complex_share, beta=0.01, phi=0.3, seed=4)
    found = tagspread.classify(run.posts, run.follows)
    [topic] = found["topics"].to_pylist()
    planted = np.mean(run.truth["mechanism"].to_numpy() == verdict)
    assert topic["verdict"] == verdict
    assert topic[f"{verdict}_low"] <= planted <= topic[f"{verdict}_high"]
    adopters = set(run.truth["user_id"].to_pylist())
    assert set(found["classifications"]["user_id"].to_pylist()) == adopters <= set(GRAPH)


def test_seed_decides_the_run_and_each_node_can_have_its_own_beta():
    beta = np.arange(len(GRAPH)) % 2 / 2
    one, again, other = (
        tagspread.simulate(GRAPH, complex_share=0, beta=beta, seed=seed) for seed in (1, 1, 2)
    )
    assert one == again != other
    convinced = one.truth.filter(pc.field("mechanism") == "simple")["user_id"].to_pylist()
    assert {int(name.split()[1]) % 2 for name in convinced} == {1}


def test_simulation_can_be_the_input_of_a_study(tmp_path):
    run = tagspread.simulate(nx.karate_club_graph())
    pq.write_table(run.posts, tmp_path / "posts.parquet")
    command = ["run", tmp_path / "study", "--posts", tmp_path / "posts.parquet", "--until", "posts"]
    subprocess.run([sys.executable, "-m", "tagspread", *command], check=True)
    assert len(tagspread.open_study(tmp_path / "study").table("posts")) == len(run.posts)


def test_arrow_points_from_follower_to_followee():
    follows = tagspread.simulate(nx.DiGraph([("fan", "star")])).follows
    assert follows.to_pylist() == [{"follower_id": "fan", "followee_id": "star"}]


POSTS = {
    "author_id": [1, 2, 2],
    "posted_at": ["2020-01-01 10:00:00", "2020-01-01 11:00:00", "2020-01-01 12:00:00"],
    "hashtags": [["#Tag"], None, ["tag", "Variant"]],
}
FOLLOWS = pa.table({"follower_id": [2, 2, 2, 2], "followee_id": [1, 1, 2, 3]})


def test_classify_spells_and_merges_hashtags_and_drops_repeated_follows():
    found = tagspread.classify(pa.table(POSTS), FOLLOWS, Settings(topics={"tag": ["variant"]}))
    [topic] = found["topics"].to_pylist()
    assert (topic["topic"], topic["adopters"], topic["followee_coverage"]) == ("tag", 2, 0.5)
    assert topic["verdict"] == "undetermined"


def handed_over(monkeypatch, *arguments, **options):
    """The topic posts and the follows that `classify` gives to the posterior."""
    monkeypatch.setattr(classifying, "posterior_of", lambda *given, **_: given[1:3])
    return [table.to_pylist() for table in tagspread.classify(*arguments, **options)]


def test_classify_takes_a_studys_own_tables_and_finds_the_same(demo_study):
    study = tagspread.open_study(demo_study)
    posts, follows, tags = (study.table(name) for name in ("posts", "follows", "post_tags"))
    found = tagspread.classify(
        posts.to_pandas(), follows, {"posterior": {"max_topics": 0}}, post_tags=tags
    )
    columns = ["topic", "adopters", "ego_adopters", "repost_share"]
    ours, stored = (
        t.select(columns).sort_by("topic") for t in (found["topics"], study.table("topics"))
    )
    assert ours.to_pylist() == [pytest.approx(row) for row in stored.to_pylist()]


def test_classify_finds_topics_in_text_and_passes_on_what_a_repost_repeats(monkeypatch):
    posts = {
        "post_id": [7, 8, 9],
        "author_id": [1, 2, 3],
        "posted_at": POSTS["posted_at"],
        "text": ["#Tag for the middle class https://www.a.org/b", None, "#tag"],
        "kind": ["post", "repost", "post"],
        "reposted_post_id": [None, 7, None],
        "reposted_author_id": [None, 1, None],
    }
    settings = {"topics": {"middle class": [], "a.org": []}, "inputs": {"exclude": [3]}}
    rows, _ = handed_over(monkeypatch, posts, FOLLOWS, settings)
    found = {(r["topic"], r["reposted_post_id"], r["reposted_author_id"]) for r in rows}
    assert len(rows) == len(found)
    assert found == {
        *((topic, None, None) for topic in ("tag", "middle class", "a.org")),
        *((topic, "7", "1") for topic in ("tag", "middle class")),
    }


def test_classify_takes_an_event_log_and_a_graph_with_times(monkeypatch):
    log = {"user_id": [1, 2, 2], "item": ["Item A", "", None], "time": POSTS["posted_at"]}
    began = datetime(2020, 1, 1, tzinfo=UTC)
    graph = nx.MultiGraph([(1, 2, {"followed_at": began}), (1, 2, {}), (1, 1, {})])
    rows, follows = handed_over(monkeypatch, log, graph)
    assert [row["topic"] for row in rows] == ["Item A"]
    assert [tuple(row.values()) for row in follows] == [
        ("1", "2", began, None),
        ("2", "1", began, None),
    ]
    _, follows = handed_over(monkeypatch, log, nx.DiGraph([(2, 1)]))
    assert [tuple(row.values()) for row in follows] == [("2", "1", None, None)]


@pytest.mark.parametrize(
    "users",
    [
        {"user_id": [1, 2], "party": ["left", ""], "term": [None, 3]},
        {"user_id": ["1", "2"], "attribute": ["party", "term"], "value": ["left", "3"]},
    ],
)
def test_classify_takes_attributes_as_columns_or_as_a_study_lists_them(monkeypatch, users):
    monkeypatch.setattr(classifying, "posterior_of", lambda *_, **options: options)
    given = tagspread.classify(POSTS, FOLLOWS, users=users)["user_attributes"].to_pylist()
    assert [tuple(row.values()) for row in given] == [("1", "party", "left"), ("2", "term", "3")]


@pytest.mark.parametrize(
    ("follows", "settings", "message"),
    [
        ("follows.csv", None, "follows must be an Arrow table"),
        (nx.Graph(), None, "no feed is known"),
        (nx.Graph([(1, 2, {"followed_at": "soon"})]), None, "times in followed_at"),
        (FOLLOWS, {"window": {"days": 3}}, "Did you mean windows"),
        (FOLLOWS, "study.toml", "settings"),
    ],
)
def test_classify_explains_follows_and_settings_that_it_cannot_use(follows, settings, message):
    with pytest.raises(InputError, match=message):
        tagspread.classify(POSTS, follows, settings)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hashtags": None}, "no column hashtags"),
        ({"hashtags": ["a b", "", "c"]}, "lists in hashtags"),
        ({"posted_at": [1, 2, 3]}, "times in posted_at"),
        ({"author_id": [1, None, 2]}, "rows with no author_id"),
        ({"author_id": [1.0, 2.0, 2.0]}, "rounds ids"),
    ],
)
def test_classify_refuses_posts_that_it_would_misread(change, message):
    posts = pa.table({name: values for name, values in (POSTS | change).items() if values})
    with pytest.raises(InputError, match=message):
        tagspread.classify(posts, FOLLOWS)


@pytest.mark.parametrize(
    ("graph", "options"),
    [(nx.Graph([(1, "1")]), {}), (nx.Graph(), {}), (GRAPH, {"beta": 2}), (GRAPH, {"phi": [0.1]})],
)
def test_simulate_refuses_what_makes_no_sense(graph, options):
    with pytest.raises(InputError):
        tagspread.simulate(graph, **options)
