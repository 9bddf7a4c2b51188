"""The `[posterior]` section of `study.toml`."""

from tagspread.settings.section import Section


class PosteriorSettings(Section):
    """The fit of each topic."""
