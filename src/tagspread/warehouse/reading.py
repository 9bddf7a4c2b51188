"""Reading a study's published results. Readers never wait for the writer, nor it for them."""

from __future__ import annotations

import os
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from tagspread.errors import InputError, StudyBusyError
from tagspread.warehouse.catalogue import create_views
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

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    @property
    def path(self) -> Path:
        """The study's folder."""
        return self._store.root

    @property
    def tables(self) -> list[str]:
        """Names of the tables that are current."""
        manifest = self._manifest()
        current = (
            step for name, step in manifest["steps"].items() if name not in manifest["stale"]
        )
        return sorted(table for step in current for table in step["tables"])

    def connect(self) -> duckdb.DuckDBPyConnection:
        """A DuckDB connection that shows one run's results for as long as it lives.

        It is in memory, so tables that you create in it are yours alone.
        """
        manifest = self._manifest()
        hold = hold_generation(self._store.generations / manifest["generation"])
        engine = Engine(threads=os.cpu_count() or 1, spill=Path(tempfile.gettempdir()))
        connection = engine.connect().connection
        weakref.finalize(connection, hold.close)
        create_views(connection, self._store, manifest)
        return connection

    def sql(self, query: str, /, **parameters: Any) -> pa.Table:
        """The rows of a query, in which `$name` stands for a keyword argument."""
        with self.connect() as connection:
            return connection.sql(query, params=parameters).to_arrow_table()

    def table(self, name: str) -> pa.Table:
        """A whole table."""
        self.require(name)
        return self.sql(f"select * from {identifier(name)}")

    def require(self, *tables: str) -> None:
        """Refuse to go on unless these tables are current."""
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

    def _repoint(self) -> None:
        """Mend `warehouse.duckdb` for other clients. A busy or read-only study is read as it is."""
        if not is_shown(self._store, self._manifest()):
            with suppress(StudyBusyError, OSError), sole_writer(self._store):
                manifest = self._manifest()
                publish(self._store, manifest["steps"], manifest["stale"])


def open_study(path: str | os.PathLike[str]) -> Study:
    """Open the study in this folder, for reading."""
    study = Study(Store.at(path))
    study._repoint()
    return study
