"""Where ingest computes, and where it writes."""

from dataclasses import dataclass
from pathlib import Path

from tagspread.warehouse.database import Database, Engine, identifier, select_parquet
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.parts import Part, parts_of
from tagspread.warehouse.workers import Mapper


@dataclass(frozen=True)
class Workspace:
    """Tables go to `folder`. `scratch` is for this run only, and `cache` lasts between runs."""

    db: Database
    engine: Engine
    folder: Path
    scratch: Path
    cache: Path
    map: Mapper

    def write(self, table: Table, query: str, /, **parameters: object) -> None:
        """Store a query's rows as the table."""
        Part(table, self.folder).write_query(self.db, query, **parameters)
        self.open(table)

    def write_empty(self, table: Table) -> None:
        """Store the table with no rows."""
        nulls = ", ".join(f"null as {identifier(column.name)}" for column in table.columns)
        Part(table, self.folder).write_select(self.db, f"select {nulls} where false", {})

    def open(self, table: Table) -> None:
        """Let later queries read a table that has been written."""
        self.db.define(table.name, select_parquet(parts_of(self.folder, table.name)))
