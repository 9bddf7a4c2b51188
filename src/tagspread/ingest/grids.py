"""A table as rows of text, whatever it was saved as, and the search for its header."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Protocol

import pyarrow as pa

# So many rows are looked at to find the header, and to see what each column holds.
HEAD_ROWS = 100
# Below more full rows than these, a row is data and cannot be the header.
MAX_FULL_TITLE_ROWS = 5
# An error lists so many columns' names, each cut to so many characters.
MAX_SHOWN = 40

Rows = Sequence[Sequence[str]]
# Given our name and the place of each wanted column, this yields `line` and those columns, with a
# `fault` for each row that is malformed.
ColumnReader = Callable[[Mapping[str, int]], Iterator[pa.Table]]


class RowReader(Protocol):
    def __call__(
        self, first_row: int, width: int, columns: Mapping[str, int]
    ) -> Iterator[pa.Table]:
        """Rows from `first_row` on: `line`, the named columns, and `fault` for malformed ones."""


@dataclass(frozen=True)
class HeadedTable:
    """A header, a sample of the rows below it, and the way to read them all."""

    header: Sequence[str]
    sample: Rows
    read: ColumnReader

    @cached_property
    def keys(self) -> list[str]:
        """The header's names as `column_key` spells them."""
        return list(map(column_key, self.header))

    def cells(self, place: int) -> list[str]:
        """A column's cells in the sample."""
        return [row[place] for row in self.sample]


@dataclass(frozen=True)
class Grid:
    """One way to see a source as a table: a sheet, or the text cut at one of the delimiters.

    `head` has the first lines. If a row can span lines, `rows_from` gives the rows from a line on.
    A grid that `is_headed` has its header in the first row. One that `is_spaced` is cut at spaces.
    """

    head: Rows
    read: RowReader
    rows_from: Callable[[int], Rows] | None = None
    is_headed: bool = False
    is_spaced: bool = False

    def headers(self) -> Iterator[tuple[int, Sequence[str]]]:
        """Rows that could be the header: it has titles above it, and no rows of data."""
        for index, row in enumerate(self.head[:1] if self.is_headed else self.head):
            below = next((other for other in self.head[index + 1 :] if any(other)), row)
            # Spaces also part the words of a title.
            if not any(row) or (self.is_spaced and len(below) != len(row)):
                continue
            full = (other for other in self.head[:index] if len(other) == len(row) and all(other))
            if sum(other[0][0] != "#" for other in full) <= MAX_FULL_TITLE_ROWS:
                yield index, row

    def under(self, index: int) -> HeadedTable:
        """The table whose header is that row."""
        header = self.head[index]
        rows = self.rows_from(index + 1) if self.rows_from else self.head[index + 1 :]
        sample = [row for row in rows if len(row) == len(header) and any(row) and row != header]
        return HeadedTable(header, sample, partial(self.read, index + 1, len(header)))


def column_key(name: str) -> str:
    """A column's name without case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def shown(header: Sequence[str]) -> str:
    """Names as one printable line of bounded length."""
    return ", ".join(repr(cell[:MAX_SHOWN])[1:-1] for cell in header[:MAX_SHOWN] if cell) or "none"


def with_columns(rows: pa.Table, names: Sequence[str]) -> pa.Table:
    """`line`, `fault` and exactly these columns, with nulls for those that the rows lack."""
    present, nulls = rows.column_names, pa.nulls(len(rows), pa.string())
    return pa.table({n: rows[n] if n in present else nulls for n in ("line", "fault", *names)})
