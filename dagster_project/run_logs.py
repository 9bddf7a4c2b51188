"""Keeping Dagster's record of old runs from growing without end."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import dagster as dg

from tagspread.warehouse.writer import Writer


def prune_runs(instance: dg.DagsterInstance, writer: Writer) -> None:
    """Deleting a run deletes its materialisations, so the latest of each asset keeps its run."""
    keys = [dg.AssetKey(name) for step in writer.steps for name in step.outputs]
    latest = instance.get_latest_materialization_events(keys).values()
    needed = {event.run_id for event in latest if event}
    for run in instance.get_runs()[writer.settings.schedule.keep_runs :]:
        if run.run_id not in needed:
            _delete_run(instance, run.run_id)


def _delete_run(instance: dg.DagsterInstance, run_id: str) -> None:
    """Dagster's own deletion leaves the run's emptied database, its output and its checks."""
    home = Path(instance.root_directory)
    logs = home / "history" / "runs"
    with closing(sqlite3.connect(logs / "index.db", timeout=30)) as index, index:
        index.execute("delete from asset_check_executions where run_id = ?", [run_id])
    shutil.rmtree(home / "storage" / run_id, ignore_errors=True)
    instance.delete_run(run_id)
    for path in logs.glob(f"{run_id}.db*"):
        path.unlink(missing_ok=True)
