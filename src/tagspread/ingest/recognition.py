"""Telling a source's format from its content, or saying why it is of no use."""

from collections.abc import Mapping
from functools import partial
from itertools import islice

from tagspread.errors import InputError
from tagspread.ingest.columns import Reading, recognise_table
from tagspread.ingest.formats import ID_LIST, JSON_FORMATS
from tagspread.ingest.json_records import LINE_SUFFIXES, first_records, is_json, read_json
from tagspread.ingest.sources import Source
from tagspread.ingest.user_tables import PARQUET_SUFFIXES, SHEET_SUFFIXES, columns_found

UNRELATED_SUFFIXES = frozenset(
    [
        ".md",
        ".rst",
        ".html",
        ".htm",
        ".css",
        ".svg",
        ".pdf",
        ".doc",
        ".docx",
        ".png",
        ".jpg",
        ".jpeg",
        ".gif",
        ".webp",
        ".ico",
        ".mp3",
        ".mp4",
        ".mov",
        ".ttf",
        ".woff",
        ".woff2",
        ".eot",
        ".py",
        ".r",
        ".rmd",
        ".sh",
        ".ipynb",
        ".toml",
        ".yml",
        ".yaml",
        ".duckdb",
    ]
)
# These may well hold data, which must not go missing quietly.
OTHER_ARCHIVE_SUFFIXES = (".tar", ".tgz", ".xz", ".7z", ".rar", ".zip")
# Parts of an X archive that look like posts or follows, and are neither.
ARCHIVE_EXTRAS = (b"window.YTD.deleted_tweet", b"window.YTD.tweet_headers")
RECORDS_TO_TRY = 1000
EMPTY = "it is empty"
# A record with one of these keys and no post is a stream's notice, an API's error or an empty page.
NOTICE_KEYS = frozenset(
    [
        "delete",
        "limit",
        "scrub_geo",
        "status_withheld",
        "user_withheld",
        "disconnect",
        "warning",
        "info",
        "errors",
        "error",
        "meta",
        "search_metadata",
        "statuses",
        "ids",
        "next_cursor",
        "feed",
        "posts",
        "records",
        "follows",
        "followers",
    ]
)

EXAMPLES = {
    "posts": 'author_id = "…", posted_at = "…" and text = "…"',
    "follows": 'follower_id = "…" and followee_id = "…"',
}


def recognise(
    source: Source, roles: tuple[str, ...], mapped: Mapping[str, str], named: bool
) -> Reading | str:
    """How to read the source, or else why it is skipped."""
    if source.suffix in OTHER_ARCHIVE_SUFFIXES:
        raise InputError(
            f"{source.label}: this kind of archive is not read. Unpack it, or remove it."
        )
    if source.suffix in UNRELATED_SUFFIXES:
        return "it is not a data file"
    is_text = source.suffix not in (*PARQUET_SUFFIXES, *SHEET_SUFFIXES)
    if is_text and not source.head.strip() and source.size < 2**10:
        return EMPTY
    if is_text and is_json(source):
        found = _recognise_json(source)
    else:
        found = recognise_table(source, mapped, named) or _unknown_table(source, roles, is_text)
    if isinstance(found, Reading) and not set(roles) & set(found.format.roles):
        [role] = found.format.roles
        return f"it holds {role} ({found.format.name}). Give it as --{role}"
    return found


def _recognise_json(source: Source) -> Reading | str:
    if source.head.startswith(ARCHIVE_EXTRAS):
        return "it holds no published posts"
    records = []
    for record in islice(first_records(source), RECORDS_TO_TRY):
        is_id = isinstance(record, int) or (isinstance(record, str) and record.isdigit())
        formats = [ID_LIST] if is_id else (f for f in JSON_FORMATS if f.recognises(record))
        for format in formats:
            return Reading(format, partial(read_json, source))
        records.append(list(record) if isinstance(record, dict) else record and [])
    keys = next((keys for keys in records if keys), None)
    if all(keys and NOTICE_KEYS.intersection(keys) for keys in records):
        return EMPTY
    if keys is None and records[0] is None:
        if source.suffix in LINE_SUFFIXES and len(records) == 1 and b"\n" not in source.head:
            return "its first line is not finished"
        raise InputError(
            f"{source.label}, line 1: not valid JSON; it is cut off, corrupt or nested past the"
            " limit. Fetch the file again, or remove it."
        )
    shown = ", ".join(repr(key[:40])[1:-1] for key in (keys or ["none"])[:12])
    return f"its JSON is of no known format (keys: {shown}). Save the posts as a CSV table"


def _unknown_table(source: Source, roles: tuple[str, ...], is_text: bool) -> str:
    if is_text and b"\0" in source.head[:100]:
        return "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8"
    return (
        f"its columns are not recognised (found: {columns_found(source)}). In study.toml, under"
        f" [inputs.columns], add the lines {EXAMPLES[roles[0]]} with your columns' names"
    )
