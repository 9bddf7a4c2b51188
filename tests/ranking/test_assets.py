import numpy as np
import pytest

from tagspread.cli.run import update_study
from tagspread.ranking.rank import rank_traces
from tagspread.warehouse.creation import create_study
from tagspread.warehouse.reading import open_study
from tests.ranking.planted import compared, planted_study


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return planted_study(tmp_path_factory.mktemp("planted"), users=500, seed=0)


def test_adoptions_lost_finds_true_descendants_better_than_followers_or_order(planted):
    study, truth = planted
    scores = np.mean([compared(study, topic, counts) for topic, counts in truth.items()], axis=0)
    for lost, followers, order in scores:
        assert lost > max(followers, order) + 0.05


def test_study_ranks_a_history_as_its_traces_rank_on_their_own(planted):
    study, _ = planted
    changes = {"ranking.largest_topics": 1, "ranking.targets_per_topic": 1, "ranking.paths": 30}
    update_study(study.path, until="edge_rankings", changes=changes)
    assert study.table("histories")["paths_kept"].to_pylist() == [30]
    for table, nodes in (("edge_rankings", False), ("node_rankings", True)):
        alone = rank_traces(study.table("traces"), nodes=nodes, many_sources=True)
        stored = study.table(table).select(alone.column_names)
        assert (
            stored.to_pylist()
            == alone.sort_by([(name, "ascending") for name in alone.column_names[:2]]).to_pylist()
        )


def test_histories_follow_the_models_sources_to_a_target_named_as_typed(planted):
    study, _ = planted
    [row] = study.sql(
        "select max(user_id) as id from classifications where topic = 'simple' and p_simple > 0.9"
    ).to_pylist()
    changes = {"ranking.largest_topics": 0, "ranking.targets": {"#Simple": [row["id"]]}}
    update_study(study.path, until="traces", changes=changes)
    assert row["id"] in study.table("histories")["target_id"].to_pylist()
    assert not study.sql(
        "select * from traces anti join adoption_sources as s"
        " on (traces.topic, sender, receiver) = (s.topic, s.source_id, s.user_id)"
    ).to_pylist()


def test_study_with_no_hashtag_has_empty_rankings(tmp_path):
    posts, follows = tmp_path / "posts.csv", tmp_path / "follows.csv"
    posts.write_text("post_id,author_id,posted_at,text\n1,a,2020-01-01T00:00:00Z,hello\n")
    follows.write_text("follower_id,followee_id\na,b\n")
    create_study(tmp_path / "study")
    for table in ("node_rankings", "cascade_influence"):
        update_study(tmp_path / "study", posts=[str(posts)], follows=[str(follows)], until=table)
    study = open_study(tmp_path / "study")
    assert not len(study.table("node_rankings"))
    assert not len(study.table("cascade_influence"))


def test_evaluation_runs_on_any_edge_list(tmp_path):
    (tmp_path / "graph.txt").write_text("".join(f"{a} {b}\n" for a in range(6) for b in range(a)))
    (tmp_path / "study.toml").write_text('[ranking.evaluation]\ngraph = "graph.txt"\nrepeats = 1\n')
    update_study(tmp_path, until="ranking_evaluation")
    study = open_study(tmp_path)
    assert study.table("evaluation_histories")["traces"].to_pylist() == [65] * 3
    scores = study.sql(
        "select strategy, min(ndcg), count(published) from ranking_evaluation group by 1"
    )
    lowest = dict(zip(*scores.select([0, 1]).to_pydict().values(), strict=True))
    assert lowest["dce"] == pytest.approx(1)
    assert lowest["random"] < lowest["appresp_cap"]
    assert not any(scores[2].to_pylist())
