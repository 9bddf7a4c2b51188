"""The `[inputs]` section of `study.toml`."""

from pydantic import Field

from tagspread.settings.section import Section


class InputSettings(Section):
    """The collected files."""

    posts: list[str] = Field([], description="Files, folders or globs that hold posts.")
    follows: list[str] = Field([], description="Files, folders or globs that hold follows.")
