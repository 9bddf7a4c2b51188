"""Where everything in a study's folder is, and how it is changed without a moment of half-state."""

import json
import os
import uuid
from dataclasses import dataclass
from pathlib import Path

from tagspread.errors import InputError
from tagspread.warehouse.records import Manifest

FORMAT = 1
CATALOGUE = "warehouse.duckdb"
MANIFEST = "manifest.json"
SETTINGS = "study.toml"
DEFAULT_STUDY = "demo"
STUDY_VARIABLE = "TAGSPREAD_STUDY"


@dataclass(frozen=True)
class Store:
    """The files of the study at `root`, which is absolute and holds no links."""

    root: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str]) -> "Store":
        return cls(Path(path).expanduser().resolve())

    @property
    def settings_file(self) -> Path:
        return self.root / SETTINGS

    @property
    def catalogue(self) -> Path:
        """A link to the current generation's catalogue."""
        return self.root / CATALOGUE

    @property
    def folder(self) -> Path:
        return self.root / "store"

    @property
    def steps(self) -> Path:
        """Immutable results, as `<step>/<fingerprint>`."""
        return self.folder / "steps"

    @property
    def generations(self) -> Path:
        """A folder for each publication: its manifest, catalogue and provenance tables."""
        return self.folder / "generations"

    @property
    def caches(self) -> Path:
        return self.folder / "cache"

    @property
    def scratch(self) -> Path:
        """Unfinished work, which the next run deletes."""
        return self.folder / "scratch"

    @property
    def dagster_home(self) -> Path:
        return self.folder / "dagster"

    def require_study(self) -> None:
        if not self.settings_file.is_file():
            raise InputError(
                f"{self.root} is not a study: it has no {SETTINGS}."
                " Make one with `tagspread run STUDY --posts PATH --follows PATH`."
            )

    def manifest(self) -> Manifest | None:
        """What is published now, if anything is."""
        path = self.folder / MANIFEST
        if not path.exists():
            return None
        manifest: Manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise InputError(
                f"{self.root} is stored in format {manifest['format']}, and this tagspread reads"
                f" up to format {FORMAT}. Upgrade tagspread."
            )
        return manifest

    def new_scratch(self) -> Path:
        """An empty folder on the study's own file system, from which a rename is atomic."""
        folder = self.scratch / uuid.uuid4().hex
        folder.mkdir(parents=True)
        return folder

    def replace_file(self, path: Path, content: bytes) -> None:
        """Readers see the old content or the new, even if the machine stops."""
        draft = self.new_scratch() / path.name
        draft.write_bytes(content)
        commit(draft, path)


def commit(draft: Path, path: Path) -> None:
    """Flush a finished file or folder to disk, then give it its name."""
    for entry in (draft, *draft.rglob("*")):
        _flush(entry)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft.replace(path)
    _flush(path.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
