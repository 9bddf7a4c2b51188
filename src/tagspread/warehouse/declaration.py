"""What a table is. One declaration feeds its schema, its checks, Dagster and the dictionary."""

from dataclasses import dataclass
from typing import Literal

# What a pseudonymised export must replace (user) or leave out (post, text).
Holds = Literal["user", "post", "text"]


@dataclass(frozen=True)
class Column:
    """`type` is a DuckDB type. `holds` marks user ids, post ids, and text that may name someone."""

    name: str
    type: str
    description: str
    holds: Holds | None = None


@dataclass(frozen=True)
class Check:
    """An invariant, stated by the rows that break it.

    Give either `violation`, a SQL condition on the table's rows, or `query`, the name of a SQL file
    that selects the offending rows and may read every table that the step needs or makes.
    A blocking check that finds a row fails the run. Any other is shown as a warning.
    """

    name: str
    description: str
    violation: str | None = None
    query: str | None = None
    blocking: bool = True


@dataclass(frozen=True)
class Table:
    """Rows are unique in `key`, which is checked, and are stored in its order.

    `preview` names a SQL file whose first rows the Dagster UI shows in place of the table's own.
    """

    name: str
    description: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    checks: tuple[Check, ...] = ()
    preview: str | None = None
