import dagster as dg
import pytest

from tagspread import open_study
from tagspread.dagster_project.instance import open_instance
from tagspread.dagster_project.runner import materialise
from tagspread.warehouse.step_runs import FailedCheckError
from tagspread.warehouse.store import Store
from tests.warehouse import toy
from tests.warehouse.toy_definitions import definitions, synced


def write(root, numbers, settings=""):
    (root / "study.toml").write_text(settings)
    (root / "numbers.txt").write_text(numbers)


def run(root, numbers, settings="", steps=toy.STEPS):
    """A run as the command line starts it."""
    write(root, numbers, settings)
    with toy.writer_of(root) as writer:
        materialise(writer, writer.outdated(steps))


def launch(root, instance, **options):
    """A run as the UI starts it."""
    job = definitions(root).resolve_job_def("update_study")
    return job.execute_in_process(instance=instance, raise_on_error=False, **options)


def instance_of(root):
    return open_instance(Store.at(root).dagster_home)


def test_command_line_run_is_in_the_instance_with_its_row_counts(tmp_path):
    root = tmp_path / 'l\'été "2" #x 100%'
    root.mkdir()
    run(root, "1 2 3")
    with instance_of(root) as instance:
        [dagster_run] = instance.get_runs()
        event = instance.get_latest_materialization_event(dg.AssetKey("shifted"))
        assert all(synced(instance, definitions(root), toy.NAMES).values())
    assert dagster_run.is_success
    assert event.asset_materialization.metadata["dagster/row_count"].value == 3
    assert open_study(root).table("runs")["run_id"].to_pylist() == [dagster_run.run_id]
    assert list(tmp_path.iterdir()) == [root]


def test_failed_check_fails_the_run_and_shows_in_dagster(tmp_path):
    run(tmp_path, "1")
    with pytest.raises(FailedCheckError):
        run(tmp_path, "-1")
    with instance_of(tmp_path) as instance:
        key = dg.AssetCheckKey(dg.AssetKey("shifted"), "positive")
        assert not instance.get_latest_asset_check_evaluation_record(key).evaluation.passed
        failed = instance.get_runs()[0]
        assert failed.is_failure
        assert not instance.all_logs(failed.run_id, dg.DagsterEventType.ASSET_MATERIALIZATION)
    assert open_study(tmp_path).table("numbers")["value"].to_pylist() == [1]


def test_papers_run_as_a_job_that_has_no_assets(tmp_path):
    run(tmp_path, "1", "seed = 4", steps=[toy.PAPER])
    assert open_study(tmp_path).table("trials")["value"].to_pylist() == [4]
    assert dg.AssetKey("trials") not in definitions(tmp_path).resolve_all_asset_keys()


def test_running_a_check_alone_keeps_the_page(tmp_path):
    toy.run(tmp_path, "1")
    write(tmp_path, "2")
    job = definitions(tmp_path).resolve_job_def("update_study")
    check = dg.AssetCheckKey(dg.AssetKey("shifted"), "positive")
    alone = job.get_subset(asset_selection=set(), asset_check_selection={check})
    with instance_of(tmp_path) as instance:
        assert check in {
            e.asset_check_key
            for e in alone.execute_in_process(instance=instance).get_asset_check_evaluations()
        }
        shown = synced(instance, definitions(tmp_path), toy.NAMES)
    assert shown == {"numbers": True, "shifted": True, "scaled": False, "page": False}
    assert "outdated" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("kept", [1, 2])
def test_old_run_logs_are_pruned_but_for_those_behind_a_current_asset(tmp_path, kept):
    for seed in range(kept + 3):
        run(tmp_path, "1", f"seed = {seed}\nschedule.keep_runs = {kept}")
    with instance_of(tmp_path) as instance:
        runs = instance.get_runs()
        assert all(synced(instance, definitions(tmp_path), toy.NAMES).values())
    assert len(runs) == 3, "the first made `numbers`, and the one before the last was still needed"
    assert runs[0].run_id == open_study(tmp_path).table("runs")["run_id"][-1].as_py()
    assert len(list(Store.at(tmp_path).dagster_home.glob("history/runs/*-*.db"))) == len(runs)


def test_nothing_is_pruned_in_an_instance_that_is_not_the_study_s(tmp_path):
    @dg.job
    def other():
        pass

    with dg.instance_for_test() as instance:
        for _ in range(14):
            instance.create_run_for_job(other, status=dg.DagsterRunStatus.SUCCESS)
        for seed in range(3):
            write(tmp_path, "1", f"seed = {seed}\nschedule.keep_runs = 1")
            assert launch(tmp_path, instance, asset_selection=[dg.AssetKey("shifted")]).success
        assert instance.get_runs_count() == 17


def test_logs_can_be_kept_outside_the_study(tmp_path):
    (root := tmp_path / "study").mkdir()
    run(root, "1", "schedule.log_folder = '../local'")
    assert list((tmp_path / "local").rglob("runs.db"))
    assert not list(root.rglob("*.db"))


class Sensor:
    def __init__(self, root, instance):
        self.root, self.instance, self.cursor = root, instance, None
        self.definitions = definitions(root)

    def tick(self):
        """Look once, and make the run that is asked for. Gives whether it passed, if any."""
        context = dg.build_sensor_context(self.instance, self.cursor, definitions=self.definitions)
        tick = self.definitions.resolve_sensor_def("new_input").evaluate_tick(context)
        self.cursor = tick.cursor
        return launch(self.root, self.instance).success if tick.run_requests else None

    def ticks(self):
        return [self.tick() for _ in range(3)]


def test_sensor_runs_once_for_a_mistake_and_once_when_it_is_mended(tmp_path):
    run(tmp_path, "1")
    with instance_of(tmp_path) as instance:
        sensor = Sensor(tmp_path, instance)
        assert sensor.ticks() == [None] * 3
        for mistake in (("x", ""), ("1", "windows.dayz = 3")):
            write(tmp_path, *mistake)
            assert sensor.ticks() == [None, False, None]
            write(tmp_path, "1")
            assert sensor.ticks() == [None, True, None]


def test_growing_file_adds_no_events_after_the_first_look_and_a_run_clears_them(tmp_path):
    run(tmp_path, "1")
    with instance_of(tmp_path) as instance:
        sensor, counts = Sensor(tmp_path, instance), []
        for number in range(2, 6):
            write(tmp_path, str(number))
            assert sensor.tick() is None
            counts.append(len(instance.all_logs("")))
        assert counts == [len(toy.NAMES)] * 4
        assert not any(synced(instance, sensor.definitions, toy.NAMES).values())
        assert "outdated" in (tmp_path / "page.html").read_text()
        assert sensor.tick()
        assert instance.all_logs("") == []
