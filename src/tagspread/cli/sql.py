"""`tagspread sql`."""

from pathlib import Path
from typing import Annotated

import duckdb
import typer

from tagspread.cli.output import Format, FormatOption, show_query
from tagspread.errors import InputError
from tagspread.warehouse.reading import open_study


def sql(
    study: Annotated[Path, typer.Argument(help="The study's folder.")],
    query: Annotated[str, typer.Argument(help="A SELECT, in DuckDB's dialect.")],
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Query a study's results. `show tables` lists them."""
    opened = open_study(study)
    if damaged := opened.damaged_tables():
        typer.echo(
            f"Stored files of {', '.join(damaged)} are missing or damaged, so they cannot be read."
            f" `tagspread run {study}` makes them again.",
            err=True,
        )
    with opened.connect_for(query) as connection:
        try:
            if not _only_reads(connection.extract_statements(query)):
                raise InputError("tagspread sql is read-only, and takes a single SELECT.")
            show_query(connection, query, output_format)
        except duckdb.Error as error:
            raise InputError(" ".join(str(error).partition("\n\nLINE")[0].splitlines())) from None


def _only_reads(statements: list[duckdb.Statement]) -> bool:
    if len(statements) != 1:
        return False
    [statement] = statements
    # DuckDB turns a query with a PIVOT into several statements, and does not say which.
    if statement.type == duckdb.StatementType.MULTI:
        return statement.query.lstrip().lower().startswith(("pivot", "select", "from", "with"))
    return statement.type == duckdb.StatementType.SELECT
