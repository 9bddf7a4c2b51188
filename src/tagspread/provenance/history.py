"""Adding a run to the study's history, which is kept twice since it cannot be computed again."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa

from tagspread.provenance.tables import TABLE_STATUS
from tagspread.warehouse.database import Database, identifier, select_parquet, sql_text
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.parts import Part, parts_of
from tagspread.warehouse.records import StepRecord
from tagspread.warehouse.rows import as_arrow
from tagspread.warehouse.store import is_whole

SPARE = "spare"


def surviving_parts(table: Table, folders: Sequence[Path]) -> list[Path]:
    """The table's whole files in these folders of earlier publications, spare copies included."""
    places = (place for folder in folders for place in (folder, folder / SPARE))
    return [part for place in places for part in parts_of(place, table.name) if is_whole(part)]


def append(
    db: Database,
    part: Part,
    earlier: Sequence[Path],
    query: str | None,
    parameters: Mapping[str, object],
) -> None:
    """Write the distinct rows of the earlier files and of the query, and a spare copy of them."""
    nulls = ", ".join(f"null as {identifier(column.name)}" for column in part.table.columns)
    selects = [f"select {nulls} where false", *(select_parquet([path]) for path in earlier)]
    selects += [sql_text(query)] if query else []
    union = " union all by name ".join(f"(\n{select}\n)" for select in selects)
    part.write_select(db, f"select distinct * from ({union})", parameters if query else {})
    shutil.copytree(part.path.parent, part.folder / SPARE / part.table.name)


def status_rows(results: Mapping[str, StepRecord], outdated: Mapping[str, str]) -> pa.Table:
    """The rows of `table_status`. If two results hold a table, the later one is shown."""
    rows = {
        table: {
            "table_name": table,
            "built_at": record["built_at"],
            "is_current": name not in outdated,
            "row_count": made["rows"],
            "run_id": record["run_id"],
            "fingerprint": record["fingerprint"],
            "outdated_because": outdated.get(name),
        }
        for name, record in results.items()
        for table, made in record["tables"].items()
    }
    return as_arrow(TABLE_STATUS, rows.values())
