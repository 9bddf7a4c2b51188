import shutil

import pytest
from pyarrow import csv

from tagspread import open_study
from tagspread.check.checking import check_here, folder_name
from tagspread.errors import InputError


def test_check_writes_a_page_its_tables_and_the_studys_figures(tagspread, study):
    printed = " ".join(tagspread("check", study, "#News", "--worlds", 2).stdout.split())

    folder = study / "checks" / "news"
    page = (folder / "index.html").read_text(encoding="utf-8")
    [fit] = open_study(study).sql("from topic_fits where topic = 'news'").to_pylist()
    assert str(folder / "index.html") in printed
    tables = {path.stem: csv.read_csv(path) for path in folder.glob("*.csv")}
    assert tables.keys() == {"power", "power_worlds", "sensitivity", "predictive", "placebos"}
    assert tables["power"]["worlds"].to_pylist() == [2, 2, 2, 1, 1, 1]
    simple, complex_ = tables["power"]["named"].to_pylist()[:2]
    amount = "enough" if simple == complex_ == 2 else "too few"
    for text in (printed, page):
        assert f"{fit['explained']} adopters are {amount} here" in text
        assert f"named in {simple} of 2 worlds, and complex in {complex_} of 2" in text
        assert text.count("here to tell simple from complex") >= 2  # once for each size
    refits = tables["sensitivity"].to_pylist()
    assert refits[0]["social"] == pytest.approx(fit["social"])
    assert {row["choice"] for row in refits[1:]} == {"window", "seed", "prior"}
    assert len({row["social"] for row in refits}) == len(refits), "each choice changes the fit"
    assert "19,200 posts by 240 accounts" in (folder / "methods.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("topic", "words"),
    [("absent", "Nobody in this study adopted #absent"), ("tiny", "no fit to check. Too few")],
)
def test_topic_without_a_fit_is_refused(study, topic, words):
    with pytest.raises(InputError, match=words):
        check_here(study, topic)
    assert not (study / "checks" / topic).exists()


def test_outdated_fit_is_refused(study, tmp_path):
    copy = shutil.copytree(study, tmp_path / "copy", symlinks=True)
    with (copy / "study.toml").open("a") as settings:
        settings.write("\n[windows]\ndays = 2\n")
    with pytest.raises(InputError, match="tagspread run"):
        check_here(copy, "viral")


def test_every_topic_has_a_plain_folder_of_its_own():
    topics = ["iran", "Iran", "*iran*", "..", "https://a.org/b", "a b", "a-b", "字" * 300, "🙂"]
    names = [folder_name(topic) for topic in topics]
    assert names[0] == "iran"
    assert len({name.lower() for name in names}) == len(topics)
    assert all(name.replace("-", "").isalnum() and len(name.encode()) < 255 for name in names)
