"""Any table that a user has saved, as cells of text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagspread.errors import InputError
from tagspread.ingest import json_records
from tagspread.ingest.delimited import DELIMITERS, SPARE_SPACES, Layout, read_delimited
from tagspread.ingest.grids import HEAD_ROWS, Grid, Rows, column_key, shown, with_columns
from tagspread.ingest.nested_values import json_grid
from tagspread.ingest.sources import MB, Source
from tagspread.ingest.typed_tables import typed_grids

ROUNDED_ID = r"\d([.,]\d+)?[eE]\+\d+|\d[.,]\d+[eE]\d+|\d{16,}\.0+"
DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Room for a header of some twenty thousand columns, as flattened JSON can have.
MAX_HEADER_BYTES = MB
# A JSON record may leave out what it lacks, so more of them are looked at than of a table's rows.
RECORDS_TO_TRY = 1000
# A header may have titles above it, but not more lines of them than these.
MAX_TITLE_LINES = 10


def grids(source: Source) -> Iterator[Grid]:
    """Every way to see the source as a table, the likeliest first."""
    if (typed := typed_grids(source)) is not None:
        yield from typed
    elif json_records.is_json(source):
        records = list(islice(json_records.first_records(source), RECORDS_TO_TRY))
        yield json_grid(records, json_records.reader_of(source))
    else:
        text = source.head[:MAX_HEADER_BYTES]
        for delimiter in sorted(DELIMITERS, key=lambda d: d == " " or d.encode() not in text):
            yield _text_grid(source, text, delimiter)


def columns_found(seen: Iterable[Grid]) -> str:
    """The likeliest header, to show in an error: the first row that is as wide as most rows."""
    options: list[tuple[float, Sequence[str]]] = []
    for grid in seen:
        rows = [row for row in grid.head if any(row)]
        for width, _ in Counter(map(len, rows)).most_common(1):
            wide = (row for row in rows[:MAX_TITLE_LINES] if 2 * sum(map(bool, row)) > width)
            header = next(wide, rows[0])
            options.append((min(len(header), 2) - 0.5 if grid.is_spaced else len(header), header))
    _, header = max(options, key=lambda option: option[0], default=(0, []))
    return "no header, so give it one" if any(map(DATE.match, header)) else shown(header)


def read_table(path: Path | str, required: Sequence[str], optional: Sequence[str] = ()) -> pa.Table:
    """The wanted columns as trimmed text, in the file's order, and each row's `line`.

    Headers match whatever their case, spaces and punctuation. An empty cell, or any cell of an
    optional column that is absent, is null. Empty rows are left out. A malformed row, or an id that
    a spreadsheet has rounded, raises `InputError`.
    """
    source = Source.at(path)
    names = [*required, *optional]
    for grid in grids(source):
        for index, header in grid.headers():
            keys = list(map(column_key, header))
            if all(column_key(name) in keys for name in required):
                found = {n: keys.index(column_key(n)) for n in names if column_key(n) in keys}
                refuse_twins(source, header, found.values())
                return _checked(source, grid.read(index + 1, len(header), found), names)
    raise InputError(
        f"{source.label} needs the columns {', '.join(required)}, and has:"
        f" {columns_found(grids(source))}. Rename them in its header."
    )


def refuse_twins(source: Source, header: Sequence[str], used: Iterable[int]) -> None:
    """Refuse a header in which a column that is to be read has the same name as another."""
    names = [cell.casefold() for cell in header]
    for index in used:
        if names.count(names[index]) > 1:
            raise InputError(f"{source.label} has two columns named {header[index]}. Rename one.")


def sound_rows(source: Source, parts: Iterable[pa.Table], names: Sequence[str]) -> pa.Table:
    """The parts as one table of these columns, in the file's order. A malformed row is an error."""
    no_rows = pa.table({"line": pa.array([], pa.int64())})
    rows = pa.concat_tables(with_columns(part, names) for part in (no_rows, *parts)).sort_by("line")
    for row in rows.filter(pc.is_valid(rows["fault"])).slice(0, 1).to_pylist():
        raise InputError(f"{source.label}, line {row['line']}: {row['fault']}. Correct that line.")
    return rows


def _checked(source: Source, parts: Iterable[pa.Table], names: Sequence[str]) -> pa.Table:
    rows = sound_rows(source, parts, names)
    cells, is_filled = {"line": rows["line"]}, np.zeros(len(rows), bool)
    for name in names:
        text = pc.utf8_trim_whitespace(rows[name])
        rounded = pc.index(pc.match_substring_regex(text, f"^({ROUNDED_ID})$"), True).as_py()
        if rounded >= 0:
            raise rounded_id(source.label, rows["line"][rounded].as_py(), text[rounded].as_py())
        cells[name] = pc.if_else(pc.equal(text, ""), None, text)
        is_filled |= pc.is_valid(cells[name]).to_numpy()
    return pa.table(cells).filter(is_filled)


def rounded_id(label: str, line: int, value: str) -> InputError:
    """The error for an id that has lost its last digits."""
    return InputError(
        f"{label}, line {line}: id {value} was rounded by a spreadsheet or stored as a float."
        " Export the column as text from the original data."
    )


def _text_grid(source: Source, text: bytes, delimiter: str) -> Grid:
    if delimiter == " ":
        text = SPARE_SPACES.sub(b"", text.replace(b"\t", b" "))
    lines = text.decode(errors="ignore").split("\n", HEAD_ROWS)[:HEAD_ROWS]
    head = [next(iter(_split([line], delimiter)), []) for line in lines]
    # R's write.table has no name above the row names, so its header is one cell short.
    below = _split(lines[1:4], delimiter)
    is_from_r = below and all(
        len(row) == len(head[0]) + 1 and (row[0] == str(number) or lines[1].startswith('"'))
        for number, row in enumerate(below, start=1)
    )
    if is_from_r and re.fullmatch(r"\D.*[^,;\t|]", lines[0]) and any(row[-1] for row in below):
        head[0] = ["", *head[0]]
    return Grid(
        head,
        partial(_read_text, source, delimiter),
        rows_from=lambda line: _split(lines[line:], delimiter),
        is_spaced=delimiter == " " and not text.startswith(b'"'),
    )


def _split(lines: Sequence[str], delimiter: str) -> Rows:
    """The rows in the lines, up to one that has a cell too long to be worth looking at."""
    rows = []
    with suppress(csv.Error):
        for row in csv.reader((f"{line}\n" for line in lines), delimiter=delimiter):
            rows.append([cell.strip() for cell in row])
    return rows


def _read_text(
    source: Source, delimiter: str, first_row: int, width: int, columns: Mapping[str, int]
) -> Iterator[pa.Table]:
    return read_delimited(source, Layout(delimiter, width, first_row), columns)
