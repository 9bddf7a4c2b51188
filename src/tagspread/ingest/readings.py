"""What recognition finds out about a source, and the settings that bear on it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import pyarrow as pa

from tagspread.ingest.formats import Format
from tagspread.ingest.grids import HeadedTable, shown
from tagspread.ingest.owners import setting_for
from tagspread.settings.inputs import InputSettings


@dataclass(frozen=True)
class Hints:
    """What the user has said about one source.

    `columns` holds for every table that has such columns, and `own_columns` for this source alone.
    A source that is `named` was not just found in a folder.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    own_columns: Mapping[str, str] = field(default_factory=dict)
    select: str | None = None
    has_owner: bool = False
    named: bool = False

    @classmethod
    def of(cls, inputs: InputSettings, label: str, named: bool) -> "Hints":
        """The hints for the source at that path."""
        own = setting_for(label, inputs.columns.files)
        return cls(
            inputs.columns.names,
            own.names if own else {},
            setting_for(label, inputs.select),
            setting_for(label, inputs.owners) is not None,
            named,
        )


@dataclass(frozen=True)
class Reading:
    """A source's format, and the way to read its records.

    For a table, `columns` gives its name for each of our columns. With a `doubt`, it must not be
    read. A `remark` tells the user what was assumed.
    """

    format: Format
    read: Callable[[], Iterator[pa.Table]]
    header: Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    doubt: str | None = None
    remark: str | None = None

    @classmethod
    def of(
        cls, format: Format, table: HeadedTable, places: Mapping[str, int], doubt: str | None = None
    ) -> "Reading":
        """The reading of these columns of a table."""
        columns = {name: shown([table.header[place]]) for name, place in places.items()}
        return cls(format, partial(table.read, places), table.header, columns, doubt)
