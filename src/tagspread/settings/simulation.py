"""The `[simulation]` section of `study.toml`."""

from tagspread.settings.section import Section


class SimulationSettings(Section):
    """The training runs and the forest."""
