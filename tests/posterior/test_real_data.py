import csv

import numpy as np
import pytest

from tagspread import open_study

HOLIDAYS = ["earthday", "memorialday"]
PASSED_ON = ["engagedems", "senecafalls"]
GAME_ITEMS = 4  # the yardstick's first few


def fitted(tagspread, study, posts, follows, settings=""):
    (study / "study.toml").write_text(settings)
    tagspread("run", study, "--posts", posts, "--follows", follows, "--until", "topic_fits")
    return open_study(study)


def only(topics):
    return "[posterior]\nmax_topics = 0\n[topics]\n" + "".join(f"{t} = []\n" for t in topics)


@pytest.fixture(scope="module")
def congress(reference_data, tagspread, tmp_path_factory):
    data, study = reference_data / "congress_2015", tmp_path_factory.mktemp("congress")
    files = data / "tweets.csv.gz", data / "follows.csv.gz"
    return fitted(tagspread, study, *files, only(HOLIDAYS + PASSED_ON))


@pytest.mark.parametrize("topic", HOLIDAYS)
def test_holiday_tags_in_congresss_own_words_are_spontaneous(congress, topic):
    [row] = congress.sql(
        "select avg(p_spontaneous) as share from classifications"
        " where topic = $topic and not reposted_from_followee",
        topic=topic,
    ).to_pylist()
    assert row["share"] > 0.8


@pytest.mark.parametrize("topic", PASSED_ON)
def test_tags_that_congress_mostly_reposted_are_social(congress, topic):
    [row] = congress.sql("select * from topic_fits where topic = $topic", topic=topic).to_pylist()
    assert row["verdict"] != "spontaneous"
    assert row["social_low"] >= row["reposted_from_followee"] > 0.5


def test_social_shares_in_the_hashtag_game_are_near_the_yardstick(
    reference_data, tagspread, tmp_path
):
    data = reference_data / "hashtag_game"
    with (data / "yardstick.csv").open() as lines:
        items = {row["item"]: row for row in list(csv.DictReader(lines))[:GAME_ITEMS]}
    study = fitted(
        tagspread, tmp_path, data / "events.csv.gz", data / "follows.csv.gz", only(items)
    )
    social = {row["topic"]: row["social"] for row in study.table("topic_fits").to_pylist()}
    errors = [social[item] - float(row["excess_share"]) for item, row in items.items()]
    assert np.abs(errors).mean() < 0.1
    assert all(social[item] <= float(row["shown_before"]) + 0.01 for item, row in items.items())


def test_rumour_threads_have_too_few_untagged_posts_to_tell(reference_data, tagspread, tmp_path):
    data = reference_data / "pheme"
    study = fitted(tagspread, tmp_path, data / "*.tweets.jsonl.gz", data / "*.follows.csv.gz")
    large = study.sql("select distinct obstacle from topic_screening where ego_adopters >= 30")
    [obstacle] = large["obstacle"].to_pylist()
    assert "no untagged posts" in obstacle
