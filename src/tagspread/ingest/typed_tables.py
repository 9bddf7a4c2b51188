"""Tables whose cells have types (workbooks, Parquet, SQLite, a user's SELECT), read as text."""

import glob
import json
import re
import sqlite3
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import date, time
from functools import partial
from itertools import islice

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook

from tagspread.errors import InputError
from tagspread.ingest.grids import HEAD_ROWS, Grid
from tagspread.ingest.sources import Source
from tagspread.warehouse.database import Engine, identifier

PARQUET_SUFFIXES = (".parquet", ".pq")
SHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
ROWS_PER_BATCH = 2**15
# A sheet is held in memory whole. This allows the million rows of a full sheet 19 columns.
MAX_SHEET_CELLS = 20_000_000
LAST_CELL = re.compile(r'<dimension ref="\w+:([A-Z]+)(\d+)"')
# A spreadsheet keeps 15 digits of a number.
EXACT_IN_SHEETS = 10**15


def typed_grids(source: Source) -> Iterator[Grid] | None:
    """The source's tables, or None if it is of none of these kinds."""
    if source.suffix in SHEET_SUFFIXES:
        return _sheet_grids(source)
    if source.suffix in PARQUET_SUFFIXES or source.head.startswith(b"PAR1"):
        return iter([_parquet_grid(source)])
    return _sqlite_grids(source) if source.head.startswith(b"SQLite format 3\0") else None


def selected_grid(source: Source, select: str) -> Grid:
    """The rows of a user's SELECT, which can read the source as `$file`, and nothing else."""
    with _selected(source, select, HEAD_ROWS) as batches:
        first = next(iter(batches), None)
        head = _head(pa.Table.from_batches([first] if first else [], batches.schema))

    def read(first_row: int, width: int, columns: Mapping[str, int]) -> Iterator[pa.Table]:
        with _selected(source, select, ROWS_PER_BATCH) as batches:
            yield from _numbered(batches, {name: head[0][i] for name, i in columns.items()})

    return Grid(head, read, is_headed=True)


@contextmanager
def _selected(source: Source, select: str, size: int) -> Iterator[pa.RecordBatchReader]:
    try:
        with Engine().connect() as db:
            statements = db.connection.extract_statements(select)
            if [s.type for s in statements] != [duckdb.StatementType.SELECT] or (
                statements[0].named_parameters != {"file"}
            ):
                raise duckdb.Error("it must be one SELECT that reads $file")
            path = glob.escape(str(source.path))
            allowed = {"paths": [path, str(source.path)]}
            db.connection.execute("set allowed_paths = $paths", allowed)
            db.connection.execute("set enable_external_access = false")
            yield db.connection.sql(select, params={"file": path}).to_arrow_reader(size)
    except (duckdb.Error, OSError, pa.ArrowException) as error:
        raise InputError(
            f"{source.label}: its entry under [inputs.select] fails"
            f" ({str(error).splitlines()[0]}). Correct it in study.toml."
        ) from None


def _sqlite_grids(source: Source) -> Iterator[Grid]:
    with _sqlite(source) as database:
        tables = database.execute("select name from sqlite_schema where type = 'table'").fetchall()
    for (table,) in tables:
        select = f"select * from {identifier(table)}"
        with _sqlite(source) as database:
            rows = database.execute(select)
            head = [[column[0] for column in rows.description]]
            head += [list(map(_sqlite_text, row)) for row in rows.fetchmany(HEAD_ROWS)]
        yield Grid(head, partial(_read_sqlite, source, select), is_headed=True)


@contextmanager
def _sqlite(source: Source) -> Iterator[sqlite3.Connection]:
    if not source.is_plain_file:
        raise InputError(f"{source.label} is a packed SQLite database. Unpack it.")
    # DuckDB's threads take turns at reading the rows.
    address = f"{source.path.absolute().as_uri()}?mode=ro"
    with (
        source.blamed(sqlite3.Error),
        closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database,
    ):
        yield database


def _read_sqlite(
    source: Source, select: str, first_row: int, width: int, columns: Mapping[str, int]
) -> Iterator[pa.Table]:
    with _sqlite(source) as database:
        cursor, line = database.execute(select), 1
        while rows := cursor.fetchmany(ROWS_PER_BATCH):
            yield _as_table(rows, line, columns, _sqlite_text)
            line += len(rows)


