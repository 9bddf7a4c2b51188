"""A step: the tables that it makes, and everything that they depend on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path

from tagspread.settings import Settings
from tagspread.warehouse.context import Build
from tagspread.warehouse.currency import Outside
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.records import Outline, needed_for
from tagspread.warehouse.versions import code_version

Watch = Callable[[Settings, Path], str]


@dataclass(frozen=True)
class Step:
    """A function that builds tables, with a declaration of all that it reads.

    Attributes:
        settings: The parts of `study.toml` that it reads.
        watches: A function that gives a digest of the files that it reads. Readers import it by its
            name, which must end in `_version`, so it belongs in a module that is quick to import.
        daily: Whether the step is part of the study's own pipeline, which `tagspread run` runs.
        shows: A page that it writes in its folder, to be published beside the warehouse.
        code: The parts of the program that decide its result, as `code_version` takes them.
    """

    build: Callable[[Build], None]
    name: str
    stage: str
    makes: tuple[Table, ...]
    needs: tuple[Table, ...] = ()
    settings: tuple[str, ...] = ()
    watches: Watch | None = None
    daily: bool = True
    shows: str | None = None
    code: tuple[str, ...] = ()

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of its assets: its tables, or the step itself if it only makes a page."""
        return tuple(table.name for table in self.makes) or (self.name,)

    @cached_property
    def outline(self) -> Outline:
        return Outline(
            name=self.name,
            daily=self.daily,
            outputs=list(self.outputs),
            needs=[table.name for table in self.needs],
            settings=list(self.settings),
            watches=f"{self.watches.__module__}.{self.watches.__name__}" if self.watches else None,
            code=list(self.code),
            code_version=code_version(*self.code, tables=self.outputs),
        )

    def outside_versions(self, settings: Settings, root: Path) -> dict[str, str]:
        """Digests of the settings and the files that it reads."""
        return Outside(settings, root).versions(self.outline)


def in_order(steps: Iterable[Step]) -> list[Step]:
    """The steps, each after those that it needs."""
    steps = list(steps)
    makers = {table.name: step for step in steps for table in step.makes}
    needs = {step: [makers[table.name] for table in step.needs] for step in steps}
    return list(TopologicalSorter(needs).static_order())


def leading_to(output: str, steps: Iterable[Step]) -> list[Step]:
    """The step that makes a table, and all that it needs, in order."""
    steps = in_order(steps)
    names = needed_for([output], [step.outline for step in steps])
    return [step for step in steps if step.name in names]
