"""Any table that a user has saved (delimited text, Parquet, a spreadsheet), as cells of text."""

import csv
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook

from tagspread.errors import InputError
from tagspread.ingest.delimited import DELIMITERS, Layout, read_delimited
from tagspread.ingest.json_records import UNFINISHED, decoded
from tagspread.ingest.sources import HEAD_BYTES, Source

PARQUET_SUFFIXES = (".parquet", ".pq")
SHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
HEAD_ROWS = 100
MAX_FULL_TITLE_ROWS = 5
ROWS_PER_BATCH = 2**15
MAX_SHEET_CELLS = 20_000_000
LAST_CELL = re.compile(r'<dimension ref="\w+:([A-Z]+)(\d+)"')
# A spreadsheet keeps 15 digits of a number.
EXACT_IN_SHEETS = 10**15
ROUNDED_ID = r"\d([.,]\d+)?[eE]\+\d+|\d[.,]\d+[eE]\d+|\d{16,}\.0+"


class RowReader(Protocol):
    def __call__(
        self, first_row: int, width: int, columns: Mapping[str, int]
    ) -> Iterator[pa.Table]:
        """Rows from `first_row` on: `line`, the named columns, and `fault` for malformed ones."""


@dataclass(frozen=True)
class Grid:
    """One way to see a source as a table: a sheet, or the text cut at one of the delimiters."""

    head: Sequence[Sequence[str]]
    read: RowReader
    is_spaced: bool = False

    def headers(self) -> Iterator[tuple[int, Sequence[str]]]:
        """Rows that could be the header: it has titles above it, and no rows of data."""
        for index, row in enumerate(self.head):
            below = next((other for other in self.head[index + 1 :] if any(other)), row)
            # Spaces also part the words of a title.
            if not any(row) or (self.is_spaced and len(below) != len(row)):
                continue
            full = (other for other in self.head[:index] if len(other) == len(row) and all(other))
            if sum(other[0][0] != "#" for other in full) <= MAX_FULL_TITLE_ROWS:
                yield index, row


def column_key(name: str) -> str:
    """A column's name without case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def grids(source: Source) -> Iterator[Grid]:
    """Every way to see the source as a table, the likeliest first."""
    if source.suffix in PARQUET_SUFFIXES or (not source.suffix and source.head[:4] == b"PAR1"):
        with source.blamed(pa.ArrowException), source.seekable() as file:
            yield Grid([pq.read_schema(file).names], partial(_read_parquet, source))
    elif source.suffix in SHEET_SUFFIXES:
        for number, rows in enumerate(_sheets(source)):
            head = [list(map(_cell_text, row)) for row in rows[:HEAD_ROWS]]
            yield Grid(head, partial(_read_sheet, source, number))
    else:
        text = source.head[: 2 * HEAD_BYTES].decode(errors="ignore")
        lines = text.split("\n", HEAD_ROWS)[:HEAD_ROWS]
        for delimiter in sorted(DELIMITERS, key=lambda mark: mark == " " or mark not in text):
            head = [_split(line, delimiter) for line in lines]
            yield Grid(head, partial(_read_text, source, delimiter), delimiter == " ")


def columns_found(source: Source) -> str:
    """The likeliest header, to show in an error."""
    rows = (row for grid in grids(source) if not grid.is_spaced for row in grid.head[:10])
    return shown(max(rows, key=lambda row: sum(map(bool, row)), default=[]))


def shown(header: Sequence[str]) -> str:
    """Names as one printable line of bounded length."""
    return ", ".join(repr(cell[:40])[1:-1] for cell in header[:40] if cell) or "none"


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
        f"{source.label} needs the columns {', '.join(required)}, and has: {columns_found(source)}."
        " Rename them in its header."
    )


def refuse_twins(source: Source, header: Sequence[str], used: Iterable[int]) -> None:
    """Refuse a header in which a column that is to be read has the same name as another."""
    names = [cell.casefold() for cell in header]
    for index in used:
        if names.count(names[index]) > 1:
            raise InputError(f"{source.label} has two columns named {header[index]}. Rename one.")


def with_columns(rows: pa.Table, names: Sequence[str]) -> pa.Table:
    """`line`, `fault` and exactly these columns, with nulls for those that the rows lack."""
    present, nulls = rows.column_names, pa.nulls(len(rows), pa.string())
    return pa.table({n: rows[n] if n in present else nulls for n in ("line", "fault", *names)})


def _checked(source: Source, parts: Iterable[pa.Table], names: Sequence[str]) -> pa.Table:
    no_rows = pa.table({"line": pa.array([], pa.int64())})
    rows = pa.concat_tables(with_columns(part, names) for part in (no_rows, *parts)).sort_by("line")
    for row in rows.filter(pc.is_valid(rows["fault"])).slice(0, 1).to_pylist():
        raise InputError(f"{source.label}, line {row['line']}: {row['fault']}. Correct that line.")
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


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return line.split()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]


def _read_text(
    source: Source, delimiter: str, first_row: int, width: int, columns: Mapping[str, int]
) -> Iterator[pa.Table]:
    return read_delimited(source, Layout(delimiter, width, first_row), columns)


def _sheets(source: Source) -> Iterator[Sequence[Sequence[object]]]:
    with source.blamed(CalamineError), source.seekable() as file:
        if source.suffix != ".xls":
            _limit_workbook(source, zipfile.ZipFile(file), file.size())
            file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
        for name in workbook.sheet_names:
            yield workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )


def _limit_workbook(source: Source, workbook: zipfile.ZipFile, size: int) -> None:
    """A sheet is loaded as a whole, with every empty cell up to the furthest full one."""
    source.limit_expansion(sum(entry.file_size for entry in workbook.infolist()), size)
    for name in workbook.namelist():
        with workbook.open(name) as part:
            corner = LAST_CELL.search(part.read(2**11).decode(errors="ignore"))
        if corner:
            columns = sum((ord(c) - 64) * 26**place for place, c in enumerate(corner[1][::-1]))
            if columns * int(corner[2]) > MAX_SHEET_CELLS:
                raise InputError(
                    f"{source.label}: a sheet reaches to {corner[1]}{corner[2]}, past the limit of"
                    f" {MAX_SHEET_CELLS:,} cells. Clear stray cells, or save it as CSV."
                )


def _read_sheet(
    source: Source, number: int, first_row: int, width: int, columns: Mapping[str, int]
) -> Iterator[pa.Table]:
    """The sheet, and the later ones with the same header, whose lines are counted on."""
    line, header = 1, None
    for rows in islice(_sheets(source), number, None):
        titles = rows[max(first_row - 1, 0) : first_row]
        if header is None or (header and titles == header):
            header = titles
            yield _as_table(rows[first_row:], line + first_row, columns)
            line += len(rows)


def _as_table(rows: Sequence[Sequence[object]], line: int, columns: Mapping[str, int]) -> pa.Table:
    cells = {
        name: pa.array([_cell_text(row[index]) for row in rows], pa.string())
        for name, index in columns.items()
    }
    return pa.table({"line": np.arange(line, line + len(rows)), **cells})


def json_grid(keys: Sequence[str], read: Callable[[], Iterator[pa.Table]]) -> Grid:
    """JSON objects as the rows of a table, whose header is the first one's keys."""
    return Grid([keys], partial(_read_objects, keys, read))


