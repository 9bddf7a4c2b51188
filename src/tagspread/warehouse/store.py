"""Where everything in a study's folder is, and how it is changed without a moment of half-state."""

import json
import os
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tagspread.errors import InputError
from tagspread.warehouse.parts import parts_of
from tagspread.warehouse.records import Manifest, StepRecord
from tagspread.warehouse.versions import files_digest

FORMAT = 1
CATALOGUE = "warehouse.duckdb"
MANIFEST = "manifest.json"
SETTINGS = "study.toml"
DEFAULT_STUDY = "demo"
STUDY_VARIABLE = "TAGSPREAD_STUDY"
PAGES_VARIABLE = "TAGSPREAD_PAGES_URL"
PARQUET_END = b"PAR1"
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
        """A folder for each publication: its manifest and its catalogue."""
        return self.folder / "generations"

    @property
    def caches(self) -> Path:
        return self.folder / "cache"

    @property
    def scratch(self) -> Path:
        """Unfinished work, which the next run deletes."""
        return self.folder / "scratch"

    @property
    def erasure_mark(self) -> Path:
        """A file that exists while earlier results hold text that was erased from the input."""
        return self.folder / "erasure-pending"

    @property
    def dagster_home(self) -> Path:
        return self.folder / "dagster"

    def require_study(self) -> None:
        if not self.settings_file.is_file():
            raise InputError(
                f"{self.root} is not a study: it has no {SETTINGS}."
                " Make one with `tagspread run STUDY --posts PATH --follows PATH`."
            )

    def generation_folders(self) -> list[Path]:
        """The generations that are kept, oldest first."""
        return sorted(self.generations.glob("[0-9]*-*"))

    def manifest(self) -> Manifest | None:
        """What is published now. If that file is lost, the newest generation's copy stands in."""
        if manifest := read_manifest(self.folder / MANIFEST):
            return manifest
        copies = (read_manifest(path / MANIFEST) for path in reversed(self.generation_folders()))
        return next(filter(None, copies), None)

    def damaged_files(self, record: StepRecord) -> list[str]:
        """The result's files that have been deleted or cut short. The next run makes it again."""
        folder, sizes = self.folder / record["folder"], record.get("sizes", {})
        return [name for name in record["files"] if not is_whole(folder / name, sizes.get(name))]

    def whole_steps(self, results: Mapping[str, StepRecord]) -> dict[str, StepRecord]:
        """The results that can be read."""
        return {name: record for name, record in results.items() if not self.damaged_files(record)}

    def is_unaltered(self, record: StepRecord) -> bool:
        """Whether a result is whole, and each table written to since it was made has its digest."""
        folder = self.folder / record["folder"]
        if self.damaged_files(record):
            return False
        built = datetime.fromisoformat(record["built_at"]).timestamp()
        for name, table in record["tables"].items():
            parts = parts_of(folder, name)
            touched = any(part.stat().st_mtime > built for part in parts)
            if touched and files_digest(parts) != table["version"]:
                return False
        return True

    def request_erasure(self) -> None:
        """Have the next run delete all earlier results, since they hold text that must go."""
        self.erasure_mark.touch()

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


def read_manifest(path: Path) -> Manifest | None:
    """The manifest in this file, or None if the file is missing or damaged."""
    try:
        stored = json.loads(path.read_bytes())
        newer = stored["format"] > FORMAT
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
    if newer:
        raise InputError(
            f"{path} is stored in format {stored['format']}, and this tagspread reads"
            f" up to format {FORMAT}. Upgrade tagspread."
        )
    if "outlines" not in stored:  # The first release knew no more than which steps were stale.
        outdated = dict.fromkeys(stored["stale"], "a table that it was made from changed")
        stored |= {"outdated": outdated, "outlines": [], "program": "", "status_table": None}
    manifest: Manifest = stored
    return manifest


def is_whole(path: Path, size: int | None = None) -> bool:
    """Whether a stored file has its size or, where that is unknown, ends as its kind does."""
    try:
        found = path.stat().st_size
    except FileNotFoundError:
        return False
    if size is not None or path.suffix != ".parquet":
        return size in (None, found)
    with path.open("rb") as file:
        file.seek(max(0, found - len(PARQUET_END)))
        return found > len(PARQUET_END) and file.read() == PARQUET_END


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
