"""Reruns that nobody has to start: by the clock, and when input files change."""

import json
from collections.abc import Sequence

import dagster as dg

from tagspread.dagster_project.instance import observe
from tagspread.dagster_project.jobs import DAILY_JOB
from tagspread.errors import TagspreadError
from tagspread.settings.file import read_settings
from tagspread.settings.operations import ScheduleSettings
from tagspread.warehouse.step import Step
from tagspread.warehouse.store import Store


def daily_schedule(schedule: ScheduleSettings) -> dg.ScheduleDefinition:
    """Runs the main job at the time that the settings give."""
    return dg.ScheduleDefinition(
        name="daily_update",
        description="Brings the study up to date, redoing only what has changed.",
        job_name=DAILY_JOB,
        cron_schedule=schedule.cron,
        execution_timezone=schedule.time_zone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )


def input_sensor(
    store: Store, steps: Sequence[Step], schedule: ScheduleSettings
) -> dg.SensorDefinition:
    """Runs the main job once input files have changed and then stayed the same for one look."""
    [ingest] = [step for step in steps if step.daily and step.watches]

    @dg.sensor(
        job_name=DAILY_JOB,
        minimum_interval_seconds=schedule.watch_seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def new_input(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Updates the study when input files have changed and stopped growing."""
        try:
            versions = _outside_versions(store, steps)
        except TagspreadError as error:
            return dg.SkipReason(str(error))
        observe(context.instance, versions)
        files = versions[ingest.files]
        seen, requested = json.loads(context.cursor or "[null, null]")
        if files != seen:
            context.update_cursor(json.dumps([files, None]))
            return dg.SkipReason("Waiting to see whether the input files are still changing.")
        if files in (requested, _published_files(store, ingest)):
            return dg.SkipReason("The input files have not changed since the last run.")
        context.update_cursor(json.dumps([files, files]))
        return dg.RunRequest()

    return new_input


def _outside_versions(store: Store, steps: Sequence[Step]) -> dict[str, str]:
    settings = read_settings(store.settings_file)
    return {
        name: version
        for step in steps
        if step.daily
        for name, version in step.outside_versions(settings, store.root).items()
    }


def _published_files(store: Store, ingest: Step) -> str | None:
    record = store.whole_steps(store.manifest()).get(ingest.name)
    return record["outside_versions"].get(ingest.files) if record else None
