"""A table is stored as one or more Parquet parts, each typed and ordered as the table declares."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tagspread.warehouse.database import Database, identifier, sql_text
from tagspread.warehouse.declaration import Table

if TYPE_CHECKING:
    import pyarrow as pa


def parts_of(folder: Path, table: str) -> tuple[Path, ...]:
    """The files of a table in a step's folder."""
    return tuple(sorted((folder / table).glob("*.parquet")))


@dataclass(frozen=True)
class Part:
    """One file of a table. Tasks that run side by side each write their own."""

    table: Table
    folder: Path
    number: int = 0

    @property
    def path(self) -> Path:
        return self.folder / self.table.name / f"part-{self.number:05}.parquet"

    def write(self, db: Database, rows: pa.Table) -> None:
        """Store these rows."""
        db.register("rows_to_write", rows)
        self.write_select(db, "select * from rows_to_write", {})
        db.connection.unregister("rows_to_write")

    def write_query(self, db: Database, query: str, /, **parameters: object) -> None:
        """Store the rows of a file in `sql/`."""
        self.write_select(db, sql_text(query), parameters)

    def write_select(self, db: Database, select: str, parameters: Mapping[str, object]) -> None:
        """Store the rows of a SELECT. Equal rows give equal bytes, and so an equal version."""
        columns = ", ".join(
            f"cast({identifier(column.name)} as {column.type}) as {identifier(column.name)}"
            for column in self.table.columns
        )
        order = ", ".join(map(identifier, self.table.key)) or "all"
        self.path.parent.mkdir(exist_ok=True)
        db.connection.execute(
            f"copy (select {columns} from (\n{select}\n) order by {order}) to $part_path"
            " (format parquet, compression zstd, compression_level 1)",
            {**parameters, "part_path": str(self.path)},
        )
