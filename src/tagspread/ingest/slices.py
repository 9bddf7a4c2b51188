"""Large tables are written in slices, since one sort of all their rows would take gigabytes."""

import math
import shutil
from dataclasses import dataclass

from tagspread.warehouse.context import Build
from tagspread.warehouse.database import Engine, identifier, sql_text
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.parts import Part

ROWS_PER_SLICE = 2_000_000
IDLE_MEMORY = "100MiB"


@dataclass(frozen=True)
class Slice:
    """The rows that `engine` has as `slice`, and the file that they are to be sorted into."""

    engine: Engine
    part: Part


def write_sliced(build: Build, table: Table, query: str, size: int, **parameters: object) -> None:
    """Store a query of about `size` rows as the table, in parts by the hash of its first key."""
    count = math.ceil(size / ROWS_PER_SLICE)
    if count <= 1:
        build.write_query(table, query, **parameters)
        return
    folder, connection = build.scratch / table.name, build.db.connection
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
        Slice(build.task_engine.with_tables(slice=paths), build.part(table, number))
        for number, paths in enumerate(files)
        if paths
    ]
    if not slices:
        build.write_query(table, query, **parameters)
        return
    [(memory,)] = connection.execute("select current_setting('memory_limit')").fetchall()
    connection.execute("set memory_limit = $idle", {"idle": IDLE_MEMORY})
    build.map(sort_slice, slices, f"Sorting {table.name}")
    connection.execute("set memory_limit = $memory", {"memory": memory})
    shutil.rmtree(folder)
    build.expose(table)


def sort_slice(rows: Slice) -> None:
    """Write one part."""
    with rows.engine.connect() as db:
        rows.part.write_select(db, "select * from slice", {})