def _read_objects(
    keys: Sequence[str],
    read: Callable[[], Iterator[pa.Table]],
    first_row: int,
    width: int,
    columns: Mapping[str, int],
) -> Iterator[pa.Table]:
    schema = pa.schema(dict.fromkeys(("fault", *columns), pa.string()))
    for records in read():
        rows = []
        for text in records["json"].to_pylist():
            record = decoded(text) if text.strip() else {}
            if isinstance(record, dict):
                rows.append({name: _value_text(record.get(keys[i])) for name, i in columns.items()})
            else:
                rows.append({"fault": "not valid JSON" if text.endswith("\n") else UNFINISHED})
        yield pa.Table.from_pylist(rows, schema).append_column("line", records["line"])


def _value_text(value: object) -> str:
    """Half an emoji becomes a question mark."""
    text = json.dumps(value) if isinstance(value, list | dict | bool) else str(value or "")
    return text.encode(errors="replace").decode()


def _cell_text(cell: object) -> str:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return f"{cell:.15g}" if abs(cell) < EXACT_IN_SHEETS else f"{cell:E}"
    return cell.isoformat() if isinstance(cell, date | time) else str(cell).strip()


def _read_parquet(
    source: Source, first_row: int, width: int, columns: Mapping[str, int]
) -> Iterator[pa.Table]:
    with source.blamed(pa.ArrowException), source.seekable() as file:
        table = pq.ParquetFile(file, page_checksum_verification=True, pre_buffer=False)
        names = {name: table.schema_arrow.names[index] for name, index in columns.items()}
        line = 1
        for batch in table.iter_batches(
            ROWS_PER_BATCH, columns=set(names.values()), use_threads=False
        ):
            batch.validate(full=True)
            cells = {
                name: _as_text(source, batch[theirs], theirs).fill_null("")
                for name, theirs in names.items()
            }
            yield pa.table({"line": np.arange(line, line + len(batch)), **cells})
            line += len(batch)
        if line - 1 != table.metadata.num_rows:
            raise EOFError(f"{line - 1} of {table.metadata.num_rows} rows are there")


def _as_text(source: Source, column: pa.Array, name: str) -> pa.Array:
    kind = column.type
    if pa.types.is_timestamp(kind) and kind.tz:
        utc = column.cast(pa.timestamp(kind.unit)).cast(pa.string())
        return pc.binary_join_element_wise(utc, "Z", "")
    if pa.types.is_floating(kind):
        # Arrow's own text has an exponent from ten digits on, which would pass for rounding.
        exact = 2.0 ** (np.finfo(kind.to_pandas_dtype()).nmant + 1)
        values = column.to_numpy(zero_copy_only=False).astype(float)
        texts = [f"{value:.16g}" if abs(value) < exact else f"{value:E}" for value in values]
        return pa.array(texts, pa.string(), mask=np.isnan(values))
    try:
        if pa.types.is_list(kind) or pa.types.is_large_list(kind):
            return pc.binary_join(column.cast(pa.list_(pa.string())), " ")
        return column.cast(pa.string())
    except pa.ArrowNotImplementedError:
        raise InputError(
            f"{source.label}: the column {name} holds nested values. Store it as plain text."
        ) from None
