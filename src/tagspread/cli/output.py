"""Printing rows. Only results go to standard output."""

from __future__ import annotations

import csv
import json
import math
import re
import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from enum import StrEnum
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from tagspread.spreadsheets import as_cell
from tagspread.warehouse.database import Engine

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

BATCH_ROWS = 10_000
# Escape codes would drive the terminal, and direction overrides would reorder the whole line.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
TABLE_ROWS = 1_000


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]


def show(rows: pa.Table, output_format: Format = Format.TABLE) -> None:
    """Print an Arrow table."""
    with Engine().connect() as db:
        db.register("shown", rows)
        show_query(db.connection, "select * from shown", output_format)


def show_query(connection: duckdb.DuckDBPyConnection, query: str, output_format: Format) -> None:
    """Print a query's rows as they arrive."""
    printer = {Format.TABLE: _print_table, Format.CSV: _print_csv, Format.JSON: _print_json}
    result = connection.execute(query)
    printer[output_format]([column[0] for column in result.description], _fetch(result))


def printable(text: str) -> str:
    """Users' text, made safe for a terminal."""
    return UNPRINTABLE.sub(" ", text)


def _fetch(rows: duckdb.DuckDBPyConnection) -> Iterator[tuple[object, ...]]:
    while batch := rows.fetchmany(BATCH_ROWS):
        yield from batch


def _print_json(names: Sequence[str], rows: Iterator[tuple[object, ...]]) -> None:
    opening = "["
    for row in rows:
        record = _plain(dict(zip(names, row, strict=True)))
        sys.stdout.write(f"{opening}\n{json.dumps(record, ensure_ascii=False, default=str)}")
        opening = ","
    print("[]" if opening == "[" else "\n]")


def _plain(value: object) -> object:
    match value:
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
    return value


def _print_csv(names: Sequence[str], rows: Iterator[tuple[object, ...]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(names)
    writer.writerows([as_cell(v) if isinstance(v, str) else v for v in row] for row in rows)


def _print_table(names: Sequence[str], rows: Iterator[tuple[object, ...]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = list(islice(rows, TABLE_ROWS))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(names):
        numeric = any(isinstance(row[index], int | float | Decimal) for row in shown)
        table.add_column(
            Text(printable(name)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in shown:
        table.add_row(*(Text(_shorten(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)
    if next(rows, None) is not None:
        typer.echo(f"These are the first {TABLE_ROWS:,} rows. --format csv gives all.", err=True)


def _shorten(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    return "" if value is None else printable(str(value))
