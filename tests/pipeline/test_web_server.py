"""Partial runs, cancelling and re-execution, launched as the UI launches them."""

import time
from pathlib import Path

import pytest

from tagspread import open_study
from tagspread.dagster_project.instance import open_instance
from tagspread.warehouse.locks import sole_writer
from tagspread.warehouse.store import Store
from tests.pipeline.servers import free_port, graphql, is_up, serving, wait_until
from tests.warehouse import toy
from tests.warehouse.test_dagster_runs import write

DEFINITIONS = "tests.warehouse.toy_definitions"
LAUNCH = """mutation($run: ExecutionParams!) {
    launch: launchRun(executionParams: $run) {... on LaunchRunSuccess {run {id}}}
}"""
REEXECUTE = """mutation($id: String!) {
    launch: launchRunReexecution(reexecutionParams: {parentRunId: $id, strategy: FROM_FAILURE}) {
        ... on LaunchRunSuccess {run {id}}
    }
}"""
CANCEL = "mutation($id: String!) {terminateRun(runId: $id) {__typename}}"
ASSETS = """{assetNodes {assetKey {path} staleStatus assetMaterializations(limit: 1) {
    metadataEntries {label ... on IntMetadataEntry {intValue}}
}}}"""


class Ui:
    def __init__(self, root, port, instance):
        self.root, self.port, self.instance = root, port, instance

    def materialise(self, *names):
        selector = {
            "repositoryLocationName": DEFINITIONS,
            "repositoryName": "__repository__",
            "jobName": "__ASSET_JOB",
            "assetSelection": [{"path": [name]} for name in names],
        }
        return graphql(self.port, LAUNCH, run={"selector": selector})["launch"]["run"]["id"]

    def status(self, run):
        return self.instance.get_run_by_id(run).status.name

    def outcome(self, run):
        wait_until(lambda: self.instance.get_run_by_id(run).is_finished)
        return self.status(run)

    def log(self, run):
        return "\n".join(entry.user_message for entry in self.instance.all_logs(run))

    def assets(self):
        return {n["assetKey"]["path"][0]: n for n in graphql(self.port, ASSETS)["assetNodes"]}

    def unsynced(self):
        return {name for name, node in self.assets().items() if node["staleStatus"] == "STALE"}

    def row_count(self, name):
        [event] = self.assets()[name]["assetMaterializations"]
        return {e["label"]: e.get("intValue") for e in event["metadataEntries"]}[
            "dagster/row_count"
        ]


@pytest.fixture(scope="module")
def ui(tmp_path_factory):
    root, port = tmp_path_factory.mktemp("study"), free_port()
    write(root, "1 2")
    home = Store.at(root).dagster_home
    with pytest.MonkeyPatch.context() as patch, open_instance(home) as instance:
        patch.setenv("DAGSTER_HOME", str(home))
        patch.setenv("TAGSPREAD_STUDY", str(root))
        patch.chdir(Path(__file__).parents[2])
        with serving("dagster_webserver", "-m", DEFINITIONS, "-h", "127.0.0.1", "-p", port):
            wait_until(lambda: is_up(port))
            yield Ui(root, port, instance)


def test_page_builds_what_it_needs_after_waiting_its_turn_and_says_that_it_waits(ui):
    with sole_writer(Store.at(ui.root), 60):
        run = ui.materialise("page")
        wait_until(lambda: "Another run is writing" in ui.log(run))
    assert ui.outcome(run) == "SUCCESS"
    assert "<main>21</main>" in (ui.root / "page.html").read_text()
    assert {ui.assets()[name]["staleStatus"] for name in toy.NAMES} == {"FRESH"}


def test_partial_run_leaves_the_rest_unsynced_and_keeps_the_page(ui):
    toy.run(ui.root, "1 2")
    write(ui.root, "1 2", "windows.days = 3")
    run = ui.materialise("shifted")
    assert ui.outcome(run) == "SUCCESS"
    assert "Nothing has changed" in ui.log(run)
    assert ui.unsynced() == {"scaled", "page"}
    assert toy.status(ui.root) == {"numbers": True, "shifted": True, "scaled": False}
    assert "windows.days changed from 7.0 to 3.0" in (ui.root / "page.html").read_text()


def test_cancelled_run_shows_nothing_new_and_its_reexecution_publishes_everything(ui):
    toy.run(ui.root, "1 2")
    write(ui.root, "1 2 3")
    (ui.root / "pause").touch()
    run = ui.materialise(*toy.NAMES)
    wait_until((ui.root / "paused").exists)
    graphql(ui.port, CANCEL, id=run)
    assert ui.outcome(run) == "CANCELED"
    assert open_study(ui.root).table("numbers").num_rows == 2
    assert ui.row_count("numbers") == 2

    (ui.root / "paused").unlink()
    again = graphql(ui.port, REEXECUTE, id=run)["launch"]["run"]["id"]
    wait_until((ui.root / "paused").exists)
    time.sleep(0.5)
    assert ui.status(again) == "STARTED"
    (ui.root / "pause").unlink()
    assert ui.outcome(again) == "SUCCESS"
    assert open_study(ui.root).table("numbers").num_rows == ui.row_count("numbers") == 3
    assert ui.unsynced() == set()
    assert all(toy.status(ui.root).values())
