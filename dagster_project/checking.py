"""The check of one topic's answer, as a job. It only reads results, so it waits for no run."""

import dagster as dg
from pydantic import Field

from tagspread.check.checking import check_topic
from tagspread.dagster_project.instance import CHECK_JOB
from tagspread.dagster_project.resources import LoggedProgress
from tagspread.errors import TagspreadError
from tagspread.settings.file import read_settings
from tagspread.warehouse.interrupts import interruptible
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.store import Store
from tagspread.warehouse.workers import mapper_of


class CheckConfig(dg.Config):
    topic: str = Field(description="The topic whose answer is checked.")


def check_job(store: Store) -> dg.JobDefinition:
    """The job that does what `tagspread check` does."""

    @dg.op
    def check(context: dg.OpExecutionContext, config: CheckConfig) -> None:
        try:
            with interruptible():
                settings = read_settings(store.settings_file)
                mapper = mapper_of(settings.compute, LoggedProgress(context.log, Progress()))
                checked = check_topic(store.root, settings, config.topic, mapper)
        except TagspreadError as error:
            raise dg.Failure(str(error), allow_retries=False) from error
        for heading, finding in checked.findings.items():
            context.log.info(f"{heading}: {finding}")
        page = dg.MetadataValue.path(checked.page)
        context.add_output_metadata({"page": page, **checked.findings})

    @dg.job(name=CHECK_JOB, executor_def=dg.in_process_executor)
    def job() -> None:
        """Tests how far one topic's answer can be trusted. Name the topic in the Launchpad."""
        check()

    return job