def _sqlite_text(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return "" if cell is None else str(cell) if isinstance(cell, int) else _cell_text(cell)


def _sheet_grids(source: Source) -> Iterator[Grid]:
    for number, rows in enumerate(_sheets(source)):
        head = [list(map(_cell_text, row)) for row in rows[:HEAD_ROWS]]
        yield Grid(head, partial(_read_sheet, source, number))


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
            yield _as_table(rows[first_row:], line + first_row, columns, _cell_text)
            line += len(rows)


def _as_table(
    rows: Sequence[Sequence[object]],
    line: int,
    columns: Mapping[str, int],
    text_of: Callable[[object], str],
) -> pa.Table:
    cells = {
        name: pa.array([text_of(row[index]) for row in rows], pa.string())
        for name, index in columns.items()
    }
    return pa.table({"line": np.arange(line, line + len(rows)), **cells})


def _cell_text(cell: object) -> str:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return f"{cell:.15g}" if abs(cell) < EXACT_IN_SHEETS else f"{cell:E}"
    return cell.isoformat() if isinstance(cell, date | time) else str(cell).strip()


def _parquet_grid(source: Source) -> Grid:
    with source.blamed(pa.ArrowException), source.seekable() as file:
        table = pq.ParquetFile(file, pre_buffer=False)
        first = islice(table.iter_batches(HEAD_ROWS, use_threads=False), 1)
        head = _head(pa.Table.from_batches(first, table.schema_arrow))
    return Grid(head, partial(_read_parquet, source, head[0]), is_headed=True)


def _read_parquet(
    source: Source, header: Sequence[str], first_row: int, width: int, columns: Mapping[str, int]
) -> Iterator[pa.Table]:
    with source.blamed(pa.ArrowException), source.seekable() as file:
        table = pq.ParquetFile(file, page_checksum_verification=True, pre_buffer=False)
        names, count = {name: header[index] for name, index in columns.items()}, 0
        batches = table.iter_batches(ROWS_PER_BATCH, columns=set(names.values()), use_threads=False)
        for rows in _numbered(batches, names):
            count += len(rows)
            yield rows
        if count != table.metadata.num_rows:
            raise EOFError(f"{count} of {table.metadata.num_rows} rows are there")


def _head(rows: pa.Table) -> list[Sequence[str]]:
    """The names of the columns, and the rows as text."""
    rows = _flat(rows)
    columns = (_as_text(column.combine_chunks()).to_pylist() for column in rows.columns)
    return [rows.column_names, *zip(*columns, strict=True)]


def _numbered(batches: Iterable[pa.RecordBatch], names: Mapping[str, str]) -> Iterator[pa.Table]:
    line = 1
    for batch in batches:
        rows = _flat(pa.table(batch))
        cells = {name: _as_text(rows[theirs].chunk(0)) for name, theirs in names.items()}
        yield pa.table({"line": np.arange(line, line + len(rows)), **cells})
        line += len(rows)


def _flat(rows: pa.Table) -> pa.Table:
    """The rows, with the fields of each struct as columns that have dotted names."""
    rows.validate(full=True)
    while any(map(pa.types.is_struct, rows.schema.types)):
        rows = rows.flatten()
    return rows


def _as_text(column: pa.Array) -> pa.Array:
    kind = column.type
    if pa.types.is_timestamp(kind) and kind.tz:
        utc = column.cast(pa.timestamp(kind.unit)).cast(pa.string())
        text = pc.binary_join_element_wise(utc, "Z", "")
    elif pa.types.is_floating(kind):
        # Arrow's own text has an exponent from ten digits on, which would pass for rounding.
        exact = 2.0 ** (np.finfo(kind.to_pandas_dtype()).nmant + 1)
        values = column.to_numpy(zero_copy_only=False).astype(float)
        texts = [f"{value:.16g}" if abs(value) < exact else f"{value:E}" for value in values]
        text = pa.array(texts, pa.string(), mask=np.isnan(values))
    elif pa.types.is_list(kind) and pa.types.is_string(kind.value_type):
        text = _quoted_lists(column)
    else:
        try:
            text = column.cast(pa.string())
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
            cells = [cell and json.dumps(cell, default=str) for cell in column.to_pylist()]
            text = pa.array([cell or None for cell in cells], pa.string())
    return text.fill_null("")


def _quoted_lists(column: pa.ListArray) -> pa.Array:
    """Lists of text as a CSV file would hold them, so that an entry with spaces stays one."""
    joined = pc.binary_join(column, '", "')
    return pc.if_else(
        pc.equal(joined, ""), "[]", pc.binary_join_element_wise('["', joined, '"]', "")
    )
