"""Telling a source's format from its content, or saying why it is of no use."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from tagspread.errors import InputError
from tagspread.ingest import json_records
from tagspread.ingest.columns import Reading, recognise_header, recognise_table
from tagspread.ingest.formats import BLUESKY_REPOSITORY, ID_LIST, JSON_FORMATS
from tagspread.ingest.repositories import is_repository, read_repository
from tagspread.ingest.saved_cells import (
    PARQUET_SUFFIXES,
    SHEET_SUFFIXES,
    columns_found,
    json_grid,
    shown,
)
from tagspread.ingest.sources import Source

UNRELATED_SUFFIX = re.compile(
    r"\.(md|rst|html?|css|svg|pdf|docx?|png|jpe?g|gif|webp|ico|mp[34]|mov|ttf|woff2?|eot|py|r|rmd"
    r"|sh|ipynb|toml|ya?ml|duckdb)$"
)
OTHER_ARCHIVE_SUFFIXES = (".tar", ".tgz", ".xz", ".7z", ".rar", ".zip")
# Parts of an X archive that look like posts, and are none that others saw.
ARCHIVE_EXTRAS = (b"window.YTD.deleted_", b"window.YTD.tweet_headers")
RECORDS_TO_TRY = 1000
EMPTY = "it is empty"
# A record with one of these keys and no post is a stream's notice, an API's error or an empty page.
NOTICE_KEYS = (
    *("delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"),
    *("info", "errors", "error", "meta", "search_metadata", "statuses", "ids", "next_cursor"),
    *("feed", "posts", "records", "follows", "followers"),
)
LINES_TO_ADD = {
    "posts": 'author_id = "…", posted_at = "…" and text = "…"',
    "follows": 'follower_id = "…" and followee_id = "…"',
}


def recognise(
    source: Source, roles: tuple[str, ...], mapped: Mapping[str, str], named: bool
) -> Reading | str:
    """How to read the source, or else why it is skipped."""
    if UNRELATED_SUFFIX.match(source.suffix):
        return "it is not a data file"
    if not source.size:
        return EMPTY
    if source.suffix in OTHER_ARCHIVE_SUFFIXES:
        return "this kind of archive is not opened. Unpack it"
    if is_repository(source):
        return Reading(BLUESKY_REPOSITORY, partial(read_repository, source))
    is_text = source.suffix not in (*PARQUET_SUFFIXES, *SHEET_SUFFIXES)
    if is_text and not any(block.strip() for block in _head_then_all(source)):
        return EMPTY
    if is_text and json_records.is_json(source):
        found = _recognise_json(source, roles[0], mapped)
    elif not (found := recognise_table(source, mapped, named) or ""):
        if is_text and b"\0" in source.head[:1000]:
            return "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8"
        return unknown_columns(columns_found(source), roles[0])
    if isinstance(found, Reading) and not set(roles) & set(found.format.roles):
        [role] = found.format.roles
        return f"it holds {role} ({found.format.name}). Give it as --{role}"
    return found


def _head_then_all(source: Source) -> Iterator[bytes]:
    yield source.head
    yield from source.blocks()


def _recognise_json(source: Source, role: str, mapped: Mapping[str, str]) -> Reading | str:
    if source.head.startswith(ARCHIVE_EXTRAS):
        return "it holds no published posts"
    is_document = json_records.is_document(source)
    read = partial(json_records.read_document if is_document else json_records.read_lines, source)
    unknown: list[object] = []
    for record in json_records.first_records(source):
        for format in JSON_FORMATS:
            if format.recognises(record):
                return Reading(format, read)
        if not _is_notice(record):
            unknown.append(dict.fromkeys(record) if isinstance(record, dict) else record)
        if len(unknown) == RECORDS_TO_TRY:
            break
    if keys := next(
        (list(record) for record in unknown if record and isinstance(record, dict)), None
    ):
        reading = recognise_header(source, json_grid(keys, read), mapped)
        return reading or unknown_columns(shown(keys), role)
    if not unknown:
        return EMPTY
    if any(isinstance(record, str) and record.isdigit() for record in unknown):
        return Reading(ID_LIST, read)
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
        f" add the lines {LINES_TO_ADD[role]} with your columns' names"
    )
