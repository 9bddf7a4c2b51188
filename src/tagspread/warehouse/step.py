"""A step: the tables that it makes, and everything that they depend on."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from tagspread.errors import InputError
from tagspread.settings import Settings
from tagspread.warehouse.context import Build
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.versions import code_version, digest

Watch = Callable[[Settings, Path], str]


@dataclass(frozen=True)
class Step:
    """`settings` names the parts of `study.toml` that it reads, and `watches` digests its files.

    `code` names the parts of the program that decide its result, as `code_version` takes them.
    A `daily` step is part of the main job. `shows` names a file that it writes in its folder, to be
    published beside the warehouse.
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
        """Names of its assets: its tables, or the step itself if it only makes a page."""
        return tuple(table.name for table in self.makes) or (self.name,)

    @property
    def files(self) -> str:
        """The name of the files that it watches."""
        return f"{self.stage}_files"

    @property
    def outside(self) -> tuple[str, ...]:
        """Names of what it reads from outside the warehouse."""
        settings = [f"{name}_settings" for name in self.settings]
        return (*settings, self.files) if self.watches else tuple(settings)

    @property
    def code_version(self) -> str:
        return code_version(*self.code, tables=self.outputs)

    def outside_versions(self, settings: Settings, root: Path) -> dict[str, str]:
        """A digest of each thing in `outside`."""
        versions = [digest(settings.model_dump(include={name})) for name in self.settings]
        if self.watches:
            versions.append(self.watches(settings, root))
        return dict(zip(self.outside, versions, strict=True))

    def fingerprint(self, outside: Mapping[str, str], tables: Mapping[str, str]) -> str:
        """Equal fingerprints give equal results."""
        return digest([self.name, self.code_version, outside, tables])


def in_order(steps: Iterable[Step]) -> list[Step]:
    """The steps, each after those that it needs."""
    steps = list(steps)
    makers = {table.name: step for step in steps for table in step.makes}
    needs = {step: [makers[table.name] for table in step.needs] for step in steps}
    return list(TopologicalSorter(needs).static_order())


def leading_to(output: str, steps: Iterable[Step]) -> list[Step]:
    """The step that makes a table, and all that it needs, in order."""
    steps = in_order(steps)
    known = sorted(name for step in steps for name in step.outputs)
    if output not in known:
        raise InputError(f"There is no table {output}. Choose one of: {', '.join(known)}.")
    wanted, chosen = {output}, []
    for step in reversed(steps):
        if wanted.intersection(step.outputs):
            chosen.append(step)
            wanted.update(table.name for table in step.needs)
    return chosen[::-1]
