"""The `[inputs]` section of `study.toml`."""

from typing import Annotated
from zoneinfo import available_timezones

from pydantic import BeforeValidator, Field, field_validator, model_validator

from tagspread.settings.section import Section

# TOML's integers are exact, so an id needs no quotes.
Account = Annotated[
    str,
    BeforeValidator(lambda value: str(value) if type(value) is int else value),
    Field(min_length=1),
]
Paths = Annotated[
    list[Annotated[str, Field(min_length=1)]],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]


class ColumnNames(Section):
    """Your tables' names for columns that are not recognised. An empty name leaves one out."""

    post_id: str | None = Field(None, description="The post's id.")
    author_id: str | None = Field(None, description="The author's id.")
    handle: str | None = Field(None, description="The author's handle.")
    posted_at: str | None = Field(None, description="The time of posting.")
    time_of_day: str | None = Field(None, description="The time of day, beside a mere date.")
    time_zone: str | None = Field(None, description="The zone or offset of each row's time.")
    text: str | None = Field(None, description="The post's text.")
    hashtags: str | None = Field(None, description="The post's hashtags.")
    links: str | None = Field(None, description="The post's expanded links.")
    item: str | None = Field(None, description="In an event log, the item that was taken up.")
    kind: str | None = Field(None, description="`repost` or `retweet`, `reply`, `quote` or other.")
    is_repost: str | None = Field(None, description="True or 1 for a repost.")
    reposted_post_id: str | None = Field(None, description="The id of a repost's original.")
    reposted_author_id: str | None = Field(None, description="The author of a repost's original.")
    follower_id: str | None = Field(None, description="The account that follows.")
    followee_id: str | None = Field(None, description="The account that is followed.")
    followed_at: str | None = Field(None, description="When a follow began.")
    unfollowed_at: str | None = Field(None, description="When a follow ended.")
    relation: str | None = Field(
        None, description="An edge's kind. Mentions, replies and the like are left out."
    )

    @property
    def names(self) -> dict[str, str]:
        """The names that are set."""
        given = ((ours, getattr(self, ours)) for ours in sorted(self.model_fields_set))
        return {ours: theirs for ours, theirs in given if isinstance(theirs, str)}


class ColumnSettings(ColumnNames):
    """Your tables' names for columns that are not recognised. An empty name leaves one out.

    A nested value is named by its dotted path, such as `user.id`.
    """

    files: dict[str, ColumnNames] = Field(
        {},
        description="Names for some files only, each set under a file's name, a folder or a glob:"
        ' `[inputs.columns."old/*.csv"]`.',
    )

    @model_validator(mode="before")
    @classmethod
    def _gather_files(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        files = {k: v for k, v in given.items() if isinstance(v, dict) and k != "files"}
        rest = {name: value for name, value in given.items() if name not in files}
        return rest | {"files": {**given.get("files", {}), **files}} if files else rest


class InputSettings(Section):
    """The collected files. Relative paths start at the study's folder."""

    posts: Paths = Field([], description="Files, folders or globs that hold posts.")
    follows: Paths = Field([], description="Files, folders or globs that hold follows.")
    users: Paths = Field(
        [], description="Tables of users' attributes: an id or a handle, then any columns."
    )
    egos: list[Account] = Field(
        [], description="Ids or handles of the egos. By default, all whose followees are listed."
    )
    exclude: list[Account] = Field(
        [],
        description="Ids or handles of accounts to leave out, such as bots. Their posts and follows"
        " are dropped, so they are neither egos nor sources.",
    )
    links: bool = Field(
        False, description="Whether to fill `post_links` even if no topic is made of links."
    )
    owners: dict[str, Account] = Field(
        {},
        description="For archives and lists that do not name their owner: a file's name, a folder"
        " or a glob, and the owner's id or handle.",
    )
    columns: ColumnSettings = Field(ColumnSettings(), description="Names of your tables' columns.")
    select: dict[str, str] = Field(
        {},
        description="For files of any other shape: a file's name, a folder or a glob, and a DuckDB"
        " SELECT that reads `$file` and gives a table of posts, events or follows.",
    )
    time_zone: str = Field("UTC", description="The zone of times that are written without one.")
    day_first: bool | None = Field(
        None,
        description="Whether 01/02/2024 is 1 February, in a file whose other dates do not tell.",
    )
    max_rejected_share: float = Field(
        0.05, ge=0, le=1, description="The run fails if more of a file's records are rejected."
    )

    @field_validator("time_zone")
    @classmethod
    def _is_known(cls, zone: str) -> str:
        if zone != "UTC" and zone not in available_timezones():
            raise ValueError(f'{zone} is no time zone; write one such as "Europe/Paris"')
        return zone
