"""The `[topic_kinds]`, `[windows]` and `[period]` sections of `study.toml`."""

from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from tagspread.settings.section import Section


def _not_a_number(value: object) -> object:
    # Pydantic would read 2015 or 20150701 as seconds since 1970.
    if str(value).replace(".", "", 1).isdigit():
        raise ValueError("write a date such as 2015-07-01, or a time such as 2015-07-01T12:00:00Z")
    return value


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


Instant = Annotated[datetime, BeforeValidator(_not_a_number), AfterValidator(_in_utc)]


class TopicKindSettings(Section):
    """What else is a topic, besides hashtags, an event log's items and the named topics."""

    links: bool = Field(False, description="Whether every link in a post is a topic.")
    domains: bool = Field(False, description="Whether the domain of every link is a topic.")


class WindowSettings(Section):
    """What counts as seen before an adoption."""

    days: float = Field(7.0, gt=0, le=36_500, description="Length of an ego's window, in days.")


class PeriodSettings(Section):
    """The time whose adoptions are explained. Earlier posts still count as history."""

    start: Instant | None = Field(
        None, description="The period's first moment, such as `2015-07-01`. UTC if it has no zone."
    )
    end: Instant | None = Field(
        None, description="The first moment after the period. UTC if it has no zone."
    )
    whole_histories: bool = Field(
        False,
        description="Whether nobody can have used any topic before their timeline starts, as in"
        " an experiment. No first use is then put down to an earlier habit.",
    )

    @model_validator(mode="after")
    def _starts_before_it_ends(self) -> Self:
        if self.start and self.end and self.start >= self.end:
            raise ValueError("the period must start before it ends")
        return self
