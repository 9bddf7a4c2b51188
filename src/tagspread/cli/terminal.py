"""What a run says as it goes, and when it ends."""

import shlex
from pathlib import Path
from typing import Self

import rich.progress
from rich.console import Console

from tagspread.cli.output import Format, printable, show_query
from tagspread.warehouse.creation import REPORT
from tagspread.warehouse.database import sql_text
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.reading import open_study
from tagspread.warehouse.records import StepRecord


class TerminalProgress(Progress):
    """A line for each finished step, under which a terminal also shows a live bar."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self._bar = rich.progress.Progress(
            rich.progress.SpinnerColumn(),
            rich.progress.TextColumn("{task.description}", markup=False),
            rich.progress.BarColumn(),
            rich.progress.TaskProgressColumn(),
            rich.progress.TimeElapsedColumn(),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("Starting", total=None)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.live.stop()

    def say(self, text: str, style: str | None = None) -> None:
        self._console.print(printable(text), style=style, soft_wrap=True)

    def waiting(self) -> None:
        self.say("Another run is writing to this study. Waiting for it to end.")

    def warn(self, text: str) -> None:
        self.say(text, "yellow")

    def started(self, step: str) -> None:
        self._bar.remove_task(self._task)
        self._task = self._bar.add_task(step, total=None)

    def advanced(self, label: str, done: int, total: int) -> None:
        self._bar.update(self._task, description=label, completed=done, total=total)

    def finished(self, record: StepRecord, reused: bool) -> None:
        if reused:
            self.say(f"{'same':>8}  {record['step']}", "dim")
            return
        tables = [f"{name} {table['rows']:,}" for name, table in record["tables"].items()]
        self.say(f"{record['seconds']:6.1f} s  {', '.join(tables) or record['shows']}")
        for note in record["notes"]:
            self.say(f"{'':10}{note}", "yellow")


def print_summary(path: Path) -> None:
    """The verdicts on the few largest topics, if the run got that far, and where to go on."""
    study, query = open_study(path), sql_text("posterior/largest_topics")
    if "topics" in study.tables:
        print()
        with study.connect_for(query, only="topics") as connection:
            show_query(connection, query, Format.TABLE)
    print_next_steps(path)


def print_next_steps(path: Path) -> None:
    """Where to look at the results."""
    study, name = open_study(path), shlex.quote(str(path))
    topics = "select topic, adopters, verdict, reason from topics order by adopters desc limit 20"
    print()
    if (study.path / REPORT).exists():
        print(f"Read the report:  {path / REPORT}")
    query = topics if "topics" in study.tables else "show tables"
    print(f'Query the tables: tagspread sql {name} "{query}"')
    print(f"See the pipeline: tagspread ui {name}")
