"""The study's own Dagster instance, in which the UI finds every run, whoever started it."""

import shutil
from pathlib import Path

import dagster as dg
from dagster._core.instance.ref import InstanceRef

from tagspread.dagster_project.event_log import OpenEventLog
from tagspread.settings import Settings
from tagspread.warehouse.store import Store, commit

DAILY_JOB = "update_study"
COLLECTION_JOB = "collect_and_update"
REPRODUCTION_JOB = "reproduce_papers"
CHECK_JOB = "check_topic"
JOBS = (DAILY_JOB, CHECK_JOB, COLLECTION_JOB, REPRODUCTION_JOB)
# Set on a run once it holds the study. A re-execution inherits tags, so the value names the run.
HOLDER_TAG = ".dagster/tagspread_writer"
CONFIGURATION = """\
telemetry:
  enabled: false
nux:
  enabled: false
python_logs:
  python_log_level: INFO
# Steps print nothing, and capturing their output would start further processes for each run.
compute_logs:
  module: dagster.core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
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


def home_of(store: Store, settings: Settings) -> Path:
    """The folder of the study's instance."""
    folder = settings.schedule.log_folder
    return store.root / Path(folder).expanduser() / "dagster" if folder else store.dagster_home


def open_instance(home: Path) -> dg.DagsterInstance:
    """The instance in this folder, made on first use. The caller is the study's sole writer."""
    if not home.exists():
        # Dagster cannot open databases whose creation was interrupted, so they are made aside.
        draft = home.with_name(f"{home.name}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        (draft / "dagster.yaml").write_text(CONFIGURATION)
        dg.DagsterInstance.from_config(str(draft)).dispose()
        commit(draft, home)
    event_log = {
        "module": OpenEventLog.__module__,
        "class": OpenEventLog.__name__,
        "config": {"base_dir": f"{home / 'history' / 'runs'}/"},
    }
    return dg.DagsterInstance.from_ref(
        InstanceRef.from_dir(str(home), overrides={"event_log_storage": event_log})
    )


def mark_as_holding(instance: dg.DagsterInstance, run: dg.DagsterRun, store: Store) -> None:
    """Note that this run has got hold of the study, and no longer waits for it."""
    instance.add_run_tags(run.run_id, {HOLDER_TAG: _holder(run, store)})


def holding_runs(instance: dg.DagsterInstance, store: Store) -> list[dg.DagsterRun]:
    """The runs that have got hold of the study and, as far as Dagster knows, have not ended."""
    going = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING])
    return [r for r in instance.get_runs(going) if r.tags.get(HOLDER_TAG) == _holder(r, store)]


def fail_stopped_runs(instance: dg.DagsterInstance, store: Store) -> None:
    """The caller holds the study, so any other run that seems to hold it was killed."""
    for run in holding_runs(instance, store):
        instance.report_run_failed(run, "The run was stopped before it ended.")


def mark_as_done(instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    """Note that this run lets go of the study, which it does a moment before it ends."""
    instance.add_run_tags(run.run_id, {HOLDER_TAG: "done"})


def _holder(run: dg.DagsterRun, store: Store) -> str:
    return f"{run.run_id} {store.root}"
