"""Running a study's assets in this process, as the command line does."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg

from tagspread.dagster_project.graph import UNTIL_TAG
from tagspread.dagster_project.instance import DAILY_JOB, home_of, open_instance
from tagspread.dagster_project.jobs import papers_job, study_definitions
from tagspread.dagster_project.resources import in_instance
from tagspread.errors import TagspreadError
from tagspread.warehouse.step import Step
from tagspread.warehouse.writer import Writer

# Errors reach the caller as exceptions, and the UI keeps the whole log.
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def materialise(writer: Writer, steps: list[Step]) -> None:
    """Run these steps, and publish them, as one run in the study's own Dagster instance."""

    def held(context: dg.InitResourceContext) -> Iterator[Writer]:
        with in_instance(writer, context):
            yield writer

    study, home = dg.ResourceDefinition(held), home_of(writer.store, writer.hold.settings)
    names = [name for step in steps for name in step.outputs]
    with _errors_as_raised(home), open_instance(home) as instance:
        if steps[-1].daily:
            job = study_definitions(writer.store, writer.steps, study).resolve_job_def(DAILY_JOB)
            job.execute_in_process(QUIET, instance, asset_selection=[*map(dg.AssetKey, names)])
        else:
            job = papers_job(writer.steps, study)
            job.execute_in_process(QUIET, instance, tags={UNTIL_TAG: " ".join(names)})


@contextmanager
def _errors_as_raised(home: Path) -> Iterator[None]:
    """Take Dagster's wrapping off an error that is the user's to mend."""
    try:
        yield
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except Exception as failure:
        cause: BaseException | None = failure
        while cause:
            if isinstance(cause, TagspreadError | OSError):
                raise cause from None
            if isinstance(cause, sqlite3.DatabaseError):
                raise TagspreadError(
                    f"The run's log cannot be written to {home} ({cause})."
                    " Check that the disk is not full. If the folder is damaged, delete it, since"
                    " it holds only logs."
                ) from None
            cause = cause.__cause__
        raise
