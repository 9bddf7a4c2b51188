"""The views through which results are read."""

from collections.abc import Mapping
from pathlib import Path

import duckdb

from tagspread.warehouse.database import Engine, identifier, literal, select_parquet
from tagspread.warehouse.parts import parts_of
from tagspread.warehouse.records import Manifest, StepRecord
from tagspread.warehouse.store import CATALOGUE, Store

MOVED = (
    "This study was moved or copied. Open its warehouse.duckdb directly in DuckDB 2, not with"
    " ATTACH, or run any tagspread command on it to mend it."
)


def readable_tables(store: Store, manifest: Manifest) -> dict[tuple[str, str], StepRecord]:
    """The maker of each table whose files are whole, by the table's schema and name."""
    tables: dict[tuple[str, str], StepRecord] = {}
    for name, step in manifest["steps"].items():
        schema = "stale" if name in manifest["stale"] else "main"
        damaged = {Path(file).parts[0] for file in store.damaged_files(step)}
        tables |= {(schema, table): step for table in step["tables"] if table not in damaged}
    return tables


def create_views(
    connection: duckdb.DuckDBPyConnection,
    store: Store,
    manifest: Manifest,
    outdated: Mapping[str, str] | None,
    only: str | None = None,
) -> None:
    """Give a connection a view of every table, or of `only` one.

    `outdated` renews the status table, if it is given.
    """
    selects = {
        (schema, table): select_parquet(parts_of(store.folder / step["folder"], table))
        for (schema, table), step in readable_tables(store, manifest).items()
        if only in (None, table)
    }
    status = "main", manifest["status_table"] or ""
    if outdated is not None and status in selects:
        selects[status] = _with_status(selects[status], manifest, outdated)
    _create(connection, manifest, selects)


def write_catalogue(path: Path, store: Store, manifest: Manifest) -> None:
    """Write the views to a file that DuckDB 1.0 and later can open, also in a copy of the study."""
    root, guard = _root_as_opened(store, manifest)
    selects = {}
    for (schema, table), step in readable_tables(store, manifest).items():
        parts = literal(f"/{store.folder.name}/{step['folder']}/{table}/*.parquet")
        selects[schema, table] = (
            f"select * from read_parquet({root} || {parts}, hive_partitioning = false) {guard}"
        )
    with Engine().connect() as db:
        db.connection.execute(
            f"attach {literal(str(path))} as catalogue (storage_version 'v1.0.0'); use catalogue"
        )
        _create(db.connection, manifest, selects)
        db.connection.execute("use memory; detach catalogue")


def _create(
    connection: duckdb.DuckDBPyConnection,
    manifest: Manifest,
    selects: Mapping[tuple[str, str], str],
) -> None:
    records = {n: t for step in manifest["steps"].values() for n, t in step["tables"].items()}
    statements = ["create schema stale"]
    for (schema, table), select in selects.items():
        view = f"{schema}.{identifier(table)}"
        statements += [
            f"create view {view} as {select}",
            f"comment on view {view} is {literal(records[table]['description'])}",
            *(
                f"comment on column {view}.{identifier(column)} is {literal(description)}"
                for column, description in records[table]["columns"].items()
            ),
        ]
    connection.execute(";".join(["begin", *statements, "commit"]))


def _with_status(select: str, manifest: Manifest, outdated: Mapping[str, str]) -> str:
    cases = "".join(
        f" when {literal(step['fingerprint'])} then {literal(outdated[name])}"
        for name, step in manifest["steps"].items()
        if name in outdated
    )
    reason = f"case fingerprint{cases} end" if cases else "null::varchar"
    renewed = f"({reason}) is null as is_current, {reason} as outdated_because"
    return f"select * replace ({renewed}) from ({select})"


def _root_as_opened(store: Store, manifest: Manifest) -> tuple[str, str]:
    """SQL for the study's folder, wherever it has been copied to, and a guard for when that fails.

    A view cannot ask for its database's path, but DuckDB's default folder for spilled memory is
    that path with `.tmp` added. An attached catalogue has no such folder and falls back on the
    path at which it was written. The guard then keeps a copy from reading the original's files.
    Only DuckDB 2 follows the link to the generation and reports a database's real path.
    """
    inner = f"/{store.folder.name}/{store.generations.name}/{manifest['generation']}"
    is_old = "version() like 'v1.%'"
    pattern = (
        f"'^(.*?)(?:{inner})' || (case when {is_old} then '' else '?' end) || '/{CATALOGUE}.tmp$'"
    )
    opened = f"regexp_extract(current_setting('temp_directory'), {pattern}, 1)"
    # Another study's own generation is no sign of where this one lies.
    opened = f"nullif(regexp_replace({opened}, '^.*/{store.generations.name}/[^/]*$', ''), '')"
    root = f"coalesce({opened}, {literal(str(store.root))})"
    guard = (
        f"where (select case when {is_old} or bool_or(starts_with(path, {root} || '/'))"
        f" then true else error({literal(MOVED)}) end from duckdb_databases())"
    )
    return rf"regexp_replace({root}, '[*?[]', '[\0]', 'g')", guard
