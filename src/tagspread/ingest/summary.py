"""What the user is told about the input after it is read."""

from collections.abc import Iterator, Mapping

from tagspread.settings.inputs import InputSettings
from tagspread.warehouse.database import Database

RESOLUTIONS = {1: "second", 60: "minute", 3600: "hour", 86400: "day"}
# Beyond so many skipped files, the rest are only counted.
MAX_WARNINGS = 5


def summary(
    db: Database, totals: Mapping[str, int], files_parsed: int, inputs: InputSettings
) -> Iterator[str]:
    """Notes on what was read, what was assumed or left out, and how much the data can tell."""
    yield (
        f"Read {totals['posts']:,} posts and {totals['follows']:,} follows from"
        f" {_count(totals['files'], 'file')} ({files_parsed:,} new or changed), with"
        f" {_count(totals['duplicates'], 'duplicate')} and {_count(totals['notices'], 'notice')}."
    )
    db.view("ingest/unread_files")
    for remark in db.fetch("ingest/remarks").to_pylist():
        others = f" and {remark['files'] - 1:,} more" if remark["files"] > 1 else ""
        yield f"{remark['path']}{others}: {remark['remark']}"
    yield from (f"Warning: {warning}" for warning in _warnings(db, inputs))
    measures = db.fetch("ingest/fitness_summary").to_pylist()
    yield _fitness({row["measure"]: row["value"] for row in measures})
    yield from (row["caution"] for row in measures if row["caution"])


def _warnings(db: Database, inputs: InputSettings) -> Iterator[str]:
    unread = db.fetch("ingest/unread_files").to_pylist()
    for file in unread[:MAX_WARNINGS]:
        yield f"{file['path']} was skipped: {file['skipped_because']}."
    if len(unread) > MAX_WARNINGS:
        yield f"{len(unread):,} files like these were skipped. The table input_files lists them."
    for stray in db.fetch("ingest/stray_dates").to_pylist():
        yield (
            f"more than a year parts {_count(stray['posts'], 'post')} from all the rest, such as"
            f" {stray['post_id']} on {stray['day']}. Check that those dates are right."
        )
    if inputs.exclude:
        for name in db.fetch("ingest/unknown_exclusions")["spelling"].to_pylist():
            yield f"inputs.exclude names {name}, which matches no account."
    if inputs.users:
        for table in db.fetch("ingest/unmatched_users").to_pylist():
            yield (
                f"{table['path']} has {_count(table['rows'], 'row')} about nobody in the posts or"
                f" follows, such as line {table['line']} ({table['user_id']})."
            )


def _fitness(value: dict[str, float]) -> str:
    parts = [_count(int(value["egos"]), "ego")]
    if value["posts"] and value["egos"]:
        parts.append(f"{value['followee_coverage']:.0%} of their followees observed")
    if value["posts"]:
        parts.append(f"{value['untagged_share']:.0%} of posts untagged")
        parts.append(f"times to the {RESOLUTIONS[int(value['time_resolution_seconds'])]}")
    return f"Data fitness: {', '.join(parts)}."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
