"""DuckDB as the stages use it: UTC, a memory limit, and queries that are files in `sql/`."""

from __future__ import annotations

import glob
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Self

import duckdb

from tagspread.warehouse.interrupts import track

if TYPE_CHECKING:
    import pyarrow as pa


@cache
def sql_text(name: str) -> str:
    """The SELECT in `sql/<name>.sql`."""
    return files("tagspread.sql").joinpath(f"{name}.sql").read_text(encoding="utf-8")


def identifier(name: str) -> str:
    """A quoted name."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """Quoted text, for views and comments, in which DuckDB takes no parameters."""
    return "'" + text.replace("'", "''") + "'"


def select_parquet(paths: Iterable[Path]) -> str:
    """A SELECT of just these files, whatever `*`, `[` or `=` their paths hold."""
    listed = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"select * from read_parquet([{listed}], hive_partitioning = false)"


class Database:
    """One connection, for one thread. Queries are named as `stage/name`."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.connection.close()

    def fetch(self, query: str, /, **parameters: object) -> pa.Table:
        """The query's rows."""
        return self.connection.sql(sql_text(query), params=parameters).to_arrow_table()

    def make(self, query: str, /, **parameters: object) -> None:
        """Keep the query's rows as a temporary table, named after its file."""
        name = identifier(Path(query).name)
        self.connection.execute(
            f"create or replace temp table {name} as {sql_text(query)}", parameters
        )

    def save(self, query: str, path: Path, /, **parameters: object) -> None:
        """Write the query's rows to a Parquet file that is soon read again."""
        self.connection.execute(
            f"copy (\n{sql_text(query)}\n) to $saved_path (format parquet, compression lz4)",
            {**parameters, "saved_path": str(path)},
        )

    def count(self, table: str) -> int:
        """The rows of a table or view."""
        [(rows,)] = self.connection.execute(f"select count(*) from {identifier(table)}").fetchall()
        return int(rows)

    def view(self, query: str, name: str | None = None) -> None:
        """Name a query that has no parameters, by default after its file, without running it."""
        self.define(name or Path(query).name, sql_text(query))

    def define(self, name: str, select: str) -> None:
        """Name a SELECT."""
        self.connection.execute(f"create or replace temp view {identifier(name)} as {select}")

    def forget(self, name: str) -> None:
        """Drop the temporary table or view of that name, if there is one."""
        kinds = self.connection.execute(
            "select table_type from information_schema.tables"
            " where table_catalog = 'temp' and table_name = $name",
            {"name": name},
        ).fetchall()
        for (kind,) in kinds:
            self.connection.execute(
                f"drop {'view' if kind == 'VIEW' else 'table'} temp.{identifier(name)}"
            )

    def register(self, name: str, rows: pa.Table) -> None:
        """Let queries read these rows under that name."""
        self.connection.register(name, rows)


@dataclass(frozen=True)
class Engine:
    """The recipe for a `Database`. It can be sent to another thread or machine."""

    memory_mb: int = 2048
    threads: int = 1
    spill: Path | None = None
    tables: Mapping[str, tuple[Path, ...]] = field(default_factory=dict)

    def shared_by(self, tasks: int) -> Engine:
        """The engine for one of so many tasks that run at once."""
        return replace(
            self, memory_mb=self.memory_mb // tasks, threads=max(1, self.threads // tasks)
        )

    def with_tables(self, **tables: tuple[Path, ...]) -> Engine:
        """The same engine with views of further Parquet files."""
        return replace(self, tables={**self.tables, **tables})

    def connect(self) -> Database:
        """A new in-memory database with a view of each table."""
        connection = duckdb.connect(
            config={
                "memory_limit": f"{self.memory_mb}MiB",
                "threads": self.threads,
                # Instances that share a folder would overwrite each other's files.
                "temp_directory": str(self.spill / uuid.uuid4().hex) if self.spill else "",
                "autoinstall_known_extensions": False,
                # The operating system caches local files already, outside the memory limit.
                "enable_external_file_cache": False,
            }
        )
        track(connection)
        connection.execute("set global timezone = 'UTC'; set enable_progress_bar = false")
        database = Database(connection)
        for name, paths in self.tables.items():
            database.define(name, select_parquet(paths))
        return database
