"""The study's own Dagster instance, in which the UI finds every run, whoever started it."""

from collections.abc import Mapping

import dagster as dg

from tagspread.assets.factory import DATA_VERSION_TAG
from tagspread.dagster_project.run_logs import prune_runs
from tagspread.warehouse.store import Store, commit
from tagspread.warehouse.writer import Writer

# Set on a run once it holds the study, as opposed to one that still waits for it.
WRITER_TAG = ".dagster/tagspread_writer"
CONFIGURATION = """\
telemetry:
  enabled: false
nux:
  enabled: false
python_logs:
  python_log_level: INFO
# Runs wait for the study's own lock. In a queue, a killed run would hold its place for ever.
run_coordinator:
  module: dagster.core.run_coordinator
  class: DefaultRunCoordinator
retention:
  schedule:
    purge_after_days: 30
  sensor:
    purge_after_days:
      skipped: 1
      failure: 7
      success: 30
"""


def open_instance(store: Store) -> dg.DagsterInstance:
    """The instance, made on first use. The caller is the study's sole writer."""
    if not store.dagster_home.exists():
        # Dagster cannot open databases whose creation was interrupted, so they are made aside.
        draft = store.new_scratch()
        (draft / "dagster.yaml").write_text(CONFIGURATION)
        dg.DagsterInstance.from_config(str(draft)).dispose()
        commit(draft, store.dagster_home)
    return dg.DagsterInstance.from_config(str(store.dagster_home))


def prepare_run(instance: dg.DagsterInstance, run: dg.DagsterRun, writer: Writer) -> None:
    """Bring the instance up to date for a run that has just got hold of the study."""
    _fail_stopped_runs(instance)
    instance.add_run_tags(run.run_id, {WRITER_TAG: "true"})
    prune_runs(instance, writer)
    for step in writer.steps:
        if run.asset_selection is None or run.asset_selection & set(map(dg.AssetKey, step.outputs)):
            observe(instance, writer.outside_versions(step))


def observe(instance: dg.DagsterInstance, versions: Mapping[str, str]) -> None:
    """Tell Dagster of changed files and settings, so that it marks the tables behind them."""
    for name, version in versions.items():
        key = dg.AssetKey(name)
        last = instance.get_latest_materialization_event(key)
        seen = last.asset_materialization if last else None
        if seen is None or (seen.tags or {}).get(DATA_VERSION_TAG) != version:
            # Dagster's staleness ignores observations of an asset that it cannot observe itself.
            instance.report_runless_asset_event(
                dg.AssetMaterialization(key, tags={DATA_VERSION_TAG: version})
            )


def _fail_stopped_runs(instance: dg.DagsterInstance) -> None:
    """A run that held the study and still counts as going was killed, for the lock is ours now."""
    going = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED], tags={WRITER_TAG: "true"})
    for run in instance.get_runs(going):
        instance.report_run_failed(run, "The run was stopped before it ended.")
