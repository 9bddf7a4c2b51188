"""Keeping Dagster's record of old runs from growing without end.

Only the study's own instance is pruned. Any other belongs to whoever set it up.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path

import dagster as dg

from tagspread.dagster_project.instance import HOLDER_TAG, JOBS, home_of
from tagspread.warehouse.writer import Writer

# The id under which Dagster files the events that belong to no run.
NO_RUN = ""


def prune_runs(instance: dg.DagsterInstance, writer: Writer) -> None:
    """Delete the study's older finished runs, but for those that something still refers to."""
    if not _is_own(instance, writer):
        return
    runs = [run for run in instance.get_runs() if HOLDER_TAG in run.tags or run.job_name in JOBS]
    # Deleting a run deletes its events, and a re-execution reads those of the runs before it.
    latest = instance.get_latest_materialization_events(instance.get_asset_keys()).values()
    needed: set[str | None] = {event.run_id for event in latest if event}
    going = {run.root_run_id for run in runs if not run.is_finished} - {None}
    for run in runs[writer.hold.settings.schedule.keep_runs :]:
        if (
            run.is_finished
            and run.run_id not in needed
            and not {run.run_id, run.root_run_id} & going
        ):
            _delete_run(instance, run.run_id)


def prune_reports(
    instance: dg.DagsterInstance, writer: Writer, keys: Sequence[dg.AssetKey]
) -> set[dg.AssetKey]:
    """Delete the events that were reported between runs, and say which assets need theirs again."""
    if not _is_own(instance, writer) or writer.outdated(s for s in writer.steps if s.daily):
        return set()
    latest = instance.get_latest_materialization_events(keys)
    reported = {key for key, event in latest.items() if event and event.run_id == NO_RUN}
    if reported:
        instance.event_log_storage.delete_events(NO_RUN)
    return reported


def _is_own(instance: dg.DagsterInstance, writer: Writer) -> bool:
    home = home_of(writer.store, writer.hold.settings)
    return not instance.is_ephemeral and Path(instance.root_directory).resolve() == home.resolve()


def _delete_run(instance: dg.DagsterInstance, run_id: str) -> None:
    """Dagster's own deletion leaves the run's output, and its emptied database."""
    home = Path(instance.root_directory)
    instance.delete_run(run_id)
    shutil.rmtree(home / "storage" / run_id, ignore_errors=True)
    for path in (home / "history" / "runs").glob(f"{run_id}.db*"):
        path.unlink(missing_ok=True)
