"""Items kept between runs, so that a file is parsed once.

An entry is a folder with the items of a batch of files, and a manifest of those files. The manifest
is written last, so a folder without one is the remains of a killed run.
"""

import json
import math
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from tagspread.collect import COLLECTION_FOLDER
from tagspread.ingest.discovery import InputFile
from tagspread.ingest.parsing import ParsedSource, parse_files
from tagspread.ingest.readings import Hints
from tagspread.ingest.sources import ARCHIVE_SUFFIXES, MB, Source
from tagspread.ingest.workspace import Workspace
from tagspread.settings.inputs import InputSettings
from tagspread.warehouse.database import Engine
from tagspread.warehouse.versions import code_version, digest

MANIFEST = "manifest.json"
# An entry stays while any of its files does, so only small files share one.
SMALL_FILE_BYTES = 16 * MB
# Large enough that the fixed cost of a batch, about a tenth of a second, does not show.
BATCH_BYTES = 512 * MB
# An erasure from one collected file has its whole batch parsed again.
COLLECTED_BATCH_BYTES = 8 * MB


@dataclass(frozen=True)
class Batch:
    """The files that one task parses, each under its key in the cache."""

    files: Mapping[str, InputFile]
    inputs: InputSettings
    engine: Engine
    cache: Path


@dataclass(frozen=True)
class Parsed:
    """The study's sources, and the Parquet files with their items. Those may hold old ones too."""

    sources: list[ParsedSource]
    items: list[Path]
    files_parsed: int


def parse_new_files(work: Workspace, files: list[InputFile], inputs: InputSettings) -> Parsed:
    """Bring the cache up to date with the files."""
    code = code_version("ingest", "text", "collect.records", "collect.repository")
    version = digest([code, inputs.time_zone, inputs.links])
    wanted = {_key(version, file, inputs): file for file in files}
    known = _tidy(work.cache, wanted)
    new = {key: file for key, file in wanted.items() if key not in known}
    if new:
        total = sum(file.size for file in new.values())
        batches = [
            Batch(group, inputs, _share(work.engine, group, total), work.cache)
            for group in _groups(new)
        ]
        work.map(parse_batch, batches, "Reading files")
        known = _tidy(work.cache, wanted)
    sources = [source for key in wanted for source in known[key]]
    return Parsed(sources, sorted(work.cache.glob("*/*.parquet")), len(new))


def _key(version: str, file: InputFile, inputs: InputSettings) -> str:
    """A digest of all that a file's items depend on. Any setting may concern an archive's files."""
    is_archive = Source(file.path, file.label, file.size).suffix in ARCHIVE_SUFFIXES
    settings = inputs.model_dump(include={"columns", "select", "owners"}) if is_archive else None
    hints = vars(Hints.of(inputs, file.label, file.named))
    return digest([version, file.label, file.size, file.changed, file.roles, hints, settings])


def parse_batch(batch: Batch) -> None:
    """Parse the batch's files into a new entry of the cache."""
    entry = batch.cache / uuid.uuid4().hex
    entry.mkdir()
    files = parse_files(batch.files, batch.inputs, batch.engine, entry)
    sizes = {path.name: path.stat().st_size for path in entry.iterdir()}
    for name in sizes:
        with (entry / name).open("r+b") as items:
            os.fsync(items.fileno())
    (entry / MANIFEST).write_text(json.dumps({"files": files, "sizes": sizes}))


def _tidy(cache: Path, wanted: Mapping[str, InputFile]) -> dict[str, list[ParsedSource]]:
    """Delete entries that are unfinished, unused or repeated, and return the files of the rest."""
    known: dict[str, list[ParsedSource]] = {}
    for entry in sorted(cache.iterdir()):
        files = _files_in(entry)
        is_used = files.keys() & wanted.keys() and known.keys().isdisjoint(files)
        outdated = (source for key in files.keys() - wanted.keys() for source in files[key])
        if is_used and not any(_is_collected(source["path"]) for source in outdated):
            known |= files
        else:
            (entry / MANIFEST).unlink(missing_ok=True)
            shutil.rmtree(entry)
    return known


def _is_collected(label: str) -> bool:
    """Whether tagspread collected the file. What it erases from one must leave the cache too."""
    return label.startswith(f"{COLLECTION_FOLDER}/")


def _files_in(entry: Path) -> dict[str, list[ParsedSource]]:
    try:
        manifest = json.loads((entry / MANIFEST).read_bytes())
        sizes = {name: (entry / name).stat().st_size for name in manifest["sizes"]}
    except (OSError, ValueError):
        return {}
    return dict(manifest["files"]) if sizes == manifest["sizes"] else {}


def _groups(files: Mapping[str, InputFile]) -> Iterator[dict[str, InputFile]]:
    small: dict[str, InputFile] = {}
    size = 0
    for key, file in sorted(files.items(), key=lambda item: -item[1].size):
        if file.size > SMALL_FILE_BYTES:
            yield {key: file}
            continue
        small[key], size = file, size + file.size
        if size >= (COLLECTED_BATCH_BYTES if _is_collected(file.label) else BATCH_BYTES):
            yield small
            small, size = {}, 0
    if small:
        yield small


def _share(engine: Engine, files: Mapping[str, InputFile], total_bytes: int) -> Engine:
    """A batch that is most of the work gets most of the threads."""
    share = sum(file.size for file in files.values()) / max(total_bytes, 1)
    threads = max(1, math.ceil(share * engine.threads))
    memory_mb = engine.memory_mb * threads // (engine.threads + threads - 1)
    return replace(engine, threads=threads, memory_mb=memory_mb)
