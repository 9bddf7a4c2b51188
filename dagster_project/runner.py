"""Running a study's assets in this process, as the command line does."""

import dagster as dg

from tagspread.dagster_project.instance import open_instance
from tagspread.dagster_project.jobs import (
    DAILY_JOB,
    REPRODUCTION_JOB,
    asset_keys,
    study_definitions,
)
from tagspread.dagster_project.resources import prepared
from tagspread.errors import TagspreadError
from tagspread.warehouse.step import Step
from tagspread.warehouse.writer import Writer

# Errors reach the caller as exceptions, and the UI keeps the whole log.
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def materialise(writer: Writer, steps: list[Step]) -> None:
    """Run these steps as one Dagster run, which publishes when its last step ends."""
    study = dg.ResourceDefinition(lambda context: prepared(writer, context))
    name = DAILY_JOB if steps[-1].daily else REPRODUCTION_JOB
    job = study_definitions(writer.steps, study).resolve_job_def(name)
    with open_instance(writer.store) as instance:
        try:
            job.execute_in_process(QUIET, instance, asset_selection=asset_keys(steps))
        except (dg.Failure, dg.DagsterResourceFunctionError) as failure:
            if isinstance(failure.__cause__, TagspreadError | OSError):
                raise failure.__cause__ from None
            raise
