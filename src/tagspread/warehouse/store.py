"""Where everything in a study's folder is, and how it is changed without a moment of half-state."""

import json
import os
import re
import uuid
from dataclasses import dataclass
from pathlib import Path

from tagspread.errors import InputError
from tagspread.warehouse.records import Manifest, StepRecord

FORMAT = 1
CATALOGUE = "warehouse.duckdb"
MANIFEST = "manifest.json"
SETTINGS = "study.toml"
DEFAULT_STUDY = "demo"
STUDY_VARIABLE = "TAGSPREAD_STUDY"
# DuckDB and Dagster read a database's path as a URL.
URL_SYNTAX = re.compile(r"\?|%[0-9a-fA-F]{2}")


@dataclass(frozen=True)
class Store:
    """The files of the study at `root`, which is absolute and holds no links."""

    root: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str]) -> "Store":
        root = Path(path).expanduser().resolve()
        if found := URL_SYNTAX.search(str(root)):
            raise InputError(
                f"A study cannot be kept under {root}. Take {found[0]} out of the path."
            )
        return cls(root)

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

    def is_whole(self, record: StepRecord) -> bool:
        """False if someone has deleted any of the result's files. The next run makes it again."""
        return all((self.folder / record["folder"] / name).exists() for name in record["files"])

    def whole_steps(self, manifest: Manifest | None) -> dict[str, StepRecord]:
        """The manifest's results that can be read."""
        steps = manifest["steps"] if manifest else {}
        return {name: record for name, record in steps.items() if self.is_whole(record)}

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
