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
from tagspread.ranking.named_targets import untraced
from tagspread.ranking.tables import CASCADE_INFLUENCE
from tagspread.ranking.targets import trace_topic
from tagspread.settings.ranking import RankingSettings
from tagspread.warehouse.database import Engine
from tagspread.warehouse.parts import Part

TEXT, NUMBER = pa.string(), pa.float64()
SCHEMAS = {
    "adoptions": {
        "topic": TEXT,
        "user_id": TEXT,
        "adopted_at": pa.timestamp("us", "UTC"),
        "post_id": TEXT,
        "is_repost": pa.bool_(),
        "reposted_author_id": TEXT,
    },
    "adoption_sources": {"topic": TEXT, "user_id": TEXT, "source_id": TEXT, "probability": NUMBER},
    "classifications": {"topic": TEXT, "user_id": TEXT, "mechanism": TEXT},
    "follows": {"follower_id": TEXT, "followee_id": TEXT},
}


def adopter(user, reposted=None, sources=None, topic="t"):
    """`sources` gives each source's probability, and is None in a topic that was not fitted."""
    return topic, user, reposted, sources


def mechanism(reposted, sources):
    if reposted and not sources:
        return "undetermined"
    return "simple" if sum(sources.values()) > 0.5 else "spontaneous"


def engine_of(folder, adopters, follows=()):
    """Adopters are given in the order in which they adopt."""
    rows = {name: [] for name in SCHEMAS} | {"follows": follows}
    for second, (topic, user, reposted, sources) in enumerate(adopters):
        at = datetime.fromtimestamp(second, UTC)
        rows["adoptions"].append((topic, user, at, str(second), reposted is not None, reposted))
        if sources is not None:
            rows["adoption_sources"] += [(topic, user, *source) for source in sources.items()]
            rows["classifications"].append((topic, user, mechanism(reposted, sources)))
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
        chosen = rng.sample(earlier, min(number, rng.randint(0, 1 if reposted else 4)))
        sources = {user: 1 if reposted else rng.uniform(0.3, 1) / len(chosen) for user in chosen}
        adopters.append(adopter(f"u{number}", reposted, sources, topic))
    return adopters


def descendants_by_brute_force(adopters):
    options = [
        {
            "undetermined": [(reposted, 1)],
            "spontaneous": [(None, 1)],
            "simple": [(None, 1 - sum(sources.values())), *sources.items()],
        }[mechanism(reposted, sources)]
        for _, _, reposted, sources in adopters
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
    adopters = [adopter("a", reposted="x"), adopter("b"), adopter("c", "a")]
    rows = influence(tmp_path, adopters, follows=[("b", "a"), ("c", "a"), ("c", "a"), ("c", "b")])
    assert [tuple(row.values())[1:] for row in rows.values()] == [
        ("a", 1, 1, 2, 1, "reposts"),
        ("b", 0, 0, 1, 2, "reposts"),
        ("c", 0, 0, 0, 3, "reposts"),
        ("x", 2, 1, 0, None, "reposts"),
    ]


def test_nobody_drives_an_adoption_that_is_called_spontaneous(tmp_path):
    adopters = [adopter("a", sources={}), adopter("b", sources={"a": 0.2})]
    rows = influence(tmp_path, adopters)
    assert {(row["adoptions_lost"], row["basis"]) for row in rows.values()} == {(0, "posterior")}
    histories, traces = trace_topic(engine_of(tmp_path, adopters), RankingSettings(), {}, "t")
    assert len(histories) == len(traces) == 0


def test_seen_transmission_is_credited_to_the_followee_who_passed_it_on(tmp_path):
    rows = influence(tmp_path, [adopter("a", "x", {}), adopter("b", "x", {"a": 1})])
    assert {user: row["adoptions_lost"] for (_, user), row in rows.items()} == {
        "a": 1,
        "b": 0,
        "x": 2,
    }


def test_account_reposted_before_its_first_post_here_is_an_origin_and_makes_no_cycle(tmp_path):
    rows = influence(tmp_path, [adopter("a", reposted="b"), adopter("b", "a"), adopter("c", "c")])
    assert [row["adoptions_lost"] for row in rows.values()] == [0, 1, 0]


def test_history_keeps_the_likeliest_sources(tmp_path):
    sources = {"a": 0.4, "b": 0.2, "c": 0.3, "d": 0.05}
    adopters = [*map(adopter, "abcd"), adopter("z", sources=sources)]
    histories, traces = trace_topic(engine_of(tmp_path, adopters), RankingSettings(), {}, "t")
    assert traces["sender"].to_pylist() == ["a", "c", "b"]
    assert histories.select(["target_id", "ancestors", "paths", "paths_kept"]).to_pylist() == [
        {"target_id": "z", "ancestors": 3, "paths": 3, "paths_kept": 3}
    ]


def test_targets_have_the_most_ancestors_or_are_named(tmp_path):
    adopters = [adopter("a"), adopter("b", "a"), adopter("c", "b"), adopter("d", "c")]
    settings, named = RankingSettings(targets_per_topic=1), {"t": {"b", "a", "nobody"}}
    histories, _ = trace_topic(engine_of(tmp_path, adopters), settings, named, "t")
    assert histories["target_id"].to_pylist() == ["b", "d"]
    assert untraced(named, histories) == [("t", "a"), ("t", "nobody")]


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
