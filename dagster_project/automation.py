"""Reruns that nobody has to start: by the clock, and when input files change."""

import json
from collections.abc import Sequence

import dagster as dg

from tagspread.dagster_project.instance import DAILY_JOB
from tagspread.dagster_project.mirror import mirror
from tagspread.errors import TagspreadError
from tagspread.settings.file import read_settings
from tagspread.settings.operations import ScheduleSettings
from tagspread.warehouse.currency import FILES, Outside, outdated_now
from tagspread.warehouse.step import Step
from tagspread.warehouse.store import Store


def daily_schedule(schedule: ScheduleSettings, job: str) -> dg.ScheduleDefinition:
    """Runs the job at the time that the settings give."""
    return dg.ScheduleDefinition(
        name="daily_update",
        description="Brings the study up to date, redoing only what has changed.",
        job_name=job,
        cron_schedule=schedule.cron,
        execution_timezone=schedule.time_zone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )


def input_sensor(
    store: Store, steps: Sequence[Step], schedule: ScheduleSettings
) -> dg.SensorDefinition:
    """Runs the main job once input files have changed and then stayed the same for one look."""
    daily = [step for step in steps if step.daily]
    [reader] = [step for step in daily if step.watches]

    @dg.sensor(
        job_name=DAILY_JOB,
        minimum_interval_seconds=schedule.watch_seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def new_input(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Marks outdated tables, and updates the study when its files have stopped changing."""
        mirror(context.instance, store, daily)
        state = _input_state(store, reader)
        seen, handled = json.loads(context.cursor or "null") or (None, _last_read(store, reader))
        context.update_cursor(json.dumps([state, state if state == seen else handled]))
        if state != seen:
            return dg.SkipReason("Waiting to see whether the input files are still changing.")
        if state == handled or (_is_current(store, daily) and _last_run_passed(context.instance)):
            return dg.SkipReason("The input files have not changed since the last run.")
        return dg.RunRequest()

    return new_input


def _input_state(store: Store, reader: Step) -> str:
    """A digest of the input files, or the reason why they cannot be found.

    A mistake counts as a change, so that it starts one run, whose failure the UI shows.
    """
    try:
        return Outside(read_settings(store.settings_file), store.root).versions(reader.outline)[
            FILES
        ]
    except (TagspreadError, OSError) as error:
        return str(error)


def _last_read(store: Store, reader: Step) -> str | None:
    manifest = store.manifest()
    record = manifest["steps"].get(reader.name) if manifest else None
    return record["outside_versions"].get(FILES) if record else None


def _is_current(store: Store, steps: Sequence[Step]) -> bool:
    manifest = store.manifest()
    current = manifest["steps"].keys() - outdated_now(store, manifest) if manifest else set()
    return current >= {step.name for step in steps}


def _last_run_passed(instance: dg.DagsterInstance) -> bool:
    runs = instance.get_runs(dg.RunsFilter(job_name=DAILY_JOB), limit=1)
    return not any(run.is_failure_or_canceled for run in runs)
