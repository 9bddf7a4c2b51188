"""The sections of `study.toml` that say when and where a study runs. None changes a result."""

import os
import re
from collections.abc import Sequence
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from tagspread.settings.section import Section

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
# What each field of a cron expression may hold, with the least first and the greatest last.
CRON_FIELDS = {
    "minute": [*map(str, range(60))],
    "hour": [*map(str, range(24))],
    "day of the month": ["1", "l", *map(str, range(2, 32))],
    "month": ["1", *MONTHS, *map(str, range(2, 13))],
    "day of the week": ["0", *WEEKDAYS, *map(str, range(1, 8))],
}
SHORT_MONTHS = {
    name: days
    for number, days in ((2, 29), (4, 30), (6, 30), (9, 30), (11, 30))
    for name in (str(number), MONTHS[number - 1])
}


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
    log_folder: str | None = Field(
        None,
        description="A folder on a local disk for this study's Dagster logs, in place of `store`."
        " They are SQLite databases, which a network file system can corrupt.",
    )

    @field_validator("cron")
    @classmethod
    def _can_be_scheduled(cls, cron: str) -> str:
        fields = cron.lower().split()
        if len(fields) != len(CRON_FIELDS):
            raise ValueError('a cron expression has five fields, such as "0 3 * * *"')
        for text, (name, values) in zip(fields, CRON_FIELDS.items(), strict=True):
            if not all(_is_cron_item(item, values) for item in text.split(",")):
                raise ValueError(
                    f"{text} is no {name}, which runs from {values[0]} to {values[-1]}"
                )
        _, _, days, months, _ = fields
        first = min(
            int(item) if item.isdigit() else 1 for item in re.findall(r"(?:^|,)(\w*)", days)
        )
        if first > max(SHORT_MONTHS.get(month.lstrip("0"), 31) for month in months.split(",")):
            raise ValueError(f"month {months} has no day {days}")
        return cron

    @field_validator("time_zone")
    @classmethod
    def _is_known(cls, zone: str) -> str:
        if zone != "UTC" and zone not in available_timezones():
            raise ValueError(f'{zone} is no time zone; write one such as "Europe/Paris"')
        return zone


def _is_cron_item(item: str, values: Sequence[str]) -> bool:
    """Whether this is `*`, a value or a range of values, with or without a step."""
    span, slash, step = item.partition("/")
    if slash and not (step.isascii() and step.isdigit() and int(step) > 0):
        return False
    ends = [end.removeprefix("0") or end for end in span.split("-")]
    return span == "*" or (len(ends) <= 2 and all(end in values for end in ends))
