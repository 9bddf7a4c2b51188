"""The watch on the real graph's file, which readers import without the experiments."""

from pathlib import Path

from tagspread.settings import Settings
from tagspread.warehouse.named_files import named_file_version


def graph_version(settings: Settings, root: Path) -> str:
    """A digest of the file that `replication.graph` names."""
    return named_file_version(root, settings.replication.graph)
