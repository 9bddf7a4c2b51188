"""The accounts that a collection starts from, as people name them."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from tagspread.collect.bluesky import HANDLE, Bluesky
from tagspread.collect.records import DID
from tagspread.errors import InputError
from tagspread.text import text_of

LIST, STARTER_PACK = "app.bsky.graph.list", "app.bsky.graph.starterpack"
ACTOR, KEY = r"(?P<actor>[^/?#\s]+)", r"(?P<key>[\w.:~-]+)"
SITE = r"(?:https?://)?(?:www\.)?bsky\.app"
# The web addresses and the protocol's own addresses, each with the kind of record that it names.
ADDRESSES = {
    re.compile(rf"{pattern}/?(?:[?#].*)?"): kind
    for pattern, kind in (
        (rf"{SITE}/profile/{ACTOR}/lists/{KEY}", LIST),
        (rf"{SITE}/(?:starter-pack|start)/{ACTOR}/{KEY}", STARTER_PACK),
        (rf"at://{ACTOR}/{LIST}/{KEY}", LIST),
        (rf"at://{ACTOR}/{STARTER_PACK}/{KEY}", STARTER_PACK),
        (rf"(?:{SITE}/profile/|at://|@)?{ACTOR}", None),
    )
}
# Bluesky's app wraps a handle in marks of writing direction, which are copied along with it.
INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
SEPARATORS = ",;\t|"
COMMENT = re.compile(r"^\s*#(?![,;\t|]).*|\s#\s[^,;\t|]*$")
SEED_HEADING = re.compile(r"handle|did|account|user|seed|profile|bluesky|bsky", re.IGNORECASE)
ADVICE = (
    "Give a whole handle such as alice.bsky.social, a DID, or the bsky.app address of a profile,"
    " a list or a starter pack."
)


def seed_name(text: str) -> str:
    """A seed as `study.toml` keeps it: a handle, a DID, or an address that starts with `at://`."""
    if name := _parsed(text):
        return name
    raise InputError(f"{text!r} is no Bluesky account. {ADVICE}")


def read_seeds(path: Path) -> list[str]:
    """The seeds in a text file with one to a line, or in one column of a CSV file."""
    if not path.is_file():
        raise InputError(f"{path}: no such file. Check the path.")
    text = text_of(path.read_bytes())
    if text is None or "\0" in text:
        raise InputError(f"{path} is not text. Save it as CSV or plain text, in UTF-8.")
    lines = [COMMENT.sub("", line) for line in text.splitlines()]
    separator = max(SEPARATORS, key="".join(lines).count)
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{path} is no list of accounts: {error}.") from None
    seeds = []
    for line, cell in _seed_cells(rows):
        if not (name := _parsed(cell)):
            raise InputError(f"{path}, line {line}: {cell!r} is no Bluesky account. {ADVICE}")
        seeds.append(name)
    if not seeds:
        raise InputError(f"{path} names no Bluesky account. {ADVICE}")
    return seeds


async def look_up(bluesky: Bluesky, name: str) -> list[str]:
    """The DIDs that a seed stands for."""
    if not name.startswith("at://"):
        return [await bluesky.did_of(name)]
    actor, kind, key = name.removeprefix("at://").split("/")
    uri = f"at://{await bluesky.did_of(actor)}/{kind}/{key}"
    return await bluesky.members(uri if kind == LIST else await bluesky.list_of_starter_pack(uri))


def _seed_cells(rows: list[list[str]]) -> Iterator[tuple[int, str]]:
    """The filled cells of the column that a header names, or else of each that holds an account."""
    first = next((index for index, row in enumerate(rows) if any(map(_parsed, row))), len(rows))
    columns = sorted({i for row in rows for i, cell in enumerate(row) if _parsed(cell)})
    start = 0
    for index, row in enumerate(rows[:first]):
        if named := [i for i in columns if i < len(row) and SEED_HEADING.search(row[i])]:
            start, heading = index + 1, named[:1]
    for line, row in enumerate(rows[start:], start=start + 1):
        cells = (row[i] for i in (heading if start else columns) if i < len(row))
        yield from ((line, cell) for cell in cells if cell.strip())


def _parsed(text: str) -> str | None:
    text = INVISIBLE.sub("", text).strip().rstrip(",;")
    for pattern, kind in ADDRESSES.items():
        if found := pattern.fullmatch(text):
            actor = found["actor"] if DID.fullmatch(found["actor"]) else unquote(found["actor"])
            if not DID.fullmatch(actor) and not HANDLE.fullmatch(actor := actor.lower()):
                return None
            return f"at://{actor}/{kind}/{found['key']}" if kind else actor
    return None
