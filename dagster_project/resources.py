"""The study, as a Dagster resource."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from tagspread.assets import all_steps
from tagspread.dagster_project.instance import prepare_run
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.store import Store
from tagspread.warehouse.writer import Writer, open_writer


class StudyResource(dg.ConfigurableResource[Writer]):
    """Holds the study's lock for the length of a run."""

    path: str

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Writer]:
        with open_writer(Store.at(self.path), all_steps(), Progress()) as writer:
            yield prepared(writer, context)


def prepared(writer: Writer, context: dg.InitResourceContext) -> Writer:
    """The writer, once Dagster knows what its run starts from."""
    if context.instance and context.run:
        prepare_run(context.instance, context.run, writer)
    return writer
