"""Tables as one DuckDB file, or as Parquet or CSV files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from tagspread.errors import InputError
from tagspread.export.destination import Format
from tagspread.spreadsheets import FORMULA_STARTS
from tagspread.warehouse.database import Database, identifier, literal
from tagspread.warehouse.records import Row

# Fewer than the 122,880 rows that DuckDB stores as one block.
ROWS_BETWEEN_FILLERS = 100_000


@dataclass(frozen=True)
class Sheet:
    """A table to write. `columns` are its rows of `sql/export/dictionary.sql`."""

    name: str
    columns: Sequence[Row]
    sort_by: Sequence[str] = ()

    @property
    def select(self) -> str:
        order = ", ".join(map(identifier, self.sort_by))
        return f"select * from {identifier(self.name)}" + (f" order by {order}" if order else "")


def write_database(db: Database, sheets: Sequence[Sheet], path: Path) -> None:
    """Write the tables with their descriptions, in a file that DuckDB 1.0 and later can open."""
    if "?" in str(path):
        raise InputError("DuckDB cannot write under a folder with ? in its name. Choose another.")
    db.connection.execute("attach $path as copy (storage_version 'v1.0.0')", {"path": str(path)})
    for sheet in sheets:
        table = f"copy.{identifier(sheet.name)}"
        _copy_rows(db, sheet, table)
        statements = [
            f"comment on table {table} is {literal(sheet.columns[0]['table_description'])}",
            *(
                f"comment on column {table}.{identifier(column['column_name'])}"
                f" is {literal(column['description'])}"
                for column in sheet.columns
            ),
        ]
        db.connection.execute(";".join(statements))
    db.connection.execute("checkpoint copy; detach copy")


def _copy_rows(db: Database, sheet: Sheet, table: str) -> None:
    """Create the table.

    DuckDB 1.0 cannot read a block of rows in which all of a column's lists are empty or null. So
    each block of a table with lists gets a filler row, which stays in the file once it is deleted.
    """
    lists = [identifier(c["column_name"]) for c in sheet.columns if c["data_type"].endswith("[]")]
    if not lists:
        db.connection.execute(f"create table {table} as {sheet.select}")
        return
    db.connection.execute(f"create table {table} as {sheet.select} limit 0")
    rows = db.count(sheet.name)
    fillers: list[int] = []
    for first in range(0, rows, ROWS_BETWEEN_FILLERS):
        db.connection.execute(
            f"insert into {table} {sheet.select} limit {ROWS_BETWEEN_FILLERS} offset {first};"
            f"insert into {table} ({', '.join(lists)}) values ({'[null], ' * len(lists)})"
        )
        fillers.append(min(first + ROWS_BETWEEN_FILLERS, rows) + len(fillers))
    db.connection.execute(f"delete from {table} where list_contains($ids, rowid)", {"ids": fillers})


def write_folder(db: Database, sheets: Sequence[Sheet], path: Path, file_format: Format) -> None:
    """Write a file for each table, and `dictionary`, which describes them."""
    db.register("dictionary", pa.Table.from_pylist([c for sheet in sheets for c in sheet.columns]))
    for sheet in (*sheets, Sheet("dictionary", ())):
        write_file(db, sheet, path / f"{sheet.name}.{file_format}", file_format)


def write_file(db: Database, sheet: Sheet, path: Path, file_format: Format) -> None:
    """Write one table as Parquet or CSV."""
    select, options = sheet.select, "format parquet, compression zstd"
    if file_format is Format.CSV:
        rows = db.connection.sql(select)
        cells = ", ".join(map(_cell, rows.columns, (kind.id for kind in rows.types)))
        select, options = f"select {cells} from ({select})", "format csv, header"
    db.connection.execute(f"copy ({select}) to $path ({options})", {"path": str(path)})


def _cell(name: str, kind: str) -> str:
    """SQL for a CSV cell: a list becomes JSON, and text that looks like a formula is defused."""
    column = identifier(name)
    if kind == "list":
        return f"to_json({column}) as {column}"
    if kind == "varchar":
        starts = ", ".join(map(literal, FORMULA_STARTS))
        return f"if(left({column}, 1) in ({starts}), '''' || {column}, {column}) as {column}"
    return column
