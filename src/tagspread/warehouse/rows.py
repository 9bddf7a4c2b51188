"""Rows of a declared table, gathered in Python."""

from collections.abc import Iterable

import pyarrow as pa

from tagspread.warehouse.declaration import Table
from tagspread.warehouse.records import Row


def as_arrow(table: Table, rows: Iterable[Row]) -> pa.Table:
    """The rows, with every declared column: null where a row lacks it, and even with no row."""
    rows = list(rows)
    return pa.table({c.name: [row.get(c.name) for row in rows] for c in table.columns})


def joined(table: Table, pieces: Iterable[pa.Table]) -> pa.Table:
    """The pieces end to end, likewise with every declared column."""
    return pa.concat_tables([as_arrow(table, []), *pieces], promote_options="permissive")
