"""Running one step, from an empty folder to a checked and immutable result."""

import json
import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

import duckdb

from tagspread.errors import TagspreadError
from tagspread.settings import Settings
from tagspread.warehouse.checks import descriptions, record_table
from tagspread.warehouse.context import Build
from tagspread.warehouse.currency import Outside, fingerprint
from tagspread.warehouse.database import Engine
from tagspread.warehouse.interrupts import interruptible
from tagspread.warehouse.parts import parts_of
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.publishing import discard
from tagspread.warehouse.records import StepRecord
from tagspread.warehouse.step import Step
from tagspread.warehouse.store import Store, commit

RECORD = "record.json"
# The rest is for Python, the libraries and the arrays that the kernels work on.
DUCKDB_SHARE_OF_MEMORY = 0.5


class FailedCheckError(TagspreadError):
    """A step made tables that break a blocking check. They are not kept."""

    def __init__(self, record: StepRecord, message: str) -> None:
        super().__init__(message)
        self.record = record


@dataclass(frozen=True)
class Recipe:
    """A step with the versions of all that it reads. `needed` has the maker of each table."""

    step: Step
    outside_versions: dict[str, str]
    needed: Mapping[str, StepRecord]

    @property
    def needed_versions(self) -> dict[str, str]:
        return {table: maker["tables"][table]["version"] for table, maker in self.needed.items()}

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.step.outline, self.outside_versions, self.needed_versions)

    def folder(self, store: Store) -> Path:
        return store.steps / self.step.name / self.fingerprint


def stored_result(store: Store, recipe: Recipe) -> StepRecord | None:
    """What an earlier run made from the same recipe, unless part of it is lost or damaged."""
    try:
        record: StepRecord = json.loads((recipe.folder(store) / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return record if store.is_unaltered(record) else None


def described(record: StepRecord, step: Step) -> StepRecord:
    """The result with its tables' descriptions as they are worded now, if the code is the same."""
    if record.get("code_version") != step.outline["code_version"]:
        return record
    tables = {table.name: record["tables"][table.name].copy() for table in step.makes}
    for table in step.makes:
        tables[table.name]["description"], tables[table.name]["columns"] = descriptions(table)
    return {**record, "tables": tables}


def build_result(
    store: Store, recipe: Recipe, settings: Settings, run_id: str, progress: Progress
) -> StepRecord:
    """Run the step, check its tables, and keep them under its fingerprint."""
    step, started = recipe.step, time.perf_counter()
    build = _new_build(store, recipe, settings, run_id, progress)
    try:
        with interruptible(), build.db:
            step.build(build)
            for table in step.makes:
                build.expose(table)
            tables = {t.name: record_table(build.db, t, build.folder) for t in step.makes}
    except duckdb.OutOfMemoryException:
        raise TagspreadError(
            f"{step.name} ran out of memory, or of disk to spill to. Raise compute.memory_gb"
            f" (now {settings.compute.memory_gb:g}) or lower compute.threads in study.toml."
        ) from None
    finally:
        shutil.rmtree(build.scratch, ignore_errors=True)
    folder = recipe.folder(store)
    files = sorted(path for path in build.folder.rglob("*") if path.is_file())
    sizes = {str(path.relative_to(build.folder)): path.stat().st_size for path in files}
    record = StepRecord(
        step=step.name,
        fingerprint=recipe.fingerprint,
        folder=str(folder.relative_to(store.folder)),
        files=list(sizes),
        run_id=run_id,
        built_at=datetime.now(UTC).isoformat(),
        seconds=time.perf_counter() - started,
        outside_versions=recipe.outside_versions,
        needed_versions=recipe.needed_versions,
        tables=tables,
        shows=step.shows,
        notes=build.notes,
        charts=build.charts,
        sizes=sizes,
        release=metadata.version("tagspread"),
        code_version=step.outline["code_version"],
        settings=Outside(settings, store.root).values(step.outline),
    )
    _raise_for_failed_checks(record)
    (build.folder / RECORD).write_text(json.dumps(record))
    if folder.exists():
        discard(store, folder)
    commit(build.folder, folder)
    return record


def engine_for(settings: Settings, spill: Path) -> Engine:
    """DuckDB with its share of the run's memory, and all its threads."""
    memory_mb = int(settings.compute.memory_gb * 1000 * DUCKDB_SHARE_OF_MEMORY)
    return Engine(memory_mb, settings.compute.thread_count, spill)


def _new_build(
    store: Store, recipe: Recipe, settings: Settings, run_id: str, progress: Progress
) -> Build:
    sources = {table: store.folder / maker["folder"] for table, maker in recipe.needed.items()}
    scratch = store.new_scratch()
    tables = {table: parts_of(folder, table) for table, folder in sources.items()}
    engine = engine_for(settings, scratch).with_tables(**tables)
    cache = store.caches / recipe.step.name
    cache.mkdir(parents=True, exist_ok=True)
    return Build(
        settings=settings.only("compute", *recipe.step.settings),
        engine=engine,
        db=engine.connect(),
        root=store.root,
        folder=store.new_scratch(),
        scratch=scratch,
        cache=cache,
        sources=sources,
        run_id=run_id,
        progress=progress,
    )


def _raise_for_failed_checks(record: StepRecord) -> None:
    for name, table in record["tables"].items():
        for check in table["checks"]:
            if check["blocking"] and check["failures"]:
                raise FailedCheckError(
                    record,
                    f"{name} fails its check {check['name']} ({check['description']}) in"
                    f" {check['failures']:,} rows, such as {json.dumps(check['examples'][0])}.",
                )
