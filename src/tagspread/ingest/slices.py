"""Large tables are written in slices, since one sort of all their rows would take gigabytes."""

import math
import shutil
from dataclasses import dataclass

from tagspread.ingest.workspace import Workspace
from tagspread.warehouse.database import Engine, identifier, sql_text
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.parts import Part

# Few enough rows to be sorted in a fraction of the default memory limit.
ROWS_PER_SLICE = 2_000_000
# What the main connection may hold while the slices are sorted.
IDLE_MEMORY = "100MiB"


@dataclass(frozen=True)
class Slice:
    """One task's share of a table: `engine` has its rows as `slice`, and `part` is its file."""

    engine: Engine
    part: Part


def write_sliced(
    work: Workspace, table: Table, query: str, size: int, **parameters: object
) -> None:
    """Store a query of about `size` rows as the table, in parts by the hash of its first key."""
    count = math.ceil(size / ROWS_PER_SLICE)
    if count <= 1:
        work.write(table, query, **parameters)
        return
    folder, connection = work.scratch / table.name, work.db.connection
    # Each slice has its own buffers, so they must be small.
    connection.execute("set partitioned_write_flush_threshold = 65536")
    connection.execute(
        f"copy (select *, hash({identifier(table.key[0])}) % $count::ubigint as slice"
        f" from (\n{sql_text(query)}\n)) to $folder (format parquet, partition_by slice,"
        " compression lz4_raw, row_group_size 8192, dictionary_size_limit 256)",
        {**parameters, "count": count, "folder": str(folder)},
    )
    files = [tuple((folder / f"slice={number}").glob("*.parquet")) for number in range(count)]
    slices = [
        Slice(
            work.engine.shared_by(work.engine.threads).with_tables(slice=paths),
            Part(table, work.folder, number),
        )
        for number, paths in enumerate(files)
        if paths
    ]
    if not slices:
        work.write(table, query, **parameters)
        return
    [(memory,)] = connection.execute("select current_setting('memory_limit')").fetchall()
    connection.execute("set memory_limit = $idle", {"idle": IDLE_MEMORY})
    work.map(sort_slice, slices, f"Sorting {table.name}")
    connection.execute("set memory_limit = $memory", {"memory": memory})
    shutil.rmtree(folder)
    work.open(table)


def sort_slice(rows: Slice) -> None:
    """Sort one slice of a table into its file."""
    with rows.engine.connect() as db:
        rows.part.write_select(db, "select * from slice", {})
