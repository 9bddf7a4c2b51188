"""A single file that a setting may name, such as a graph to run an experiment on."""

from pathlib import Path

from tagspread.warehouse.versions import files_digest


def named_file(root: Path, name: str) -> Path:
    """A relative path starts from the study's folder."""
    return root / Path(name).expanduser()


def named_file_version(root: Path, name: str | None) -> str:
    """A digest of the file, for a step's `watches`. The step itself reports one that is missing."""
    paths = [named_file(root, name)] if name else []
    return files_digest(path for path in paths if path.is_file())
