"""The collection's raw files: numbered, compressed JSON lines, each written once."""

import gzip
import json
from collections.abc import Callable, Iterable
from pathlib import Path

from tagspread.collect.records import as_json
from tagspread.collect.repository import Record
from tagspread.errors import InputError
from tagspread.warehouse.store import commit

POSTS, FOLLOWS = "posts", "follows"
# Ingest passes over names with these endings.
DRAFT, REWRITE = ".part", ".tmp"
# Higher levels take twice the time to save a tenth.
COMPRESSION_LEVEL = 3


class Drafts:
    """The files that are being written. They get their names only once the ledger lists them."""

    def __init__(self, folder: Path, number: int) -> None:
        self._folder, self._number = folder, number
        self._open: dict[str, gzip.GzipFile] = {}
        self.bytes = 0

    def name(self, kind: str) -> str:
        """The name, in the collection's folder, of the file that takes lines of this kind now."""
        return f"{kind}/{self._number:06}.jsonl.gz"

    def write(self, kind: str, lines: Iterable[str]) -> None:
        name = self.name(kind)
        if content := "".join(f"{line}\n" for line in lines).encode():
            if name not in self._open:
                path = self._folder / f"{name}{DRAFT}"
                self._open[name] = gzip.GzipFile(path, "wb", COMPRESSION_LEVEL)
            self.bytes += self._open[name].write(content)

    def close(self) -> list[str]:
        """Flush the drafts to disk, and return the names that they are to get."""
        for name, file in self._open.items():
            file.close()
            commit(self._folder / f"{name}{DRAFT}", self._folder / f"{name}{DRAFT}")
        return list(self._open)


def settle(folder: Path, names: Iterable[str]) -> None:
    """Give these files their names, where they are still drafts."""
    for name in names:
        if (draft := folder / f"{name}{DRAFT}").exists():
            commit(draft, folder / name)
        elif not (folder / name).exists():
            raise InputError(
                f"{folder / name} is gone, and its records would not be fetched again. Restore it,"
                f" or delete {folder} to collect afresh."
            )


def delete_drafts(folder: Path) -> None:
    """Delete what a stopped collection left unfinished. Its accounts are fetched again."""
    for ending in (DRAFT, REWRITE):
        for path in folder.glob(f"*/*{ending}"):
            path.unlink()


def rewrite(path: Path, dids: set[str], change: Callable[[Record], Record | None]) -> None:
    """Replace a file by one in which these accounts' lines are changed, or dropped for None."""
    draft = path.with_name(path.name + REWRITE)
    owners = {did.encode() for did in dids}
    with gzip.open(path) as old, gzip.open(draft, "wb", COMPRESSION_LEVEL) as new:
        for line in old:
            # Every line starts with its account, so the others' lines need not be decoded.
            if line.split(b'"', 4)[3] not in owners:
                new.write(line)
            elif (changed := change(json.loads(line))) is not None:
                new.write(f"{as_json(changed)}\n".encode())
    commit(draft, path)
