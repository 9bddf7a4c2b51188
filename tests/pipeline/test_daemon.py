import dagster as dg

from tagspread import open_study
from tagspread.cli.run import update_study
from tagspread.dagster_project.definitions import defs
from tagspread.dictionary import declared_tables
from tagspread.warehouse.store import Store
from tests.pipeline.collector import write_day, write_study
from tests.pipeline.servers import free_port, serving, wait_until


def test_daemon_publishes_a_file_that_is_dropped_into_the_folder(tmp_path):
    write_study(tmp_path, settings="[schedule]\nwatch_seconds = 1")
    update_study(tmp_path, until="posts")
    study = open_study(tmp_path)
    with (
        serving("tagspread", "ui", tmp_path, "--port", free_port()),
        dg.DagsterInstance.from_config(str(Store.at(tmp_path).dagster_home)) as instance,
    ):
        wait_until(lambda: any(s.instigator_data.cursor for s in sensors(instance)))
        assert instance.get_runs_count() == 1
        write_day(tmp_path, 3)
        wait_until(lambda: "topics" in study.tables)
        assert instance.get_runs()[0].tags["dagster/sensor_name"] == "new_input"
    assert study.table("posts").num_rows == 1200


def sensors(instance):
    states = instance.all_instigator_state()
    return [state for state in states if state.name == "new_input" and state.instigator_data]


def test_schedule_follows_the_settings_and_every_table_is_an_asset(tmp_path, monkeypatch):
    write_study(tmp_path, settings='[schedule]\ncron = "5 4 * * 1"\ntime_zone = "Asia/Tokyo"')
    monkeypatch.setenv("TAGSPREAD_STUDY", str(tmp_path))
    definitions = defs()
    dg.Definitions.validate_loadable(definitions)
    [schedule] = definitions.schedules
    assert (schedule.cron_schedule, schedule.execution_timezone) == ("5 4 * * 1", "Asia/Tokyo")
    described = {s.key.path[0] for s in definitions.resolve_all_asset_specs() if s.description}
    assert described >= declared_tables().keys()


def test_one_asset_can_be_materialised_and_dagster_hears_of_its_siblings(tmp_path, monkeypatch):
    monkeypatch.setenv("TAGSPREAD_STUDY", str(write_study(tmp_path)))
    job = defs().resolve_job_def("update_study")
    with dg.instance_for_test() as instance:
        job.execute_in_process(instance=instance, asset_selection=[dg.AssetKey("posts")])
        assert instance.get_latest_materialization_event(dg.AssetKey("post_tags"))
    assert open_study(tmp_path).table("posts").num_rows == 900
