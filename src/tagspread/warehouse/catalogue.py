"""The views through which results are read."""

from pathlib import Path

import duckdb

from tagspread.warehouse.database import Engine, identifier, literal, select_parquet
from tagspread.warehouse.parts import parts_of
from tagspread.warehouse.records import Manifest
from tagspread.warehouse.store import Store

MOVED = "This study was moved or copied. Run any tagspread command on it, then open it again."


def create_views(
    connection: duckdb.DuckDBPyConnection, store: Store, manifest: Manifest, guard: str = ""
) -> None:
    """A described view of every table: current ones in schema `main`, the others in `stale`."""
    statements = ["create schema stale"]
    for name, step in store.whole_steps(manifest).items():
        schema = "stale" if name in manifest["stale"] else "main"
        for table, record in step["tables"].items():
            view = f"{schema}.{identifier(table)}"
            rows = select_parquet(parts_of(store.folder / step["folder"], table))
            statements += [
                f"create view {view} as {rows}{guard}",
                f"comment on view {view} is {literal(record['description'])}",
                *(
                    f"comment on column {view}.{identifier(column)} is {literal(description)}"
                    for column, description in record["columns"].items()
                ),
            ]
    connection.execute(";".join(["begin", *statements, "commit"]))


def write_catalogue(path: Path, store: Store, manifest: Manifest) -> None:
    """Write the views to a file that DuckDB 1.0 and later can open."""
    with Engine().connect() as db:
        db.connection.execute(
            "attach $path as catalogue (storage_version 'v1.0.0')",
            {"path": str(path)},
        )
        db.connection.execute("use catalogue")
        create_views(db.connection, store, manifest, _guard_against_copies(store))
        db.connection.execute("use memory; detach catalogue")


def _guard_against_copies(store: Store) -> str:
    """Views hold absolute paths, so a copy's views must refuse to read the original's files.

    DuckDB reports a database's real path from version 2, so older clients go unchecked.
    """
    home = literal(f"{store.root}/")
    return (
        f" where (select case when version() like 'v1.%' or bool_or(starts_with(path, {home}))"
        f" then true else error({literal(MOVED)}) end from duckdb_databases())"
    )
