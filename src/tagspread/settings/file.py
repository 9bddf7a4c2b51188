"""Reading and writing `study.toml`."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path

import charset_normalizer
import tomlkit
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from tomlkit.exceptions import TOMLKitError

from tagspread.errors import InputError
from tagspread.settings import Settings

NewInputs = Mapping[str, Sequence[str]]

TEMPLATE = """\
# A tagspread study. Every setting has a default, and `tagspread run` applies any change.
seed = 0

[inputs]
# Files, folders or globs. A relative path starts from this folder.
posts = []
follows = []

[topics]
# Every hashtag is a topic. To count several as one:
# giletsjaunes = ["giletjaune", "gj"]
"""


def read_settings(path: Path, new_inputs: NewInputs | None = None) -> Settings:
    """The file's settings, with any further input paths."""
    try:
        return Settings.model_validate(_document(path, new_inputs or {}).unwrap())
    except ValidationError as error:
        raise InputError(f"{path}: {_explain(error.errors()[0])}") from None


def with_inputs(path: Path, new_inputs: NewInputs) -> bytes:
    """The file with further input paths, its comments and layout kept."""
    return tomlkit.dumps(_document(path, new_inputs)).encode()


def _document(path: Path, new_inputs: NewInputs) -> tomlkit.TOMLDocument:
    encodings = ["utf_8", "utf_16", "cp1252"]
    text = charset_normalizer.from_path(path, cp_isolation=encodings, threshold=1.0).best()
    if text is None:
        raise InputError(f"{path} is not text. Save it as UTF-8.")
    try:
        document = tomlkit.parse(str(text))
    except TOMLKitError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Text goes in straight quotes, a path with"
            " backslashes in single ones, and decimals take a point."
        ) from None
    for kind, paths in new_inputs.items():
        inputs = document.setdefault("inputs", {})
        known = inputs.setdefault(kind, []) if isinstance(inputs, dict) else None
        if isinstance(known, list):
            known.extend([path for path in dict.fromkeys(paths) if path not in known])
        elif isinstance(known, str):
            inputs[kind] = list(dict.fromkeys([known, *paths]))
    return document


def _explain(error: ErrorDetails) -> str:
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
