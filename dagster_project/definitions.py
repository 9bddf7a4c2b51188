"""What `workspace.yaml` and `tagspread ui` load. `TAGSPREAD_STUDY` names the study's folder."""

import os

import dagster as dg

from tagspread.assets import all_steps
from tagspread.dagster_project.automation import daily_schedule, input_sensor
from tagspread.dagster_project.jobs import study_definitions
from tagspread.dagster_project.resources import StudyResource
from tagspread.settings.file import read_settings
from tagspread.settings.operations import ScheduleSettings
from tagspread.warehouse.store import DEFAULT_STUDY, STUDY_VARIABLE, Store


@dg.definitions
def defs() -> dg.Definitions:
    """The study's assets, jobs, schedule and sensor."""
    store = Store.at(os.environ.get(STUDY_VARIABLE, DEFAULT_STUDY))
    exists = store.settings_file.exists()
    schedule = read_settings(store.settings_file).schedule if exists else ScheduleSettings()
    steps = all_steps()
    return dg.Definitions.merge(
        study_definitions(steps, StudyResource(path=str(store.root))),
        dg.Definitions(
            schedules=[daily_schedule(schedule)], sensors=[input_sensor(store, steps, schedule)]
        ),
    )
