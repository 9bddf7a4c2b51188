"""The edge list that the evaluation reads. Every run checks it, so this module imports little."""

from pathlib import Path

from tagspread.settings import Settings
from tagspread.warehouse.named_files import named_file_version


def graph_version(settings: Settings, root: Path) -> str:
    """Return a digest that changes when the edge list does."""
    return named_file_version(root, settings.ranking.evaluation.graph)
