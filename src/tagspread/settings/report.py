"""The `[report]` section of `study.toml`."""

from tagspread.settings.section import Section


class ReportSettings(Section):
    """The report."""
