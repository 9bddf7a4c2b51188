"""Bluesky's repository (CAR) files, read as the records that `listRecords` would give."""

from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from tagspread.collect.records import as_json
from tagspread.collect.repository import PROFILE, DamagedRepositoryError, Repository
from tagspread.ingest.json_records import RECORDS_PER_BATCH, SCHEMA
from tagspread.ingest.sources import Source


def is_repository(source: Source) -> bool:
    """Whether the source has the name that Bluesky gives to an exported repository."""
    return source.suffix == ".car"


def read_repository(source: Source) -> Iterator[pa.Table]:
    """The posts, reposts and follows, numbered in the order of their paths."""
    with source.blamed(DamagedRepositoryError, RecursionError), source.seekable() as file:
        repository = Repository(file)
        did = repository.commit().did
        _, blocks = repository.walk()
        blocks.pop(PROFILE, None)
        lines = enumerate(
            (
                as_json({"uri": f"at://{did}/{path}", "value": repository.record(block)}) + "\n"
                for path, block in blocks.items()
            ),
            start=1,
        )
        while batch := list(islice(lines, RECORDS_PER_BATCH)):
            yield pa.table(list(zip(*batch, strict=True)), schema=SCHEMA)
