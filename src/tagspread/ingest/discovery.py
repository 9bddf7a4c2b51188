"""The files that a study's settings point at. Nothing here opens one, so it is cheap to repeat."""

from __future__ import annotations

import glob
import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from stat import S_ISREG
from typing import TYPE_CHECKING

from tagspread.errors import InputError
from tagspread.warehouse.store import CATALOGUE, SETTINGS

if TYPE_CHECKING:
    from tagspread.settings import Settings
    from tagspread.settings.inputs import InputSettings

STUDY_CONTENTS = {
    SETTINGS,
    "store",
    CATALOGUE,
    f"{CATALOGUE}.wal",
    "report.html",
    "replication.html",
}
# Hidden files, an open spreadsheet's lock, and what macOS adds to a zip.
HIDDEN_PREFIXES = (".", "~$", "__MACOSX")
UNFINISHED_SUFFIXES = (".part", ".partial", ".tmp", ".crdownload")


@dataclass(frozen=True)
class InputFile:
    """An input file. `label` is the path that users see, and `roles` the settings that list it.

    A file is `named` if the user gave its own path, and not a folder or a glob. `changed` has the
    times of the content and of the inode, since copying tools can set the first at will.
    """

    path: Path
    label: str
    size: int
    changed: tuple[int, int]
    roles: tuple[str, ...]
    named: bool


def inputs_version(settings: Settings, root: Path) -> str:
    """A digest that changes whenever an input file is added, changed or removed."""
    files = find_inputs(settings.inputs, root)
    listing = [(file.label, file.size, file.changed) for file in files]
    return hashlib.sha256(repr(listing).encode()).hexdigest()


def find_inputs(inputs: InputSettings, root: Path) -> list[InputFile]:
    """Every input file once, in the order of the labels."""
    root = root.resolve()
    files: dict[str, InputFile] = {}
    roles = {"posts": inputs.posts, "follows": inputs.follows, "users": inputs.users}
    for role, patterns in roles.items():
        for pattern in patterns:
            for file in _files_at(pattern, role, root):
                known = files.setdefault(file.label, file)
                if known is not file:
                    both = tuple(dict.fromkeys(known.roles + file.roles))
                    files[file.label] = replace(known, roles=both, named=known.named or file.named)
    return [files[label] for label in sorted(files)]


def is_hidden(name: str) -> bool:
    """Whether a file or folder of this name is passed over without a word."""
    return name.startswith(HIDDEN_PREFIXES) or name.endswith(UNFINISHED_SUFFIXES)


def _files_at(pattern: str, role: str, root: Path) -> Iterator[InputFile]:
    given = Path(pattern).expanduser()
    target = root / given
    # Unlike pathlib's, this glob takes absolute patterns and leaves out hidden files.
    found = glob.iglob(str(given), root_dir=root, recursive=True)  # noqa: PTH207
    matches = [target] if target.exists() else [root / match for match in found]
    if not matches:
        raise InputError(f"{pattern}: no such file or folder. Correct inputs.{role} in study.toml.")
    for match in matches:
        named = match == target and not match.is_dir()
        match = match.resolve() if match.is_dir() else match.parent.resolve() / match.name
        if any(_belongs_to_study(part, root) for part in (match, *match.parents)):
            continue
        for path in _walk(match, root, set()) if match.is_dir() else [match]:
            if (named or not is_hidden(path.name)) and (file := _describe(path, root, role, named)):
                yield file


def _walk(folder: Path, root: Path, above: set[Path]) -> Iterator[Path]:
    """Links to folders are followed, unless they lead in a circle."""
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Make the folder readable.") from None
    for entry in entries:
        path = folder / entry.name
        if is_hidden(entry.name) or _belongs_to_study(path, root):
            continue
        if not entry.is_dir():
            yield path
        elif folder.resolve() not in above:
            yield from _walk(path, root, above | {folder.resolve()})


def _belongs_to_study(path: Path, root: Path) -> bool:
    return path.name in STUDY_CONTENTS and (
        path.parent == root or path.with_name(SETTINGS).exists()
    )


def _describe(path: Path, root: Path, role: str, named: bool) -> InputFile | None:
    label = os.fsencode(str(path).removeprefix(f"{root}{os.sep}")).decode(errors="backslashreplace")
    try:
        stat = path.stat()
    except OSError as error:
        if not path.is_symlink() and not path.exists():
            return None  # a collector has just renamed it
        raise InputError(f"{label}: {error.strerror}. Restore the file or remove it.") from None
    if not S_ISREG(stat.st_mode):
        if named:
            raise InputError(f"{label} is a pipe or a device. Save its contents as a file.")
        return None
    changed = (stat.st_mtime_ns, stat.st_ctime_ns)
    return InputFile(path, label, stat.st_size, changed, (role,), named)
