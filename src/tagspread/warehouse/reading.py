"""Reading a study's published results. Readers never wait for the writer, nor it for them."""

from __future__ import annotations

import os
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

from tagspread.errors import InputError, StudyBusyError
from tagspread.warehouse.catalogue import create_views, readable_tables
from tagspread.warehouse.database import Engine, identifier
from tagspread.warehouse.locks import hold_generation, sole_writer
from tagspread.warehouse.publishing import is_shown, publish
from tagspread.warehouse.records import Manifest
from tagspread.warehouse.store import Store

if TYPE_CHECKING:
    import pyarrow as pa


class Study:
    """A study's results. Each call sees the latest complete run."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Open a study, and mend `warehouse.duckdb` unless the study is busy or read-only."""
        study = cls(store := Store.at(path))
        if not is_shown(store, study._manifest()):
            with suppress(StudyBusyError, OSError), sole_writer(store):
                publish(store, study._manifest())
        return study

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    @property
    def path(self) -> Path:
        """The study's folder."""
        return self._store.root

    @property
    def tables(self) -> list[str]:
        """The names of the tables that can be read, but for those in the schema `stale`."""
        readable = readable_tables(self._store, self._manifest())
        return sorted(table for schema, table in readable if schema == "main")

    def damaged_tables(self) -> list[str]:
        """The names of the tables whose stored files are missing or cut short."""
        manifest = self._manifest()
        stored = {table for step in manifest["steps"].values() for table in step["tables"]}
        return sorted(stored - {table for _, table in readable_tables(self._store, manifest)})

    def outdated(self) -> dict[str, str]:
        """The tables that today's files, settings and code would not give, each with the reason."""
        manifest = self._manifest()
        reasons = _outdated_now(self._store, manifest)
        steps = manifest["steps"].items()
        return {t: reasons[name] for name, step in steps if name in reasons for t in step["tables"]}

    def connect(self) -> duckdb.DuckDBPyConnection:
        """A DuckDB connection that shows one run's results for as long as it lives.

        It is in memory, so tables that you create in it are yours alone.
        """
        return self.connect_for(None)

    def connect_for(self, query: str | None, only: str | None = None) -> duckdb.DuckDBPyConnection:
        """A connection for one query, which is quicker to make if that reads `only` one table.

        The input files are looked at only if the query asks which tables are current.
        """
        manifest = self._manifest()
        status = manifest["status_table"]
        asks = status and (query is None or status in query.lower())
        hold = hold_generation(self._store.generations / manifest["generation"])
        outdated = _outdated_now(self._store, manifest) if asks else None
        engine = Engine(threads=os.cpu_count() or 1, spill=Path(tempfile.gettempdir()))
        connection = engine.connect().connection
        weakref.finalize(connection, hold.close)
        create_views(connection, self._store, manifest, outdated, only)
        return connection

    def sql(self, query: str, /, **parameters: Any) -> pa.Table:
        """The rows of a query, in which `$name` stands for a keyword argument."""
        with self.connect_for(query) as connection:
            return connection.sql(query, params=parameters).to_arrow_table()

    def table(self, name: str) -> pa.Table:
        """A whole table."""
        self.require(name)
        query = f"select * from {identifier(name)}"
        with self.connect_for(query, only=name) as connection:
            return connection.sql(query).to_arrow_table()

    def require(self, *tables: str) -> None:
        """Refuse to go on unless these tables can be read."""
        if missing := sorted(set(tables) - set(self.tables)):
            raise InputError(
                f"{self.path} has no current table {missing[0]}."
                f" `tagspread run {self.path}` brings the study up to date."
            )

    def _manifest(self) -> Manifest:
        manifest = self._store.manifest()
        if manifest is None:
            self._store.require_study()
            raise InputError(f"{self.path} has no results yet. Run `tagspread run {self.path}`.")
        return manifest


def open_study(path: str | os.PathLike[str]) -> Study:
    """Open the study in this folder, for reading."""
    return Study.open(path)


def _outdated_now(store: Store, manifest: Manifest) -> dict[str, str]:
    # Reading the settings takes pydantic, which most queries should not have to wait for.
    from tagspread.warehouse.currency import outdated_now

    return outdated_now(store, manifest)
