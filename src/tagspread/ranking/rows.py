"""Rows of a declared table, gathered from tasks."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from tagspread.tables import Table

Row = dict[str, Any]


def as_arrow(table: Table, rows: Sequence[Row]) -> pa.Table:
    """The rows, with every declared column even if there is no row."""
    return pa.table({column.name: [row[column.name] for row in rows] for column in table.columns})


def joined(table: Table, pieces: Sequence[pa.Table]) -> pa.Table:
    """The pieces, end to end. There may be none."""
    return pa.concat_tables([*pieces, as_arrow(table, [])], promote_options="default")
