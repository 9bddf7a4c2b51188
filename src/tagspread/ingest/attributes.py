"""Tables of users' attributes: an id or a handle, then any columns."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest.columns import USUAL_KEYS
from tagspread.ingest.discovery import InputFile
from tagspread.ingest.saved_cells import column_key, grids, with_columns
from tagspread.ingest.sources import Source

CELLS = pa.schema(
    {"line": pa.int64()}
    | dict.fromkeys(("path", "user_id", "handle", "attribute", "value"), pa.string())
)
KEYS = {"user_id": [*USUAL_KEYS["author_id"], "idstr", "id"], "handle": USUAL_KEYS["handle"]}


def read_user_tables(files: Sequence[InputFile]) -> pa.Table:
    """One row per cell of the files, with the id and the handle in its row."""
    parts = (part for file in files for part in _cells(Source(file.path, file.label, file.size)))
    return pa.concat_tables([CELLS.empty_table(), *parts])


def _cells(source: Source) -> Iterator[pa.Table]:
    for grid in grids(source):
        for index, header in grid.headers():
            keys = list(map(column_key, header))
            found = {n: keys.index(k) for n in KEYS for k in reversed(KEYS[n]) if k in keys}
            others = {f"={n}": i for i, n in enumerate(header) if n and i not in found.values()}
            if found and others:
                for part in grid.read(index + 1, len(header), found | others):
                    rows = with_columns(part, [*KEYS, *others])
                    for name in others:
                        path, attribute = ([text] * len(rows) for text in (source.label, name[1:]))
                        columns = [rows["line"], path, rows["user_id"], rows["handle"], attribute]
                        yield pa.table([*columns, rows[name]], schema=CELLS)
                return
    raise InputError(f"{source.label} needs a column user_id or handle, and at least one more.")
