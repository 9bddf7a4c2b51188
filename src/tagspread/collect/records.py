"""Bluesky's records: what the collector needs to know of one, and the line that it writes for it.

Anyone can put anything in their own repository, so no field is taken on trust.
"""

import base64
import json
import re
import unicodedata
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any

import libipld

from tagspread.collect.repository import CID_BYTES, Record

DID = re.compile(r"did:[a-z]+:[A-Za-z0-9._:%-]{0,250}[A-Za-z0-9._-]")
PATH = re.compile(r"[a-z.]+/[A-Za-z0-9._:~-]{1,512}")
POST_URI = re.compile(rf"at://({DID.pattern})/(app\.bsky\.feed\.post/[A-Za-z0-9._:~-]{{1,512}})")
OPT_OUT_LABEL = "!no-unauthenticated"
# A clock that was never set gives 1970 or the year 1, and no social network is older than this.
EARLIEST = datetime(1990, 1, 1, tzinfo=UTC)
USUAL_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)")
HASH_SIGN = re.compile(r"(?<![\w&])[#＃](?=(\S{1,640}))")


def field(value: object, *keys: str) -> Any:
    """What lies under these keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def matching(pattern: re.Pattern[str], value: object) -> str | None:
    """The value, if it is text of that form."""
    return value if isinstance(value, str) and pattern.fullmatch(value) else None


def created_at(record: Record) -> datetime | None:
    """The time that the record's author declared, if it is a possible one."""
    try:
        time = datetime.fromisoformat(record["createdAt"])
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return time if time >= EARLIEST else None


def plain_time(declared: str, time: datetime, seen_at: datetime) -> str:
    """The declared time, unless it is oddly spelled or is later than the record was first seen."""
    is_sound = time <= seen_at and USUAL_TIME.fullmatch(declared)
    return declared if is_sound else min(time, seen_at).isoformat()


def opts_out(labels: object) -> bool:
    """Whether the labels ask that an account be not shown to readers who are logged out."""
    return any(
        field(label, "val") == OPT_OUT_LABEL and not field(label, "neg") for label in _list(labels)
    )


def without_text(post: Record, *, keep_links: bool = False) -> Record:
    """A post's time, its hashtags, and whether it is a reply or a quote."""
    features = [
        feature
        for facet in _list(post.get("facets"))
        for feature in _list(field(facet, "features"))
    ]
    tags = [*(field(feature, "tag") for feature in features), *_list(post.get("tags"))]
    if post.get("facets") is None and post.get("tags") is None:
        tags = _hashtags_in(str(post.get("text")))
    kept: Record = {key: post[key] for key in ("$type", "createdAt") if key in post}
    kept["tags"] = [tag for tag in tags if isinstance(tag, str)]
    if parent := matching(POST_URI, field(post, "reply", "parent", "uri")):
        kept["reply"] = {"parent": {"uri": parent}}
    if field(post, "embed", "record") is not None:
        kept["embed"] = {"record": {}}
    links = [field(feature, "uri") for feature in features]
    links.append(field(post, "embed", "external", "uri"))
    if keep_links and (links := [link for link in links if isinstance(link, str)]):
        link_type = "app.bsky.richtext.facet#link"
        kept["facets"] = [{"features": [{"$type": link_type, "uri": link} for link in links]}]
    return kept


def record_event(kind: str, did: str, path: str, record: Record, seen_at: datetime) -> Record:
    """A record as Jetstream would announce it, had it been made when it was first seen."""
    collection, _, key = path.partition("/")
    commit = {"operation": "create", "collection": collection, "rkey": key, "record": record}
    return {"did": did, "time_us": _microseconds(seen_at), "kind": kind, "commit": commit}


def handle_event(did: str, handle: str, seen_at: datetime) -> Record:
    """An account's handle, as Jetstream would announce it."""
    identity = {"did": did, "handle": handle}
    return {"did": did, "time_us": _microseconds(seen_at), "kind": "identity", "identity": identity}


def as_json(value: Record) -> str:
    """The value on one line, with links and bytes written as the protocol writes them in JSON."""
    return _ENCODER.encode(value)


def _link_or_bytes(value: bytes) -> Record:
    # libipld gives both as bytes. These are the starts of CIDs of records and of pictures.
    if len(value) == CID_BYTES and value.startswith((b"\x01\x71\x12\x20", b"\x01\x55\x12\x20")):
        return {"$link": libipld.encode_cid(value)}
    return {"$bytes": base64.b64encode(value).decode().rstrip("=")}


_ENCODER = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, separators=(",", ":"), default=_link_or_bytes
)


def _hashtags_in(text: str) -> list[str]:
    """Some programs post without marking hashtags, and ingest then finds them in the text."""
    words = ("".join(takewhile(_is_in_hashtag, rest)) for rest in HASH_SIGN.findall(text))
    return [word for word in words if any(map(str.isalpha, word))]


def _is_in_hashtag(character: str) -> bool:
    return character == "_" or unicodedata.category(character)[0] in "LMN"


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _microseconds(time: datetime) -> int:
    return round(time.timestamp() * 1_000_000)
