import random
from collections import Counter
from datetime import UTC, datetime
from itertools import pairwise, product
from math import prod

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tagspread.ranking.cascade import TopicCascade
from tagspread.ranking.influence import TopicRange, write_influence
from tagspread.ranking.tables import CASCADE_INFLUENCE
from tagspread.ranking.targets import trace_topic, untraced
from tagspread.settings.ranking import RankingSettings
from tagspread.warehouse.database import Engine
from tagspread.warehouse.parts import Part

TEXT, NUMBER = pa.string(), pa.float64()
SCHEMAS = {
    "adoptions": {
        "topic": TEXT,
        "user_id": TEXT,
        "adopted_at": pa.timestamp("us", "UTC"),
        "is_repost": pa.bool_(),
        "reposted_author_id": TEXT,
    },
    "stimuli": {"topic": TEXT, "user_id": TEXT, "followee_id": TEXT, "event_time": pa.int32()},
    "classifications": {"topic": TEXT, "user_id": TEXT, "p_simple": NUMBER, "p_complex": NUMBER},
    "follows": {"follower_id": TEXT, "followee_id": TEXT},
}


def adopter(user, reposted=None, saw=(), social=None, topic="t"):
    """`saw` lists the authors of the user's stimuli, the most recent first."""
    return topic, user, reposted, saw, social


def engine_of(folder, adopters, follows=()):
    """Adopters are given in the order in which they adopt."""
    rows = {name: [] for name in SCHEMAS} | {"follows": follows}
    for second, (topic, user, reposted, saw, social) in enumerate(adopters):
        at = datetime.fromtimestamp(second, UTC)
        rows["adoptions"].append((topic, user, at, reposted is not None, reposted))
        rows["stimuli"] += [(topic, user, author, time) for time, author in enumerate(saw, start=1)]
        if social is not None:
            rows["classifications"].append((topic, user, social / 4, 3 * social / 4))
    for name, schema in SCHEMAS.items():
        records = [dict(zip(schema, row, strict=True)) for row in rows[name]]
        pq.write_table(pa.Table.from_pylist(records, pa.schema(schema)), folder / name)
    return Engine(tables={name: (folder / name,) for name in SCHEMAS})


def influence(folder, adopters, follows=()):
    part = Part(CASCADE_INFLUENCE, folder)
    write_influence(TopicRange(engine_of(folder, adopters, follows), "", "~", part))
    return {(row["topic"], row["user_id"]): row for row in pq.read_table(part.path).to_pylist()}


def random_adopters(rng, count, topic="t"):
    adopters = []
    for number in range(count):
        earlier = [f"u{other}" for other in range(number)]
        reposted = rng.choice([*earlier, "outsider"]) if rng.random() < 0.3 else None
        saw = rng.choices(earlier, k=rng.randint(0, 4)) if earlier else []
        adopters.append(adopter(f"u{number}", reposted, saw, rng.random() if saw else 0, topic))
    return adopters


def descendants_by_brute_force(adopters):
    options = [
        [(reposted, 1)]
        if reposted
        else [(None, 1 - social), *((a, social / len(saw)) for a in saw)]
        for _, _, reposted, saw, social in adopters
    ]
    expected = Counter()
    for world in product(*options):
        parents = {user: parent for (_, user, *_), (parent, _) in zip(adopters, world, strict=True)}
        for user in parents:
            while user := parents.get(user):
                expected[user] += prod(chance for _, chance in world)
    return expected


def test_adoptions_lost_agrees_with_brute_force(tmp_path):
    rng = random.Random(1)
    cascades = {f"t{n}": random_adopters(rng, rng.randint(1, 7), f"t{n}") for n in range(200)}
    rows = influence(tmp_path, [row for adopters in cascades.values() for row in adopters])
    expected = {topic: descendants_by_brute_force(rows) for topic, rows in cascades.items()}
    assert {(topic, user) for topic in expected for user in expected[topic]} <= set(rows)
    for (topic, user), row in rows.items():
        assert row["adoptions_lost"] == pytest.approx(expected[topic][user])


