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
    """Real tables with their descriptions, in a file that DuckDB 1.0 and later can open."""
    if "?" in str(path):
        raise InputError("DuckDB cannot write under a folder with ? in its name. Choose another.")
    db.connection.execute("attach $path as copy (storage_version 'v1.0.0')", {"path": str(path)})
    for sheet in sheets:
        table = f"copy.{identifier(sheet.name)}"
        statements = [
            f"create table {table} as {sheet.select}",
            f"comment on table {table} is {literal(sheet.columns[0]['table_description'])}",
            *(
                f"comment on column {table}.{identifier(column['column_name'])}"
                f" is {literal(column['description'])}"
                for column in sheet.columns
            ),
        ]
        db.connection.execute(";".join(statements))
    db.connection.execute("checkpoint copy; detach copy")


def write_folder(db: Database, sheets: Sequence[Sheet], path: Path, file_format: Format) -> None:
    """A file for each table, and `dictionary`, which describes them."""
    db.register("dictionary", pa.Table.from_pylist([c for sheet in sheets for c in sheet.columns]))
    for sheet in (*sheets, Sheet("dictionary", ())):
        write_file(db, sheet, path / f"{sheet.name}.{file_format}", file_format)


def write_file(db: Database, sheet: Sheet, path: Path, file_format: Format) -> None:
    """One table as Parquet or CSV."""
    select, options = sheet.select, "format parquet, compression zstd"
    if file_format is Format.CSV:
        rows = db.connection.sql(select)
        cells = ", ".join(map(_cell, rows.columns, (kind.id for kind in rows.types)))
        select, options = f"select {cells} from ({select})", "format csv, header"
    db.connection.execute(f"copy ({select}) to $path ({options})", {"path": str(path)})


def _cell(name: str, kind: str) -> str:
    """`spreadsheets.as_cell` in SQL, and JSON for a list."""
    column = identifier(name)
    if kind == "list":
        return f"to_json({column}) as {column}"
    if kind == "varchar":
        starts = ", ".join(map(literal, FORMULA_STARTS))
        return f"if(left({column}, 1) in ({starts}), '''' || {column}, {column}) as {column}"
    return column
