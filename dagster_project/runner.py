"""Running a study's assets in this process, as the command line does."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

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
from tagspread.warehouse.store import Store
from tagspread.warehouse.writer import Writer

# Errors reach the caller as exceptions, and the UI keeps the whole log.
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def materialise(writer: Writer, steps: list[Step]) -> None:
    """Run these steps as one Dagster run, which publishes when its last step ends."""
    study = dg.ResourceDefinition(lambda context: prepared(writer, context))
    name = DAILY_JOB if steps[-1].daily else REPRODUCTION_JOB
    job = study_definitions(writer.steps, study).resolve_job_def(name)
    with _errors_as_raised(writer.store), open_instance(writer.store) as instance:
        job.execute_in_process(QUIET, instance, asset_selection=asset_keys(steps))


@contextmanager
def _errors_as_raised(store: Store) -> Iterator[None]:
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
            if isinstance(cause, sqlite3.OperationalError):
                raise TagspreadError(
                    f"The run's log cannot be written to {store.dagster_home} ({cause})."
                    " Check that the disk is not full."
                ) from None
            cause = cause.__cause__
        raise
