"""What the user is told about the input after it is read."""

from tagspread.warehouse.context import Build

RESOLUTIONS = {1: "second", 60: "minute", 3600: "hour", 86400: "day"}


def summarise(build: Build, files_parsed: int) -> None:
    """Note what was read, what was assumed, and how much the data can tell."""
    [totals] = build.db.fetch("ingest/totals").to_pylist()
    build.note(
        f"Read {totals['posts']:,} posts and {totals['follows']:,} follows from"
        f" {_count(totals['files'], 'file')} ({files_parsed:,} new or changed), with"
        f" {_count(totals['duplicates'], 'duplicate')} and {_count(totals['notices'], 'notice')}."
    )
    for remark in build.db.fetch("ingest/remarks").to_pylist():
        others = f" and {remark['files'] - 1:,} more" if remark["files"] > 1 else ""
        build.note(f"{remark['path']}{others}: {remark['remark']}")
    measures = build.db.fetch("ingest/fitness_summary").to_pylist()
    build.note(_fitness({row["measure"]: row["value"] for row in measures}))
    for row in measures:
        if row["caution"]:
            build.note(row["caution"])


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
