"""What a step has to work with while it builds its tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa

from tagspread.randomness import named_rng
from tagspread.settings import Settings
from tagspread.warehouse.database import Database, Engine, select_parquet
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.parts import Part, parts_of
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.workers import run_tasks

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Build:
    """A step sees only the tables and settings that it declares, since its fingerprint has no more.

    `folder` becomes the step's immutable result. `scratch` is deleted when the step ends. `cache`
    outlives the run, and is the step's own to keep tidy. `root` is the study's folder. `charts`
    takes Markdown for the Dagster UI, by title.
    """

    settings: Settings
    engine: Engine
    db: Database
    root: Path
    folder: Path
    scratch: Path
    cache: Path
    sources: Mapping[str, Path]
    run_id: str
    progress: Progress
    notes: list[str] = field(default_factory=list)
    charts: dict[str, str] = field(default_factory=dict)

    @property
    def task_engine(self) -> Engine:
        """The engine for one task of `map`: the same views, and its share of memory."""
        return self.engine.shared_by(self.engine.threads)

    def rng(self, *names: object) -> np.random.Generator:
        """The study's random numbers for this purpose."""
        return named_rng(self.settings.seed, *names)

    def folder_of(self, table: Table) -> Path:
        """The folder of the step that made a needed table, with any other files that it wrote."""
        return self.sources[table.name]

    def part(self, table: Table, number: int = 0) -> Part:
        """A file of the table, for a task to write."""
        return Part(table, self.folder, number)

    def write(self, table: Table, rows: pa.Table) -> None:
        """Store the rows as the table."""
        self.part(table).write(self.db, rows)
        self.expose(table)

    def write_query(self, table: Table, query: str, /, **parameters: object) -> None:
        """Store the rows of a file in `sql/` as the table."""
        self.part(table).write_query(self.db, query, **parameters)
        self.expose(table)

    def expose(self, table: Table) -> None:
        """Let the step's later queries and tasks read a table that it has written."""
        self.attach(table.name, parts_of(self.folder, table.name))

    def stage(self, query: str, /, **parameters: object) -> None:
        """Keep a query's rows, under its file's name, for the step's later queries and tasks."""
        name = Path(query).name
        self.db.save(query, self.scratch / f"{name}.parquet", **parameters)
        self.attach(name, [self.scratch / f"{name}.parquet"])

    def attach(self, name: str, paths: Sequence[Path]) -> None:
        """Let the step's later queries and tasks read these Parquet files under that name."""
        self.engine = self.engine.with_tables(**{name: tuple(paths)})
        self.db.forget(name)
        self.db.define(name, select_parquet(paths))

    def note(self, text: str) -> None:
        """Tell the user something about the result, in the run's output and in Dagster."""
        self.notes.append(text)

    def map(
        self, task: Callable[[Item], Result], items: Iterable[Item], label: str
    ) -> list[Result]:
        """Run `task` on every item side by side, and return the results in order.

        On a cluster a task may be run twice, and its function and item are pickled.
        """
        return run_tasks(self.settings.compute, task, items, partial(self.progress.advanced, label))
