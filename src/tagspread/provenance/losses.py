"""Noticing that input which a study had read is gone, as when a drive is not mounted."""

import os
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from tagspread.errors import InputError
from tagspread.warehouse.database import Engine
from tagspread.warehouse.parts import parts_of

COMPARED_TABLES = ("input_files", "posts", "follows")
FILES_NAMED = 5


class LostInputError(InputError):
    """Files that the published results were made from are missing or have shrunk."""


def refuse_lost_input(
    engine: Engine, before: Path, after: Path, root: Path, patterns: Collection[str]
) -> None:
    """Compare two results of reading the input, given by their folders.

    Only files that one of the `patterns` still names count, since taking a path out of the
    settings is a way to drop its files on purpose. A file whose posts and follows are all found
    in other files, as after renaming, merging or compressing it, is no loss either.
    """
    tables = {
        f"{age}_{table}": parts_of(folder, table)
        for age, folder in (("old", before), ("new", after))
        for table in COMPARED_TABLES
    }
    with engine.with_tables(**tables).connect() as db:
        shrunk = db.fetch("provenance/shrunken_files").to_pylist()
        shrunk = [file for file in shrunk if _is_named(file["path"], root, patterns)]
        if not shrunk:
            return
        [lost] = db.fetch("provenance/lost_rows").to_pylist()
    shrunk = [file for file in shrunk if lost["posts"] or lost["follows"] or file["holds_neither"]]
    if shrunk:
        named = [
            f"{file['path']} is missing"
            if file["new_records"] is None
            else f"{file['path']} has {file['new_records']:,} of its {file['records']:,} records"
            for file in shrunk
        ]
        raise lost_input(named, root)


def lost_input(files: Sequence[str], root: Path) -> LostInputError:
    """The error for these files, each given with what has become of it."""
    more = f", and {len(files) - FILES_NAMED:,} more" if len(files) > FILES_NAMED else ""
    return LostInputError(
        f"Input that was read before is gone: {', '.join(files[:FILES_NAMED])}{more}. The last"
        " results are kept. Restore the files, or go on without them by running"
        f" `tagspread run {root} --accept-loss` once."
    )


def _is_named(label: str, root: Path, patterns: Collection[str]) -> bool:
    path = root / label
    places = [str(place) for place in (path, *path.parents)]
    for pattern in patterns:
        given = root / Path(pattern).expanduser()
        for form in {os.path.normpath(given), str(given.resolve())}:
            # `**/` may stand for no folder at all, and fnmatch's `*` already crosses folders.
            if any(p == form or fnmatchcase(p, form.replace("**/", "*")) for p in places):
                return True
    return False
