"""The study, as a Dagster resource."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import dagster as dg
from pydantic import Field

from tagspread.assets import all_steps
from tagspread.assets.provenance import Provenance
from tagspread.dagster_project.events import check_events
from tagspread.dagster_project.instance import fail_stopped_runs, mark_as_done, mark_as_holding
from tagspread.dagster_project.mirror import report
from tagspread.dagster_project.run_logs import prune_runs
from tagspread.errors import TagspreadError
from tagspread.provenance.losses import LostInputError
from tagspread.warehouse.interrupts import is_stopping
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.records import StepRecord
from tagspread.warehouse.step import Step
from tagspread.warehouse.step_runs import FailedCheckError
from tagspread.warehouse.store import Store
from tagspread.warehouse.writer import Writer, open_writer

# Often enough to show that a long step is alive, and seldom enough to keep its log short.
PROGRESS_SECONDS = 15


class StudyResource(dg.ConfigurableResource[Writer]):
    """Holds the study's lock for the length of a run."""

    path: str = Field(description="The study's folder.")
    accept_loss: bool = Field(
        default=False, description="Go on although input that was read before is gone."
    )

    def steps(self) -> list[Step]:
        """The steps that a run can build."""
        return all_steps()

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Writer]:
        assert context.log
        store, progress = Store.at(self.path), LoggedProgress(context.log, Progress())
        with ExitStack() as stack:
            try:
                opened = open_writer(store, self.steps(), progress, Provenance(self.accept_loss))
                writer = stack.enter_context(opened)
            except TagspreadError as error:
                raise _failure(error, store) from error
            writer.hold.progress = Progress()  # From here on, each op writes to its own log.
            yield stack.enter_context(in_instance(writer, context))


@contextmanager
def in_instance(writer: Writer, context: dg.InitResourceContext) -> Iterator[Writer]:
    """Keep Dagster's records in order around a run that has just got hold of the study."""
    instance, run = context.instance, context.run
    assert instance
    assert run
    fail_stopped_runs(instance, writer.store)
    mark_as_holding(instance, run, writer.store)
    prune_runs(instance, writer)
    try:
        yield writer
    finally:
        mark_as_done(instance, run)
        if not is_stopping():
            report(instance, writer.store, writer.steps)


@contextmanager
def writer_of(context: dg.OpExecutionContext) -> Iterator[Writer]:
    """The run's writer, logging for one op. An error that the user can mend fails the op."""
    writer: Writer = context.resources.study
    before = writer.hold.progress
    writer.hold.progress = LoggedProgress(context.log, before)
    try:
        yield writer
    except TagspreadError as error:
        if isinstance(error, FailedCheckError):
            for check in check_events(error.record):
                if not check.passed:
                    context.instance.report_runless_asset_event(check)
        raise _failure(error, writer.store) from error
    finally:
        writer.hold.progress = before


def _failure(error: TagspreadError, store: Store) -> dg.Failure:
    """The error, with advice for someone who has the UI before them and no command line."""
    advice = (
        "In the UI, open the job's Launchpad and set `accept_loss: true` for the resource `study`."
        if isinstance(error, LostInputError)
        else "Inputs and settings are in study.toml. Materialise again once this is mended."
    )
    settings = {"study.toml": dg.MetadataValue.path(store.settings_file)}
    return dg.Failure(f"{error}\n{advice}", settings, allow_retries=False)


class LoggedProgress(Progress):
    """Writes a run's progress to Dagster's log, and passes it on."""

    def __init__(self, log: logging.Logger, other: Progress) -> None:
        self._log, self._other = log, other
        self._last_line = time.monotonic()

    def waiting(self) -> None:
        self._log.warning("Another run is writing to this study. This one waits for it to end.")
        self._other.waiting()

    def warn(self, text: str) -> None:
        self._log.warning(text)
        self._other.warn(text)

    def started(self, step: str) -> None:
        self._other.started(step)

    def advanced(self, label: str, done: int, total: int) -> None:
        if time.monotonic() - self._last_line >= PROGRESS_SECONDS:
            self._log.info(f"{label}: {done:,} of {total:,} tasks are done.")
            self._last_line = time.monotonic()
        self._other.advanced(label, done, total)

    def finished(self, record: StepRecord, reused: bool) -> None:
        if reused:
            self._log.info(f"Reused the result of {record['step']} from run {record['run_id']}.")
        else:
            for note in record["notes"]:
                self._log.info(note)
        self._other.finished(record, reused)
