"""The study's history, which every publication adds to, and the guard against lost input."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from importlib import metadata
from pathlib import Path

from tagspread.assets.steps import Build
from tagspread.collect import COLLECTION_FOLDER
from tagspread.ingest.tables import INPUT_FILES
from tagspread.posterior.tables import TOPICS
from tagspread.provenance.history import append, status_rows, surviving_parts
from tagspread.provenance.losses import refuse_lost_input
from tagspread.provenance.tables import (
    HISTORY_TABLES,
    PROVENANCE_TABLES,
    RUN_INPUTS,
    RUNS,
    TABLE_STATUS,
    TOPIC_HISTORY,
)
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.holding import Hold
from tagspread.warehouse.parts import parts_of
from tagspread.warehouse.records import StepRecord
from tagspread.warehouse.step import Step
from tagspread.warehouse.step_runs import engine_for
from tagspread.warehouse.versions import library_versions
from tagspread.warehouse.writer import Publication

PROVENANCE = "provenance"


@dataclass(frozen=True)
class Provenance:
    """The writer's chronicle. With `accept_loss`, input that has gone missing stops no run."""

    accept_loss: bool = False
    status_table: str = TABLE_STATUS.name

    def review(self, hold: Hold, before: StepRecord, after: StepRecord) -> None:
        if INPUT_FILES.name in after["tables"] and not self.accept_loss:
            store, inputs = hold.store, hold.settings.inputs
            # The collector's own files shrink whenever it erases a deleted post.
            patterns = [
                pattern
                for pattern in (*inputs.posts, *inputs.follows, *inputs.users)
                if not (store.root / pattern).is_relative_to(store.root / COLLECTION_FOLDER)
            ]
            old, new = (store.folder / record["folder"] for record in (before, after))
            engine = engine_for(hold.settings, store.new_scratch())
            refuse_lost_input(engine, old, new, store.root, patterns)

    def entry(self, hold: Hold, publication: Publication) -> Step:
        write = partial(_write, publication, _history_so_far(hold))
        return Step(write, PROVENANCE, stage=PROVENANCE, makes=PROVENANCE_TABLES)


def _history_so_far(hold: Hold) -> dict[Table, list[Path]]:
    if last := hold.whole.get(PROVENANCE):
        folder = hold.store.folder / last["folder"]
        return {table: list(parts_of(folder, table.name)) for table in HISTORY_TABLES}
    folders = sorted((hold.store.steps / PROVENANCE).glob("*"))
    parts = {table: surviving_parts(table, folders) for table in HISTORY_TABLES}
    if hold.published or folders:
        lost = [table.name for table in HISTORY_TABLES if not parts[table]]
        hold.progress.warn(
            f"No whole copy of {' or '.join(lost)} is left, so that history starts anew."
            if lost
            else "The study's history is put together from the copies of it that are whole."
        )
    return parts


def _write(publication: Publication, earlier: dict[Table, list[Path]], build: Build) -> None:
    results, changed, settings = publication.results, publication.changed, publication.settings
    run = {"run_id": publication.run_id, "published_at": datetime.now(UTC)}
    details = {
        "steps": list(changed),
        "seed": settings.seed,
        "settings": settings.model_dump_json(),
        "versions": json.dumps({"tagspread": metadata.version("tagspread"), **library_versions()}),
    }
    has_new_topics = any(TOPICS.name in results[name]["tables"] for name in changed)
    for table, grows, parameters in (
        (RUNS, changed, run | details),
        (RUN_INPUTS, changed and INPUT_FILES.name in build.sources, {"run_id": run["run_id"]}),
        (TOPIC_HISTORY, has_new_topics, run),
    ):
        query = f"provenance/{table.name}" if grows else None
        append(build.db, build.part(table), earlier[table], query, parameters)
    build.write(TABLE_STATUS, status_rows(results, publication.outdated))
