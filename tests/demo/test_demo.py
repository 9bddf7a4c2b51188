import numpy as np
import pytest

from tagspread import open_study
from tagspread.cli.run import create_study
from tagspread.demo.comparison import found_beside_planted
from tagspread.demo.folder import FOLLOWS, TWEETS, USERS, require_free_folder, write_inputs
from tagspread.demo.rehearsal import rehearse_posterior
from tagspread.demo.world import build_world
from tagspread.errors import InputError
from tagspread.terms import MECHANISMS


@pytest.fixture(scope="module")
def world():
    return build_world(np.random.default_rng(0))


def test_raw_tweets_read_back_as_the_planted_adoptions(demo_study, world):
    study = open_study(demo_study)
    assert len(study.table("rejected_records")) == 0
    assert len(study.table("posts")) == len(world.timelines)
    assert len(study.sql("from posts where kind = 'repost'")) > 0
    for topic, cascade in world.cascades.items():
        found = study.sql("from adoptions where topic = $topic order by user_id", topic=topic)
        assert found["adopted_at"].to_pylist() == cascade.labels()["adopted_at"].to_pylist()


def test_rehearsal_gets_as_far_as_the_sampler():
    assert len(rehearse_posterior(np.random.default_rng(0))["share_draws"]) > 0


def test_demo_finds_the_planted_mechanisms(demo_study, world):
    topics = {row["topic"]: row for row in open_study(demo_study).table("topics").to_pylist()}
    assert {topic: row["verdict"] for topic, row in topics.items()} == {
        "petpun": "simple",
        "walkout": "complex",
        "bikeweek": "mixed",
        "eclipse": "spontaneous",
        "quinceclub": "undetermined",
    }
    for row in found_beside_planted(demo_study, world).to_pylist()[:-1]:
        planted, found = (list(map(int, row[side].split())) for side in ("planted", "found"))
        topic = topics[row["hashtag"].lstrip("#")]
        assert found == [round(100 * topic[name]) for name in MECHANISMS]
        assert found == pytest.approx(planted, abs=7)


def test_demo_finds_that_staff_differ_in_campaigns_alone(demo_study):
    query = """select category, value, social_low, social_high from category_shares
               where attribute = 'role' and category != 'all' order by category, value"""
    staff, students, *leisure = open_study(demo_study).sql(query).to_pylist()
    assert staff["social_high"] < students["social_low"]
    assert max(row["social_low"] for row in leisure) < min(row["social_high"] for row in leisure)


def test_finished_demo_may_be_run_again(demo_study, tmp_path):
    for folder in (demo_study, tmp_path, tmp_path / "new"):
        assert require_free_folder(folder) is None


def test_demo_leaves_a_real_study_untouched(tagspread, tmp_path):
    create_study(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    error = tagspread("demo", tmp_path, code=2).stderr

    assert "Give the demo a new folder" in error
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("study.toml", '[inputs]\nposts = ["mine.csv"]'),
        (FOLLOWS, "follower_id,followee_id\n1,2"),
        (USERS, "user_id,party\n1,left"),
        (f"{TWEETS}/mine.jsonl", "{}"),
    ],
)
def test_demo_that_now_holds_a_users_data_is_refused(tmp_path, name, content):
    write_inputs(tmp_path, {FOLLOWS: b"generated"})
    create_study(tmp_path)
    require_free_folder(tmp_path)

    (tmp_path / name).write_text(content)

    with pytest.raises(InputError, match="did not make"):
        require_free_folder(tmp_path)


def test_second_demo_replaces_only_the_inputs_that_differ(tmp_path):
    write_inputs(tmp_path, {FOLLOWS: b"same", f"{TWEETS}/a": b"old", f"{TWEETS}/b": b"gone"})
    written = (tmp_path / FOLLOWS).stat().st_mtime_ns

    write_inputs(tmp_path, {FOLLOWS: b"same", f"{TWEETS}/a": b"new"})

    assert (tmp_path / FOLLOWS).stat().st_mtime_ns == written
    assert [path.read_bytes() for path in (tmp_path / TWEETS).iterdir()] == [b"new"]
