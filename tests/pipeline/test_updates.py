import random
import shutil

import pytest

from tagspread import open_study
from tagspread.assets import all_steps
from tagspread.cli.run import update_study
from tests.pipeline.collector import SETTINGS, differing_tables, results, write_day, write_study


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    root = write_study(tmp_path_factory.mktemp("study"))
    update_study(root)
    return root


def last_steps(root):
    return set(open_study(root).table("runs")["steps"][-1].as_py())


def test_results_depend_on_neither_file_order_nor_threads(study, tmp_path):
    write_study(tmp_path, days=0, settings="[compute]\nthreads = 3\nmemory_gb = 1.5")
    for day, name in enumerate("zyx"):
        write_day(tmp_path, day, name=f"{name}.csv")
    update_study(tmp_path)
    assert differing_tables(results(study), results(tmp_path)) == ["input_files"]


def test_ranking_setting_redoes_only_the_rankings_and_what_follows(tmp_path):
    # Nothing spreads in the collector's posts, so a chain of reposts gives it a history to rank.
    study = write_study(tmp_path)
    chain = [f"9{n},u{n},2021-04-30T0{n}:00:00,RT #rain,repost,u{n - 1}" for n in range(1, 6)]
    header = "post_id,author_id,posted_at,text,kind,reposted_author_id"
    original = "90,u0,2021-04-30T00:00:00,so #rain,post,"
    (study / "posts" / "chain.csv").write_text("\n".join([header, original, *chain]) + "\n")
    update_study(study)
    before = results(study)
    (study / "study.toml").write_text(SETTINGS + "chance = 0.3\n")
    update_study(study)
    assert differing_tables(before, results(study)) == ["edge_rankings", "node_rankings"]
    stages = {step.stage for step in all_steps() if step.name in last_steps(study)}
    assert stages == {"ranking", "report"}


def test_any_sequence_of_changes_gives_the_results_of_a_fresh_study(study, tmp_path):
    rng = random.Random(7)
    changes = [
        lambda: write_day(study, rng.randrange(3, 6)),
        lambda: write_day(study, rng.randrange(3), version=rng.randrange(1, 99)),
        lambda: rng.choice(sorted((study / "posts").iterdir())).unlink(),
        lambda: shutil.copy(min((study / "posts").iterdir()), study / "posts" / "twice.csv"),
        lambda: (study / "study.toml").write_text(f"seed = 3\n{SETTINGS}[windows]\ndays = 0.5"),
        lambda: (study / "study.toml").write_text(SETTINGS + '[topics]\nwet = ["rain", "fog"]'),
    ]
    for change in rng.sample(changes, len(changes)):
        change()
        update_study(study, until=rng.choice([None, "posts", "stimuli"]), accept_loss=True)
    update_study(study)
    fresh = shutil.copytree(
        study, tmp_path / "fresh", ignore=shutil.ignore_patterns("store", "*.duckdb", "*.html")
    )
    update_study(fresh)
    assert differing_tables(results(study), results(fresh)) == []


def test_history_never_records_old_figures_under_new_settings(study):
    update_study(study)
    before = open_study(study).table("topic_history")
    (study / "study.toml").write_text(f"{SETTINGS}[windows]\ndays = 2")
    update_study(study, until="ego_windows")
    opened = open_study(study)
    assert {"topic_fits", "topics"} <= opened.outdated().keys() - set(opened.tables)
    assert opened.table("topic_history") == before
    assert "This page is outdated" in (study / "report.html").read_text()


def test_a_figure_can_be_traced_to_its_files(study):
    update_study(study)
    traced = open_study(study).sql(
        """
        select list(path order by path) as paths from run_inputs
        where run_id = (select arg_max(run_id, published_at) from topic_history)
        """
    )
    assert traced["paths"][0].as_py() == open_study(study).table("input_files")["path"].to_pylist()
