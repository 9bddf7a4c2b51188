"""What is remembered of each step, and of each set of published results."""

from typing import Any, TypedDict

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
    """One result of a step. `folder` is relative to the store; versions are digests."""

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


class Manifest(TypedDict):
    """One generation of results. `root` is where the study was when its catalogue was written."""

    format: int
    generation: str
    root: str
    steps: dict[str, StepRecord]
    stale: list[str]
