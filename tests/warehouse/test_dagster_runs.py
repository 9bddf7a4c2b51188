import dagster as dg
import pytest

from tagspread import open_study
from tagspread.dagster_project.runner import materialise
from tagspread.warehouse.step_runs import FailedCheckError
from tagspread.warehouse.store import Store
from tests.warehouse import toy


def run(root, numbers, settings=""):
    (root / "study.toml").write_text(settings)
    (root / "numbers.txt").write_text(numbers)
    with toy.open_writer(Store.at(root), toy.STEPS, toy.Built()) as writer:
        materialise(writer, writer.outdated(toy.STEPS))


def instance_of(root):
    return dg.DagsterInstance.from_config(str(Store.at(root).dagster_home))


def test_command_line_run_is_in_the_instance_with_its_row_counts(tmp_path):
    run(tmp_path, "1 2 3")
    with instance_of(tmp_path) as instance:
        [dagster_run] = instance.get_runs()
        event = instance.get_latest_materialization_event(dg.AssetKey("shifted"))
    assert dagster_run.is_success
    assert event.asset_materialization.metadata["dagster/row_count"].value == 3
    assert open_study(tmp_path).table("runs")["run_id"].to_pylist() == [dagster_run.run_id]


def test_study_may_have_any_name(tmp_path):
    root = tmp_path / 'l\'été "2" #x 100%'
    root.mkdir()
    run(root, "1")
    run(root, "2")
    assert open_study(root).table("shifted")["value"].to_pylist() == [2]
    assert list(tmp_path.iterdir()) == [root]


def test_failed_check_fails_the_run_and_shows_in_dagster(tmp_path):
    run(tmp_path, "1")
    with pytest.raises(FailedCheckError):
        run(tmp_path, "-1")
    with instance_of(tmp_path) as instance:
        key = dg.AssetCheckKey(dg.AssetKey("shifted"), "positive")
        assert not instance.get_latest_asset_check_evaluation_record(key).evaluation.passed
        assert instance.get_runs()[0].is_failure
    assert open_study(tmp_path).table("numbers")["value"].to_pylist() == [1]


def test_old_run_logs_are_pruned_but_for_those_behind_a_current_asset(tmp_path):
    for seed in range(5):
        run(tmp_path, "1", f"seed = {seed}\nschedule.keep_runs = 2")
    with instance_of(tmp_path) as instance:
        assert instance.get_runs_count() == 3
        assert instance.get_latest_materialization_event(dg.AssetKey("numbers"))
        key = dg.AssetCheckKey(dg.AssetKey("shifted"), "positive")
        assert len(instance.event_log_storage.get_asset_check_execution_history(key, 99)) == 3
    assert len(list(Store.at(tmp_path).dagster_home.glob("history/runs/*-*.db"))) == 3
