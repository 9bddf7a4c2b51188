"""The `[windows]` section of `study.toml`."""

from pydantic import Field

from tagspread.settings.section import Section


class WindowSettings(Section):
    """What counts as seen before an adoption."""

    days: float = Field(7.0, gt=0, le=36_500, description="Length of an ego's window, in days.")
