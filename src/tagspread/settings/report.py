"""The `[report]` section of `study.toml`."""

from pydantic import Field

from tagspread.settings.section import Section


class ReportSettings(Section):
    """What `report.html` shows. Named topics come first, then fitted ones, then the largest."""

    title: str = Field("How these hashtags spread", max_length=200, description="The heading.")
    listed_topics: int = Field(
        5_000, ge=1, le=50_000, description="Topics in the list. Each adds about 0.2 kB."
    )
    drawn_topics: int = Field(
        500, ge=1, le=5_000, description="Listed topics that get charts. Each adds about 3 kB."
    )
