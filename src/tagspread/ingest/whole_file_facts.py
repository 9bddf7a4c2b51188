"""What only a whole file tells: the order of day and month, its owner, whether ids are intact."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest.formats import ARCHIVE_ACCOUNT
from tagspread.ingest.owners import lists_followers, missing_owner, owner_in_name, setting_for
from tagspread.ingest.saved_cells import rounded_id
from tagspread.settings.inputs import InputSettings

# A row of `sql/ingest/source_facts.sql`.
Facts = Mapping[str, Any]

SETTLED = pa.schema(
    {
        "place": pa.int32(),
        "month_first": pa.bool_(),
        "date_only": pa.bool_(),
        "owner_id": pa.string(),
        "owner_from_name": pa.bool_(),
        "lists_followers": pa.bool_(),
    }
)
# One real id in 1,000 ends in three zeros.
PADDED_IDS_TO_REFUSE = 5


def settle_sources(facts: pa.Table, inputs: InputSettings) -> pa.Table:
    """Add to each source's facts how its items are to be read.

    That is the order of day and month, the owner, and `place`, the source's rank by path.
    """
    sources = facts.to_pylist()
    archives = _archive_owners(sources)
    settled = []
    for place, source in enumerate(sources):
        _refuse_rounded_ids(source)
        owner, from_name = _owner(source, inputs, archives)
        settled.append(
            {
                "place": place,
                "month_first": _is_month_first(source, inputs.day_first),
                # A spreadsheet drops the time of the odd post made at midnight.
                "date_only": 2 * source["dates_only"] >= source["post_items"] > 0,
                "owner_id": owner,
                "owner_from_name": from_name,
                "lists_followers": source["accounts"] > 0 and lists_followers(source["path"]),
            }
        )
    for name, column in zip(
        SETTLED.names, pa.Table.from_pylist(settled, SETTLED).columns, strict=True
    ):
        facts = facts.append_column(name, column)
    return facts


def _refuse_rounded_ids(source: Facts) -> None:
    if source["rounded_line"]:
        raise rounded_id(source["path"], source["rounded_line"], source["rounded_id"])
    if (
        source["padded_ids"] == source["long_ids"] >= PADDED_IDS_TO_REFUSE
        and source["least_long_id"] != source["greatest_long_id"]
    ):
        raise InputError(
            f"{source['path']}: every long id ends in zeros, as {source['greatest_long_id']} does,"
            " so a spreadsheet has rounded them. Export the column as text from the original data."
        )


def _is_month_first(source: Facts, day_first: bool | None) -> bool:
    day, month = source["day_first_line"], source["month_first_line"]
    if day and month:
        raise InputError(
            f"{source['path']}: line {day} has the day first and line {month} the month. Write the"
            " dates as 2024-02-01."
        )
    if day or month or not source["ambiguous_line"]:
        return bool(month)
    if day_first is None:
        raise InputError(
            f"{source['path']}, line {source['ambiguous_line']}: day and month cannot be told"
            " apart. In study.toml, under [inputs], add day_first = true or day_first = false."
        )
    return not day_first


def _archive_owners(sources: Sequence[Facts]) -> dict[PurePosixPath, str]:
    return {
        PurePosixPath(source["path"]).parent: source["first_account"]
        for source in sources
        if source["format"] == ARCHIVE_ACCOUNT.name
    }


def _owner(
    source: Facts, inputs: InputSettings, archives: Mapping[PurePosixPath, str]
) -> tuple[str | None, bool]:
    """The owner of the records that name none, and whether it comes from the file's name."""
    is_list = source["ownerless"] and source["gives_follows"]
    if not (source["authorless"] or is_list) or source["format"] == ARCHIVE_ACCOUNT.name:
        return None, False
    path, needs_owner = source["path"], source["authorless"] or source["needs_owner"]
    owner = setting_for(path, inputs.owners)
    if source["format"].startswith("X archive"):
        owner = archives.get(PurePosixPath(path).parent, owner)
    elif owner is None and (named := owner_in_name(path, needs_owner)):
        return named, True
    if owner is None and needs_owner:
        raise missing_owner(path)
    return owner, False
