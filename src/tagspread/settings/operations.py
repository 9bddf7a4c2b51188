"""The sections of `study.toml` that say when and where a study runs. None changes a result."""

import os
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from tagspread.settings.section import Section


class ComputeSettings(Section):
    """The machine or cluster that does the work."""

    memory_gb: float = Field(
        4.0, ge=1, description="Memory for a whole run, in GB. Larger work spills to disk."
    )
    threads: int | None = Field(
        None,
        ge=1,
        le=1024,
        description="Threads. By default, one for each core, up to one for each GB.",
    )
    scheduler: str | None = Field(
        None, description="Address of a Dask scheduler whose workers see the study's folder."
    )

    @property
    def thread_count(self) -> int:
        affinity = getattr(os, "sched_getaffinity", None)
        cores = len(affinity(0)) if affinity else os.cpu_count() or 1
        return self.threads or min(cores, int(self.memory_gb))


class ScheduleSettings(Section):
    """Reruns while `tagspread ui` is running, and what is kept of them."""

    cron: str = Field("0 3 * * *", description="When the daily job runs, as a cron expression.")
    time_zone: str = Field("UTC", description="The zone in which `cron` is read.")
    watch_seconds: int = Field(30, ge=1, description="Time between looks for changed input files.")
    wait_minutes: float = Field(
        60, ge=0, description="How long a run waits for another one to finish before it gives up."
    )
    keep_runs: int = Field(10, ge=1, description="Runs whose logs Dagster keeps.")

    @field_validator("cron")
    @classmethod
    def _has_five_fields(cls, cron: str) -> str:
        if len(cron.split()) != 5:
            raise ValueError('a cron expression has five fields, such as "0 3 * * *"')
        return cron

    @field_validator("time_zone")
    @classmethod
    def _is_known(cls, zone: str) -> str:
        if zone != "UTC" and zone not in available_timezones():
            raise ValueError(f'{zone} is no time zone; write one such as "Europe/Paris"')
        return zone
