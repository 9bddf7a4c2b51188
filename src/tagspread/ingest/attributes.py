"""Tables of users' attributes: an id or a handle, then any columns."""

import re
from collections.abc import Iterator, Sequence

import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest.column_choice import Choice
from tagspread.ingest.discovery import InputFile
from tagspread.ingest.edge_columns import INDEX_KEYS
from tagspread.ingest.grids import HeadedTable
from tagspread.ingest.recognition import UNRELATED_SUFFIX
from tagspread.ingest.saved_cells import (
    MAX_TITLE_LINES,
    ROUNDED_ID,
    columns_found,
    grids,
    refuse_twins,
    rounded_id,
    sound_rows,
)
from tagspread.ingest.sources import Source

CELLS = pa.schema(
    {"line": pa.int64()}
    | dict.fromkeys(("path", "user_id", "handle", "attribute", "value"), pa.string())
)
# In a table of users, these name the account too.
ID_KEYS = ("idstr", "id", "twitterid")


def read_user_tables(files: Sequence[InputFile]) -> pa.Table:
    """One row per cell of the files, with the id and the handle in its row."""
    sources = (s for file in files for s in Source(file.path, file.label, file.size).members())
    parts = (p for s in sources if not UNRELATED_SUFFIX.match(s.suffix) for p in _cells(s))
    return pa.concat_tables([CELLS.empty_table(), *parts])


def _cells(source: Source) -> Iterator[pa.Table]:
    table, account = _user_table(source)
    places = [p for p, key in enumerate(table.keys) if key not in INDEX_KEYS]
    others = {f"column {place}": place for place in places if place not in account.values()}
    refuse_twins(source, table.header, places)
    rows = sound_rows(source, table.read(account | others), ["user_id", "handle", *others])
    for line, user_id in zip(rows["line"].to_pylist(), rows["user_id"].to_pylist(), strict=True):
        if user_id and re.fullmatch(ROUNDED_ID, user_id):
            raise rounded_id(source.label, line, user_id)
    for name, place in others.items():
        path, attribute = ([text] * len(rows) for text in (source.label, table.header[place]))
        columns = [rows["line"], path, rows["user_id"], rows["handle"], attribute, rows[name]]
        yield pa.table(columns, schema=CELLS)


def _user_table(source: Source) -> tuple[HeadedTable, dict[str, int]]:
    """The table, and its columns of ids and handles. Failing the usual names, that is the first."""
    tables = [
        grid.under(index)
        for grid in grids(source)
        for index, header in grid.headers()
        if index < MAX_TITLE_LINES and sum(map(bool, header)) > 1 and not grid.is_spaced
    ]
    for table in tables:
        choice = Choice(table, {})
        choice.choose("author_id", "handle")
        ids = [table.keys.index(key) for key in ID_KEYS if key in table.keys]
        found = {"user_id": choice.places.get("author_id", next(iter(ids), None))}
        found["handle"] = choice.places.get("handle")
        if account := {name: place for name, place in found.items() if place is not None}:
            return table, account
    for table in sorted(tables, key=lambda table: -len(table.sample)):
        return table, {"user_id": int(table.keys[0] in INDEX_KEYS and len(table.keys) > 2)}
    raise InputError(
        f"{source.label} needs a column of ids or handles and at least one more, and has:"
        f" {columns_found(grids(source))}."
    )
