"""Running a table's checks, and recording it once it is written."""

import json
from pathlib import Path

from tagspread.warehouse.database import Database, identifier, sql_text
from tagspread.warehouse.declaration import Check, Table
from tagspread.warehouse.parts import parts_of
from tagspread.warehouse.records import CheckRecord, Row, TableRecord
from tagspread.warehouse.versions import files_digest

EXAMPLES = 5


def checks_of(table: Table) -> tuple[Check, ...]:
    """The declared checks, after that of the key."""
    if not table.key:
        return table.checks
    return Check("unique_key", f"No two rows share {', '.join(table.key)}."), *table.checks


def descriptions(table: Table) -> tuple[str, dict[str, str]]:
    """The description of the table, and those of its columns."""
    return table.description, {column.name: column.description for column in table.columns}


def record_table(db: Database, table: Table, folder: Path) -> TableRecord:
    """Count, digest and check a table that `db` has a view of."""
    description, columns = descriptions(table)
    rows = f"select * from {identifier(table.name)}"
    return TableRecord(
        description=description,
        columns=columns,
        rows=_count(db, rows),
        version=files_digest(parts_of(folder, table.name)),
        preview=_first_rows(db, table, sql_text(table.preview) if table.preview else rows),
        checks=[_run(db, table, check) for check in checks_of(table)],
    )


def _first_rows(db: Database, table: Table, select: str) -> list[Row]:
    """The first few rows of a SELECT, as plain values.

    They outlive the table in logs, so they leave out what people wrote, which may be erased later.
    """
    about_people = any(column.holds in ("user", "post") for column in table.columns)
    hidden = {column.name for column in table.columns if about_people and column.holds == "text"}
    rows = db.connection.execute(f"select to_json(t) from (\n{select}\n) as t limit {EXAMPLES}")
    return [
        {name: value for name, value in json.loads(row).items() if name not in hidden}
        for (row,) in rows.fetchall()
    ]


def _run(db: Database, table: Table, check: Check) -> CheckRecord:
    offending = _offending_rows(table, check)
    failures = _count(db, offending)
    return CheckRecord(
        name=check.name,
        description=check.description,
        blocking=check.blocking,
        failures=failures,
        examples=_first_rows(db, table, offending) if failures else [],
    )


def _offending_rows(table: Table, check: Check) -> str:
    name, key = identifier(table.name), ", ".join(map(identifier, table.key))
    if check.query:
        return sql_text(check.query)
    if check.violation:
        return f"select * from {name} where {check.violation}"
    # Finding repeated hashes first takes a fraction of the memory that the keys themselves do.
    repeated = f"select hash({key}) from {name} group by all having count(*) > 1"
    return (
        f"select {key}, count(*) as copies from {name} where hash({key}) in ({repeated})"
        " group by all having count(*) > 1"
    )


def _count(db: Database, select: str) -> int:
    [(count,)] = db.connection.execute(f"select count(*) from (\n{select}\n)").fetchall()
    return int(count)
