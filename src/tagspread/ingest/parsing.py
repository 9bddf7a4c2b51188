"""From files to items: the posts, follows, accounts, notices and rejects in their records."""

import hashlib
import html
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

import numpy as np
import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest import json_records
from tagspread.ingest.column_names import COLUMNS
from tagspread.ingest.discovery import InputFile
from tagspread.ingest.formats import Format
from tagspread.ingest.garbled_text import ungarbled
from tagspread.ingest.grids import column_key, shown, with_columns
from tagspread.ingest.owners import setting_for
from tagspread.ingest.readings import Hints, Reading
from tagspread.ingest.recognition import EMPTY, NOTICE_KEYS, UNRELATED_SUFFIX, recognise
from tagspread.ingest.saved_cells import ROUNDED_ID
from tagspread.ingest.sources import BLOCK_BYTES, Source
from tagspread.settings.inputs import InputSettings
from tagspread.warehouse.database import Database, Engine, sql_text

# The files of macros, each after those that it uses.
RULES = ("json", "ids", "times", "text", "hashtags", "links", "bluesky", "twitter")
# What the macros leave to Python. Few rows need it.
TEXT_FUNCTIONS: dict[str, Callable[[str], str]] = {
    "ungarbled": ungarbled,
    "without_entities": html.unescape,
    "greek_lower": lambda tag: tag.replace("İ", "i").lower(),
}
USER_TABLE = "table of users"
TABLE_SCHEMA = pa.schema({"line": pa.int64()} | dict.fromkeys(("fault", *COLUMNS), pa.string()))


class ParsedSource(TypedDict):
    """What was found in a file or a member of a zip. Its items carry the number `source`.

    `mapped` lists the settings under `[inputs.columns]` that name a column of its `header`.
    """

    source: int
    path: str
    bytes: int
    sha256: str | None
    format: str
    skipped_because: str | None
    header: str
    read_as: str | None
    remark: str | None
    mapped: list[str]
    needs_owner: bool
    gives_posts: bool
    gives_follows: bool


def parse_files(
    files: Mapping[str, InputFile], inputs: InputSettings, engine: Engine, folder: Path
) -> dict[str, list[ParsedSource]]:
    """Write the files' items to Parquet in the folder, and say what each file held, by its key."""
    parsed: dict[str, list[ParsedSource]] = {key: [] for key in files}
    readings: dict[Format, dict[int, Reading]] = defaultdict(dict)
    with ThreadPoolExecutor(1) as aside, engine.connect() as db:
        add_rules(db)
        digests = aside.submit(lambda: [_sha256(file) for file in files.values()])
        for key, file in files.items():
            for source, found in _recognised(file, inputs):
                parsed[key].append(_describe(key, file, source, found, inputs.columns.names))
                if isinstance(found, Reading):
                    readings[found.format][parsed[key][-1]["source"]] = found
        for number, (format, sources) in enumerate(readings.items()):
            with items_of(db, format, sources, inputs) as items:
                db.connection.execute(
                    f"copy ({items}) to $path (format parquet, compression lz4_raw,"
                    " dictionary_size_limit 256, row_group_size_bytes '32MB')",
                    {"path": str(folder / f"{number}.parquet")},
                )
        for sources_of_file, sha256 in zip(parsed.values(), digests.result(), strict=True):
            for described in sources_of_file:
                described["sha256"] = sha256
    return parsed


def _recognised(file: InputFile, inputs: InputSettings) -> Iterator[tuple[Source, Reading | str]]:
    """Each source in the file, with the way to read it or the reason to skip it."""
    whole = Source(file.path, file.label, file.size)
    roles = tuple(role for role in file.roles if role != "users")
    if not roles:
        yield whole, USER_TABLE
        return
    for source in [whole] if setting_for(file.label, inputs.select) else whole.members():
        hints = Hints.of(inputs, source.label, named=file.named and source is whole)
        if hints.select and source is not whole:
            raise InputError(f"{source.label}: a SELECT cannot read inside an archive. Unpack it.")
        found = recognise(source, roles, hints)
        if isinstance(found, str) and "users" in file.roles:
            found = USER_TABLE
        elif isinstance(found, str) and found != EMPTY and (hints.named or hints.select):
            raise InputError(f"{source.label} cannot be read: {found}.")
        yield source, found


