"""The `[report]` section of `study.toml`."""

from pydantic import Field

from tagspread.settings.section import Section


class ReportSettings(Section):
    """What `report.html` shows. Named topics come first, then fitted ones, then the largest."""

    title: str = Field(
        "How these topics spread", max_length=200, description="The heading of the page."
    )
    note: str = Field(
        "",
        max_length=500,
        description="What every reader must know about the data, such as where they come from."
        " It stands under the heading and on each saved chart.",
    )
    listed_topics: int = Field(
        5_000, ge=1, le=50_000, description="The most topics that the page's list holds."
    )
    drawn_topics: int = Field(
        500, ge=1, le=5_000, description="The most listed topics that get charts of their own."
    )
