import re
import socket
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError

import dagster as dg
import pytest

from tagspread import open_study
from tagspread.assets import all_steps
from tagspread.cli.run import update_study
from tagspread.dagster_project import checking
from tagspread.dagster_project.definitions import defs
from tagspread.warehouse.store import Store
from tests.pipeline.collector import write_day, write_study
from tests.pipeline.servers import fetch, free_port, graphql, is_up, serving, wait_until


def test_daemon_publishes_a_file_that_is_dropped_into_the_folder(tmp_path):
    write_study(tmp_path, settings="[schedule]\nwatch_seconds = 1")
    update_study(tmp_path, until="posts")
    study, port = open_study(tmp_path), free_port()
    with (
        serving("tagspread", "ui", tmp_path, "--port", port),
        dg.DagsterInstance.from_config(str(Store.at(tmp_path).dagster_home)) as instance,
    ):
        wait_until(lambda: any(s.instigator_data.cursor for s in sensors(instance)))
        assert instance.get_runs_count() == 1
        write_day(tmp_path, 3)
        wait_until(lambda: "topics" in study.tables and instance.get_runs()[0].is_finished)
        assert instance.get_runs()[0].tags["dagster/sensor_name"] == "new_input"
        nodes = graphql(port, "{assetNodes {assetKey {path} description staleStatus}}")[
            "assetNodes"
        ]
        assert {node["staleStatus"] for node in nodes} == {"FRESH"}
        [about] = (node["description"] for node in nodes if node["assetKey"]["path"] == ["report"])
        link = re.search(r"\((http://127.0.0.1:.*)\)", about)[1]
        assert fetch(link) == (tmp_path / "report.html").read_bytes()
        with pytest.raises(HTTPError, match="404"):
            fetch(link.replace("report.html", "study.toml"))
    assert study.table("posts").num_rows == 1200


def test_busy_port_is_refused(tagspread, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        said = tagspread("ui", write_study(tmp_path), "--port", port, code=2, timeout=60).stderr
    assert f"Port {port} cannot be used" in said


def test_workspace_file_shows_the_study_in_plain_dagster_dev(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "dagster.yaml").write_text("telemetry: {enabled: false}")
    monkeypatch.setenv("DAGSTER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TAGSPREAD_STUDY", str(tmp_path / "not made yet"))
    monkeypatch.chdir(Path(__file__).parents[2])
    port = free_port()
    with serving("dagster", "dev", "--host", "127.0.0.1", "--port", port):
        wait_until(lambda: is_up(port))
        nodes = graphql(port, "{assetNodes {assetKey {path} jobNames}}")["assetNodes"]
    jobs = {node["assetKey"]["path"][0]: node["jobNames"] for node in nodes}
    assert "update_study" in jobs["topics"]
    assert "replication" not in jobs


def sensors(instance):
    states = instance.all_instigator_state()
    return [state for state in states if state.name == "new_input" and state.instigator_data]


def test_schedule_follows_the_settings_and_the_study_s_tables_are_assets(tmp_path, monkeypatch):
    write_study(tmp_path, settings='[schedule]\ncron = "5 4 * * 1"\ntime_zone = "Asia/Tokyo"')
    monkeypatch.setenv("TAGSPREAD_STUDY", str(tmp_path))
    definitions = defs()
    dg.Definitions.validate_loadable(definitions)
    [schedule] = definitions.schedules
    assert (schedule.cron_schedule, schedule.execution_timezone) == ("5 4 * * 1", "Asia/Tokyo")
    described = {s.key.path[0] for s in definitions.resolve_all_asset_specs() if s.description}
    assert described >= {name for step in all_steps() if step.daily for name in step.outputs}


def test_one_asset_can_be_materialised_and_dagster_hears_of_its_siblings(tmp_path, monkeypatch):
    monkeypatch.setenv("TAGSPREAD_STUDY", str(write_study(tmp_path)))
    job = defs().resolve_job_def("update_study")
    with dg.instance_for_test() as instance:
        job.execute_in_process(instance=instance, asset_selection=[dg.AssetKey("posts")])
        assert instance.get_latest_materialization_event(dg.AssetKey("post_tags"))
    assert open_study(tmp_path).table("posts").num_rows == 900


def test_check_job_passes_on_its_topic_and_shows_the_findings(tmp_path, monkeypatch):
    def check_topic(root, settings, topic, mapper):
        [loud] = mapper(str.upper, [topic], "Checking")
        return SimpleNamespace(page=root / "index.html", findings={"Power": loud})

    monkeypatch.setattr(checking, "check_topic", check_topic)
    job = checking.check_job(Store.at(write_study(tmp_path)))
    result = job.execute_in_process({"ops": {"check": {"config": {"topic": "rain"}}}})
    [output] = (event for event in result.all_events if event.is_successful_output)
    assert output.step_output_data.metadata["Power"].value == "RAIN"


def test_check_job_says_why_it_cannot_run(tmp_path):
    job = checking.check_job(Store.at(write_study(tmp_path)))
    with pytest.raises(dg.Failure, match="no results yet"):
        job.execute_in_process({"ops": {"check": {"config": {"topic": "rain"}}}})
