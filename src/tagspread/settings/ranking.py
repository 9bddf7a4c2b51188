"""The `[ranking]` section of `study.toml`."""

from tagspread.settings.section import Section


class RankingSettings(Section):
    """The rankings."""