@contextmanager
def items_of(
    db: Database, format: Format, sources: Mapping[int, Reading], inputs: InputSettings
) -> Iterator[str]:
    """A SELECT of the sources' items, in no order. It streams the files, so it can be run once."""
    failures: list[InputError] = []
    schema = json_records.SCHEMA if format.signs else TABLE_SCHEMA
    schema = schema.append(pa.field("source", pa.int64())).append(pa.field("position", pa.int64()))
    stream = pa.RecordBatchReader.from_batches(schema, _gathered(sources, format, failures))
    _prepare(db, format, inputs)
    db.register("lines", stream)
    db.define(
        "records", sql_text("ingest/page_parts") if format.parts else sql_text("ingest/whole_lines")
    )
    projection = sql_text(f"ingest/formats/{format.projection}")
    db.define("fields", f"({sql_text('ingest/no_fields')}) union all by name ({projection})")
    try:
        yield sql_text("ingest/items")
    finally:
        if failures:
            raise failures[0]


def _prepare(db: Database, format: Format, inputs: InputSettings) -> None:
    connection = db.connection
    variables = {
        "format": format.name,
        "paths": [format.about, *format.parts],
        "parts": list(format.parts.values()),
        "reads_links": inputs.links,
        "rounded_id": ROUNDED_ID,
        "notice_keys": list(NOTICE_KEYS),
    }
    for name, value in variables.items():
        connection.execute(f"set variable {name} = $value", {"value": value})
    connection.execute("set timezone = $zone", {"zone": inputs.time_zone})
    connection.execute("set preserve_insertion_order = false")


def add_rules(db: Database, subjects: Sequence[str] = RULES) -> None:
    """Give the database the macros of these files in `sql/ingest/rules/`."""
    for name, function in TEXT_FUNCTIONS.items():
        db.connection.create_function(name, function, ["varchar"], "varchar")
    db.connection.execute("".join(sql_text(f"ingest/rules/{subject}") for subject in subjects))


def _gathered(
    sources: Mapping[int, Reading], format: Format, failures: list[InputError]
) -> Iterator[pa.RecordBatch]:
    """Small files are joined into full batches. DuckDB would garble an error, so it is held."""
    waiting: list[tuple[int, pa.RecordBatch]] = []
    size = position = 0
    try:
        for source, reading in sources.items():
            for rows in reading.read():
                size += rows.get_total_buffer_size()
                rows = rows if format.signs else with_columns(rows, COLUMNS)
                waiting += [(source, batch) for batch in rows.to_batches()]
                if size >= BLOCK_BYTES and waiting:
                    yield (joined := _joined(waiting, position))
                    waiting, size, position = [], 0, position + len(joined)
    except InputError as error:
        failures.append(error)
    if waiting:
        yield _joined(waiting, position)


def _joined(parts: Sequence[tuple[int, pa.RecordBatch]], position: int) -> pa.RecordBatch:
    """One batch, in which each row has the number of its source and its position in the stream."""
    sources, batches = zip(*parts, strict=True)
    rows = batches[0] if len(batches) == 1 else pa.concat_batches(batches)
    rows = rows.append_column("source", np.repeat(sources, list(map(len, batches))))
    return rows.append_column("position", np.arange(position, position + len(rows)))


def _describe(
    key: str, file: InputFile, source: Source, found: Reading | str, mapped: Mapping[str, str]
) -> ParsedSource:
    reading = found if isinstance(found, Reading) else None
    format = reading.format if reading else None
    roles = set(file.roles).intersection(format.roles if format else ())
    header = reading.header if reading else ()
    keys = set(map(column_key, header)) if mapped else set()
    taken = reading.columns.items() if reading else ()
    return ParsedSource(
        source=int.from_bytes(hashlib.sha256(f"{key}{source.member}".encode()).digest()[:7]),
        path=source.label,
        bytes=file.size,
        sha256=None,
        format=format.name if format else USER_TABLE if found == USER_TABLE else "skipped",
        skipped_because=found if isinstance(found, str) and found != USER_TABLE else None,
        header=shown(header) if header else "",
        read_as=", ".join(a if a == b else f"{b} as {a}" for a, b in taken) or None,
        remark=reading.remark if reading else None,
        mapped=[name for name, theirs in mapped.items() if column_key(theirs) in keys],
        needs_owner=bool(format and format.needs_owner),
        gives_posts="posts" in roles,
        gives_follows="follows" in roles,
    )


def _sha256(file: InputFile) -> str | None:
    source = Source(file.path, file.label, file.size)
    return None if UNRELATED_SUFFIX.match(source.suffix) else source.sha256()
