"""What `workspace.yaml` and `tagspread ui` load. `TAGSPREAD_STUDY` names the study's folder."""

import os

import dagster as dg

from tagspread.dagster_project.automation import daily_schedule, input_sensor
from tagspread.dagster_project.checking import check_job
from tagspread.dagster_project.collection import collector
from tagspread.dagster_project.instance import COLLECTION_JOB, DAILY_JOB
from tagspread.dagster_project.jobs import papers_job, study_definitions
from tagspread.dagster_project.resources import StudyResource
from tagspread.errors import InputError
from tagspread.settings import Settings
from tagspread.settings.file import read_settings
from tagspread.warehouse.store import DEFAULT_STUDY, PAGES_VARIABLE, STUDY_VARIABLE, Store


@dg.definitions
def defs() -> dg.Definitions:
    """The study's assets, jobs, schedule and sensor."""
    path = Store.at(os.environ.get(STUDY_VARIABLE, DEFAULT_STUDY)).root
    return definitions_of(StudyResource(path=str(path)))


def definitions_of(study: StudyResource) -> dg.Definitions:
    """All that Dagster shows of one study."""
    store, steps = Store.at(study.path), study.steps()
    try:
        settings = read_settings(store.settings_file)
    except (InputError, FileNotFoundError):  # The UI must come up, so that a run can say why.
        settings = Settings()
    collects = bool(settings.collect.seeds)
    return dg.Definitions.merge(
        study_definitions(
            store, steps, study, collector if collects else None, os.environ.get(PAGES_VARIABLE)
        ),
        dg.Definitions(
            jobs=[check_job(store), papers_job(steps, study)],
            schedules=[
                daily_schedule(settings.schedule, COLLECTION_JOB if collects else DAILY_JOB)
            ],
            sensors=[input_sensor(store, steps, settings.schedule)],
        ),
    )
