"""From the collected files to posts and follows."""

from tagspread.assets.steps import Build, step
from tagspread.ingest.discovery import inputs_version
from tagspread.ingest.merging import write_inputs
from tagspread.ingest.tables import (
    DATA_FITNESS,
    EGOS,
    FOLLOWS,
    INPUT_FILES,
    POST_LINKS,
    POST_TAGS,
    POSTS,
    REJECTED_RECORDS,
    REPOST_PARENTS,
    USER_ATTRIBUTES,
    USERS,
)


@step(
    makes=[
        POSTS,
        POST_TAGS,
        POST_LINKS,
        REPOST_PARENTS,
        FOLLOWS,
        USERS,
        USER_ATTRIBUTES,
        EGOS,
        INPUT_FILES,
        REJECTED_RECORDS,
        DATA_FITNESS,
    ],
    settings=["inputs"],
    uses=["collect.__init__", "collect.records", "collect.repository"],
    watches=inputs_version,
)
def ingest(build: Build) -> None:
    """The collected files, in any known format, with every record accounted for."""
    write_inputs(build)
