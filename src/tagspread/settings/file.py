"""Reading and writing `study.toml`."""

import difflib
from collections.abc import Mapping
from pathlib import Path

import tomlkit
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from tomlkit.exceptions import TOMLKitError

from tagspread.errors import InputError
from tagspread.settings import Settings
from tagspread.text import text_of

# By a name such as `inputs.posts`. A list adds to the one in the file; any other value replaces.
Changes = Mapping[str, object]

TEMPLATE = """\
# A tagspread study. Every setting has a default, and `tagspread run` applies any change.
seed = 0

[inputs]
# Files, folders or globs. A relative path starts from this folder.
posts = []
follows = []

[topics]
# Every hashtag is a topic. To merge several, or to add a family, a domain or a phrase:
# giletsjaunes = ["giletjaune", "gj"]
# "*iran*" = []
# "nytimes.com" = []
# "middle class" = []
"""


def read_settings(path: Path, changes: Changes | None = None) -> Settings:
    """The file's settings, with any changes."""
    try:
        return Settings.model_validate(_document(path, changes or {}).unwrap())
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error.errors()[0])}") from None


def with_changes(path: Path, changes: Changes) -> bytes:
    """The file with these changes, its comments and layout kept."""
    return tomlkit.dumps(_document(path, changes)).encode()


def _document(path: Path, changes: Changes) -> tomlkit.TOMLDocument:
    text = text_of(path.read_bytes())
    if text is None:
        raise InputError(f"{path} is not text. Save it as UTF-8.")
    try:
        document = tomlkit.parse(text)
    except TOMLKitError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Text goes in straight quotes, a path with"
            " backslashes in single ones, and decimals take a point."
        ) from None
    for name, value in changes.items():
        heading, key = name.split(".")
        section = document.setdefault(heading, {})
        if isinstance(section, dict):  # if not, validation says so
            section[key] = _merged(section.get(key, []), value)
    return document


def _merged(old: object, new: object) -> object:
    if not isinstance(new, list):
        return new
    known = old if isinstance(old, list) else [old]
    known.extend([item for item in dict.fromkeys(new) if item not in known])
    return known


def explain(error: ErrorDetails) -> str:
    """What is wrong with a setting, in a sentence for whoever wrote it."""
    name = ".".join(str(part) for part in error["loc"] if isinstance(part, str))
    if error["type"] != "extra_forbidden":
        cause = error["msg"].removeprefix("Value error, ")
        return f"{name} = {error['input']!r} cannot be used: {cause[0].lower()}{cause[1:]}."
    known = _names(Settings)
    # A setting under the wrong heading is as common as a wrong spelling.
    misplaced = [full for full in known if full.rpartition(".")[2] == str(error["loc"][-1]).lower()]
    close = misplaced or difflib.get_close_matches(name.lower(), known, n=1)
    return f"there is no setting {name}." + (f" Did you mean {close[0]}?" if close else "")


def _names(model: type[BaseModel], prefix: str = "") -> list[str]:
    names = []
    for name, field in model.model_fields.items():
        names.append(prefix + name)
        if isinstance(field.default, BaseModel):
            names += _names(type(field.default), f"{prefix}{name}.")
    return names
