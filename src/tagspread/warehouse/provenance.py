"""The tables that say where published results came from."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib import metadata

import pyarrow as pa

from tagspread.provenance.tables import RUN_INPUTS, RUNS, TABLE_STATUS, TOPIC_HISTORY
from tagspread.settings import Settings
from tagspread.warehouse.context import Build
from tagspread.warehouse.database import identifier, select_parquet, sql_text
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.parts import parts_of
from tagspread.warehouse.records import StepRecord
from tagspread.warehouse.versions import library_versions

PROVENANCE = "provenance"
PROVENANCE_TABLES = (TABLE_STATUS, RUNS, RUN_INPUTS, TOPIC_HISTORY)


def write_provenance(
    build: Build,
    *,
    run_id: str,
    settings: Settings,
    steps: Mapping[str, StepRecord],
    stale: list[str],
    changed: list[str],
) -> None:
    """Add this run to the history. `build` sees every current table, and the history so far."""
    now = datetime.now(UTC)
    versions = {"tagspread": metadata.version("tagspread"), **library_versions()}
    _append(
        build,
        RUNS,
        "warehouse/runs",
        run_id=run_id,
        published_at=now,
        steps=changed,
        seed=settings.seed,
        settings=settings.model_dump_json(),
        versions=json.dumps(versions),
    )
    has_inputs = "input_files" in build.sources
    _append(build, RUN_INPUTS, "warehouse/run_inputs" if has_inputs else None, run_id=run_id)
    new_topics = any("topics" in steps[name]["tables"] for name in changed if name not in stale)
    query = "warehouse/topic_history" if new_topics else None
    _append(build, TOPIC_HISTORY, query, run_id=run_id, published_at=now)
    build.write(TABLE_STATUS, _status(steps, stale))


def _append(build: Build, table: Table, query: str | None, /, **parameters: object) -> None:
    nulls = ", ".join(f"null as {identifier(column.name)}" for column in table.columns)
    selects = [f"select {nulls} where false"]
    if table.name in build.sources:
        selects.append(select_parquet(parts_of(build.folder_of(table), table.name)))
    if query:
        selects.append(sql_text(query))
    union = " union all by name ".join(f"(\n{select}\n)" for select in selects)
    build.part(table).write_select(build.db, union, parameters if query else {})


def _status(steps: Mapping[str, StepRecord], stale: list[str]) -> pa.Table:
    rows = [
        (
            table,
            step["built_at"],
            name not in stale,
            record["rows"],
            step["run_id"],
            step["fingerprint"],
        )
        for name, step in steps.items()
        for table, record in step["tables"].items()
    ]
    names = [column.name for column in TABLE_STATUS.columns]
    return pa.table(list(zip(*rows, strict=True)), names=names)
