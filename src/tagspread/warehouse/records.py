"""What is remembered of each step, and of each set of published results."""

from collections.abc import Collection, Sequence
from typing import Any, NotRequired, TypedDict

from tagspread.errors import InputError

Row = dict[str, Any]


class CheckRecord(TypedDict):
    """The outcome of a check, with the first of the rows that fail it."""

    name: str
    description: str
    blocking: bool
    failures: int
    examples: list[Row]


class TableRecord(TypedDict):
    """A stored table. It carries its descriptions, so that any later release can show it."""

    description: str
    columns: dict[str, str]
    rows: int
    version: str
    preview: list[Row]
    checks: list[CheckRecord]


class StepRecord(TypedDict):
    """One result of a step. `folder` is relative to the store, and versions are digests.

    Results of the first release lack the last four entries.
    """

    step: str
    fingerprint: str
    folder: str
    files: list[str]
    run_id: str
    built_at: str
    seconds: float
    outside_versions: dict[str, str]
    needed_versions: dict[str, str]
    tables: dict[str, TableRecord]
    shows: str | None
    notes: list[str]
    charts: dict[str, str]
    sizes: NotRequired[dict[str, int]]
    release: NotRequired[str]
    code_version: NotRequired[str]
    settings: NotRequired[Row]


class Outline(TypedDict):
    """As much of a step's declaration as decides whether its result is current."""

    name: str
    daily: bool
    outputs: list[str]
    needs: list[str]
    settings: list[str]
    watches: str | None
    code: list[str]
    code_version: str


class Manifest(TypedDict):
    """One generation of results.

    Attributes:
        root: Where the study was when its catalogue was written.
        outdated: The steps whose results were not current at publication, each with the reason.
        stale: Those of them whose tables are set aside in the schema `stale`.
        outlines: Every step that the publishing program had, in order.
        program: A digest of that program.
        status_table: The table that tells readers which tables are current.
    """

    format: int
    generation: str
    root: str
    steps: dict[str, StepRecord]
    stale: list[str]
    outdated: dict[str, str]
    outlines: list[Outline]
    program: str
    status_table: str | None


def needed_for(outputs: Collection[str], steps: Sequence[Outline]) -> set[str]:
    """The names of the steps that make these tables, and of all that those need in turn."""
    known = sorted(name for step in steps for name in step["outputs"])
    if unknown := sorted(set(outputs) - set(known)):
        raise InputError(f"There is no table {unknown[0]}. Choose one of: {', '.join(known)}.")
    wanted, chosen = set(outputs), set()
    for step in reversed(steps):
        if wanted.intersection(step["outputs"]):
            chosen.add(step["name"])
            wanted.update(step["needs"])
    return chosen
