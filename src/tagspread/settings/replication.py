"""The `[replication]` section of `study.toml`."""

from tagspread.settings.section import Section


class ReplicationSettings(Section):
    """The published experiments."""
