"""The two ways in which a stage's module declares a step."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tagspread.warehouse.context import Build
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.step import Step, Watch

__all__ = ["Build", "sql_step", "step"]


def step(
    *,
    makes: Sequence[Table] = (),
    needs: Sequence[Table] = (),
    settings: Sequence[str] = (),
    watches: Watch | None = None,
    daily: bool = True,
    shows: str | None = None,
) -> Callable[[Callable[[Build], None]], Step]:
    """Make a step of a function that writes the tables in `makes`. `Step` explains the rest."""

    def declare(build: Callable[[Build], None]) -> Step:
        return Step(
            build,
            name=build.__name__,
            stage=build.__module__.rpartition(".")[2],
            makes=tuple(makes),
            needs=tuple(needs),
            settings=tuple(settings),
            watches=watches,
            daily=daily,
            shows=shows,
        )

    return declare


def sql_step(table: Table, query: str, *, needs: Sequence[Table]) -> Step:
    """A step that only runs a file in `sql/`."""
    return Step(
        lambda build: build.write_query(table, query),
        name=table.name,
        stage=Path(query).parts[0],
        makes=(table,),
        needs=tuple(needs),
    )
