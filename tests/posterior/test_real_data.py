import pytest

from tagspread import open_study

HOLIDAYS = ["memorialday", "tbt", "earthday"]


def fitted(tagspread, study, posts, follows, settings=""):
    (study / "study.toml").write_text(settings)
    tagspread("run", study, "--posts", posts, "--follows", follows, "--until", "topic_fits")
    return open_study(study)


def test_holidays_and_weekly_habits_in_congress_are_spontaneous(
    reference_data, tagspread, tmp_path
):
    data = reference_data / "congress_2015"
    settings = "[posterior]\nmax_topics = 0\n[topics]\n" + "".join(f"{t} = []\n" for t in HOLIDAYS)
    study = fitted(tagspread, tmp_path, data / "tweets.csv.gz", data / "follows.csv.gz", settings)
    rows = study.table("topic_fits").to_pylist()
    assert [row["topic"] for row in rows] == sorted(HOLIDAYS)
    for row in rows:
        assert row["verdict"] == "spontaneous"
        assert row["spontaneous"] == pytest.approx(1, abs=0.2)
        assert "lower bounds" in row["reason"]


def test_rumour_threads_have_too_few_untagged_posts_to_tell(reference_data, tagspread, tmp_path):
    data = reference_data / "pheme"
    study = fitted(tagspread, tmp_path, data / "*.tweets.jsonl.gz", data / "*.follows.csv.gz")
    large = study.sql("select distinct obstacle from topic_screening where ego_adopters >= 30")
    [obstacle] = large["obstacle"].to_pylist()
    assert "no untagged posts" in obstacle
