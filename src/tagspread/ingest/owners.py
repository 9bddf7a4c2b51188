"""Whose list or archive a file is, when its records do not say."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import TypeVar

from tagspread.errors import InputError

Value = TypeVar("Value")

LIST_WORD = re.compile(r"(?<![a-z])(followers?|followings?|followees?|follows|friends?)(?![a-z])")
# Suffixes, dates, page numbers and the words that collectors put around an owner's name.
DECORATION = re.compile(
    r"(\.(jsonl?|ndjson|js|csv|tsv|txt|parquet|xlsx?|gz|zstd?|bz2|xz))+$"
    r"|(?<!\d)20\d\d-\d\d-\d\d(?!\d)"
    r"|(?<![a-z0-9])((page|part|p)[ _-]?\d+|page|ids?|list|of|user|accounts|get)(?![a-z0-9])"
)
OWNER = re.compile(r"(\d+)(?:[ _.-]+\d{1,3})?|@?([a-z_][\w.@-]*)")


def setting_for(path: str, values: Mapping[str, Value]) -> Value | None:
    """The value set for the file or a folder above it. The longest pattern that fits wins."""
    for pattern in sorted(values, key=lambda pattern: (-len(pattern), pattern)):
        tail = "/" + pattern.removeprefix("./").strip("/")
        if f"{tail}/" in f"/{path}/" or fnmatchcase(f"/{path}", f"*{tail}"):
            return values[pattern]
    return None


def owner_in_name(path: str, is_list: bool) -> str | None:
    """The id or handle in a name: `123_following.json`, `friends/123.txt` or `123/friends.txt`.

    Unless the file can only be a list, its name or its folder's must say that it is one.
    """
    file = PurePosixPath(path.lower())
    if not (is_list or is_named_as_list(path)):
        return None
    rest = LIST_WORD.sub("", DECORATION.sub("", file.name)).strip(" _.-")
    if not rest:
        return file.parent.name if file.parent.name.isdigit() else None
    found = OWNER.fullmatch(rest)
    return found and (found[1] or found[2])


def is_named_as_list(path: str) -> bool:
    """Whether the file's name or its folder's speaks of followers or followees."""
    file = PurePosixPath(path.lower())
    return bool(LIST_WORD.search(file.name) or LIST_WORD.fullmatch(file.parent.name))


def lists_followers(path: str) -> bool:
    """Whether the file's name, or else its folder's, says that it lists the owner's followers."""
    file = PurePosixPath(path.lower())
    words = LIST_WORD.findall(file.name) or LIST_WORD.findall(file.parent.name)
    return bool(words) and all(word.startswith("follower") for word in words)


def missing_owner(path: str) -> InputError:
    """The error for a list or an archive that could be anyone's."""
    return InputError(
        f"{path} does not say whose it is. In study.toml, under [inputs.owners], add the line"
        f' "{PurePosixPath(path).name}" = "…" with the id of the account. If one of its'
        " columns names the account, set follower_id and followee_id under [inputs.columns]."
    )
