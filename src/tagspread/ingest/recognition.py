"""Telling a source's format from its content, or saying why it is of no use."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import tee

from tagspread.errors import InputError
from tagspread.ingest import json_records
from tagspread.ingest.columns import recognise_table
from tagspread.ingest.formats import BLUESKY_REPOSITORY, ID_LIST, JSON_FORMATS
from tagspread.ingest.graph_files import recognise_graph
from tagspread.ingest.grids import Grid
from tagspread.ingest.nested_values import json_grid
from tagspread.ingest.readings import Hints, Reading
from tagspread.ingest.repositories import is_repository, read_repository
from tagspread.ingest.saved_cells import RECORDS_TO_TRY, columns_found, grids
from tagspread.ingest.sources import Source
from tagspread.ingest.typed_tables import selected_grid, typed_grids

UNRELATED_SUFFIX = re.compile(
    r"\.(md|rst|html?|css|svg|pdf|docx?|png|jpe?g|gif|webp|ico|mp[34]|mov|ttf|woff2?|eot|py|r|rmd"
    r"|sh|ipynb|toml|ya?ml|duckdb)$"
)
OTHER_ARCHIVE_SUFFIXES = (".tar", ".tgz", ".7z", ".rar", ".zip")
# Parts of an X archive that look like posts, and are none that others saw.
ARCHIVE_EXTRAS = (b"window.YTD.deleted_", b"window.YTD.tweet_headers")
# A list of short lists, such as the edges [[1, 2], [1, 3]], is no list of ids.
ROW_OF_VALUES = re.compile(rb"\s*(?:\[\s*)?\[[^\[\]{,]+(,[^\[\]{,]+){1,3}\][\s,]*\[")
EMPTY = "it is empty"
NOT_DATA = "it is not a data file"
NO_POSTS_IN_PART = "this part of an X archive holds no published posts or follows"
# A record with one of these keys and no post is a stream's notice, an API's error or an empty page.
NOTICE_KEYS = (
    *("delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"),
    *("info", "errors", "error", "meta", "search_metadata", "statuses", "ids", "next_cursor"),
    *("feed", "posts", "records", "follows", "followers", "orderedItems"),
)
LINES_TO_ADD = {
    "posts": 'author_id = "…", posted_at = "…" and text = "…" with your columns\' names. If the'
    " posts are all by one account, name it under [inputs.owners]",
    "follows": 'follower_id = "…" and followee_id = "…" with your columns\' names',
}


def recognise(source: Source, roles: tuple[str, ...], hints: Hints) -> Reading | str:
    """How to read the source, or else why it is skipped."""
    found = _by_content(source, roles[0], hints)
    if isinstance(found, Reading) and not set(roles) & set(found.format.roles):
        [role] = found.format.roles
        return f"it holds {role} ({found.format.name}). Give it in inputs.{role}, or as --{role}"
    if isinstance(found, Reading) and found.doubt:
        raise InputError(f"{source.label}: {found.doubt}.")
    return found


def _by_content(source: Source, role: str, hints: Hints) -> Reading | str:
    if hints.select:
        return _as_table(source, iter([selected_grid(source, hints.select)]), role, hints)
    if UNRELATED_SUFFIX.match(source.suffix):
        return NOT_DATA
    if not source.size:
        return EMPTY
    if source.suffix in OTHER_ARCHIVE_SUFFIXES:
        return "this kind of archive is not opened. Unpack it"
    if is_repository(source):
        return Reading(BLUESKY_REPOSITORY, partial(read_repository, source))
    if (typed := typed_grids(source)) is not None:
        return _as_table(source, typed, role, hints)
    if not any(block and not block.isspace() for block in _head_then_all(source)):
        return EMPTY
    if json_records.is_json(source):
        return _as_json(source, role, hints)
    if graph := recognise_graph(source):
        return graph
    if source.head.lstrip().startswith(b"<"):
        return "it is XML, of which only GraphML and GEXF are read. Save it as CSV or JSON"
    found = _as_table(source, grids(source), role, hints)
    if isinstance(found, str) and b"\0" in source.head:
        return (
            "it is not text in UTF-8, UTF-16 or Windows-1252, or a table in Parquet, a workbook or"
            " SQLite. Have the program that wrote it save it as CSV in UTF-8"
        )
    return found


def _head_then_all(source: Source) -> Iterator[bytes]:
    yield source.head
    yield from source.blocks()


def _as_table(source: Source, ways: Iterator[Grid], role: str, hints: Hints) -> Reading | str:
    to_try, to_show = tee(ways)
    reading = recognise_table(source.label, to_try, hints)
    return reading or unknown_columns(columns_found(to_show), role)


def _as_json(source: Source, role: str, hints: Hints) -> Reading | str:
    if source.head.startswith(ARCHIVE_EXTRAS):
        return NO_POSTS_IN_PART
    read = json_records.reader_of(source)
    unknown: list[object] = []
    for record in json_records.first_records(source):
        # Columns that are named for this very file are read even from a known format.
        for format in () if hints.own_columns else JSON_FORMATS:
            if format.recognises(record):
                return Reading(format, read)
        if not _is_notice(record):
            unknown.append(record)
        if len(unknown) == RECORDS_TO_TRY:
            break
    if not unknown:
        return EMPTY
    if source.head.startswith(b"window."):
        return NO_POSTS_IN_PART
    if any(record and isinstance(record, dict) for record in unknown):
        return _as_table(source, iter([json_grid(unknown, read)]), role, hints)
    if ROW_OF_VALUES.match(source.head):
        return unknown_columns("none, as its rows are lists", role)
    if any(isinstance(record, str) and record.isdigit() for record in unknown):
        return Reading(ID_LIST, read)
    return _why_no_records(source, unknown)


def _why_no_records(source: Source, unknown: list[object]) -> str:
    if any(record is not None for record in unknown):
        return "its JSON holds no posts or accounts"
    if source.suffix in json_records.LINE_SUFFIXES and b"\n" not in source.head:
        return "its first line is not valid JSON, or is not finished"
    raise InputError(
        f"{source.label}, line 1: not valid JSON; it is cut off, corrupt or nested past the limit."
        " Fetch the file again, or remove it."
    )


def _is_notice(record: object) -> bool:
    if not isinstance(record, dict) or record.keys().isdisjoint(NOTICE_KEYS):
        return False
    parts = (part for key, part in record.items() if key != "errors")
    return "id" not in record and not any(isinstance(part, list) and part for part in parts)


def unknown_columns(found: str, role: str) -> str:
    """Why a table cannot be read, and the settings that would let it be."""
    return (
        f"its columns are not recognised (found: {found}). In study.toml, under [inputs.columns],"
        f" add the lines {LINES_TO_ADD[role]}. For any other shape, give a SELECT under"
        " [inputs.select], as docs/inputs.md shows"
    )