def test_only_reposts_count_in_a_topic_that_was_not_fitted(tmp_path):
    adopters = [adopter("a", reposted="x"), adopter("b", saw="a"), adopter("c", "a", saw="ba")]
    rows = influence(tmp_path, adopters, follows=[("b", "a"), ("c", "a"), ("c", "b")])
    assert [tuple(row.values())[1:] for row in rows.values()] == [
        ("a", 1, 1, 2, 1, "reposts"),
        ("b", 0, 0, 1, 2, "reposts"),
        ("c", 0, 0, 0, 3, "reposts"),
        ("x", 2, 1, 0, None, "reposts"),
    ]


def test_topic_that_nobody_passed_on_has_no_drivers(tmp_path):
    rows = influence(tmp_path, [adopter("a", social=0), adopter("b", saw="a", social=0)])
    assert [(row["adoptions_lost"], row["basis"]) for row in rows.values()] == [
        (0, "posterior")
    ] * 2


def test_account_reposted_before_its_first_post_here_is_an_origin_and_makes_no_cycle(tmp_path):
    rows = influence(tmp_path, [adopter("a", reposted="b"), adopter("b", "a"), adopter("c", "c")])
    assert [row["adoptions_lost"] for row in rows.values()] == [0, 1, 0]


def test_parents_are_the_reposted_account_and_then_the_most_recent_stimuli(tmp_path):
    adopters = [*map(adopter, "abcd"), adopter("z", reposted="a", saw="cacbd")]
    histories, traces = trace_topic(engine_of(tmp_path, adopters), RankingSettings(), "t")
    assert traces["sender"].to_pylist() == ["a", "c", "b"]
    assert histories.select(["target_id", "ancestors", "paths", "paths_kept"]).to_pylist() == [
        {"target_id": "z", "ancestors": 3, "paths": 3, "paths_kept": 3}
    ]


def test_targets_have_the_most_ancestors_or_are_named(tmp_path):
    adopters = [adopter("a"), adopter("b", "a"), adopter("c", "b"), adopter("d", "c")]
    settings = RankingSettings(targets_per_topic=1, targets={"#T": ["b", "a", "nobody"]})
    histories, _ = trace_topic(engine_of(tmp_path, adopters), settings, "t")
    assert histories["target_id"].to_pylist() == ["b", "d"]
    assert untraced(settings, histories) == [("t", "a"), ("t", "nobody")]


def test_topic_with_no_edge_has_no_history(tmp_path):
    histories, traces = trace_topic(engine_of(tmp_path, [adopter("a")]), RankingSettings(), "t")
    assert len(histories) == len(traces) == 0


def read_cascade(folder, adopters):
    with engine_of(folder, adopters).connect() as db:
        cascade = TopicCascade.read(db, "t", 3)
    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(cascade.users)))
    children = np.repeat(list(graph), np.diff(cascade.starts))
    graph.add_weighted_edges_from(
        zip(cascade.parents, children, np.exp(-cascade.surprises), strict=True)
    )
    return cascade, graph


def test_ancestor_counts_agree_with_networkx(tmp_path, monkeypatch):
    monkeypatch.setattr("tagspread.ranking.cascade._ANCESTOR_BLOCK", 64)
    cascade, graph = read_cascade(tmp_path, random_adopters(random.Random(2), 500))
    expected = [len(nx.ancestors(graph, user)) for user in graph]
    assert cascade.ancestor_counts().tolist() == expected


def test_kept_paths_are_the_likeliest_of_all(tmp_path):
    cascade, graph = read_cascade(tmp_path, random_adopters(random.Random(3), 60))
    origins = [user for user in graph if not graph.in_degree(user)]

    def likelihood(path):
        return prod(graph.edges[edge]["weight"] for edge in pairwise(path))

    for target in set(graph) - set(origins):
        every = [path for origin in origins for path in nx.all_simple_paths(graph, origin, target)]
        best = sorted(map(likelihood, every), reverse=True)[:10]
        paths = cascade.paths_to(target, 10)
        assert list(map(likelihood, paths.kept)) == pytest.approx(best)
        assert isinstance(paths.likelihood, float)  # so that all topics' rows have one type
        assert (paths.total, paths.likelihood) == pytest.approx((len(every), sum(best)))
