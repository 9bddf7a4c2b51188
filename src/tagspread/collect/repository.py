"""An account's repository, as the CAR file that `com.atproto.sync.getRepo` returns.

The file holds blocks, each named by a hash of its content: a commit, the nodes of a search tree,
and the records to which the tree's keys lead. A server that is asked only for what is new leaves
out the blocks that it has sent before, and says nothing of deletions. They show once the new nodes
are joined to an outline of the earlier tree.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

import libipld

POST = "app.bsky.feed.post/"
REPOST = "app.bsky.feed.repost/"
FOLLOW = "app.bsky.graph.follow/"
PROFILE = "app.bsky.actor.profile/self"
WANTED = tuple(prefix.encode() for prefix in (POST, REPOST, FOLLOW, PROFILE))

# Every block of a repository is named by a CID of this length, which ends in a SHA-256 hash.
CID_BYTES = 36
# So much of the hash tells one account's blocks apart, and keeps outlines small.
NAME_BYTES = 8
# Both are above what the protocol allows.
MAX_BLOCK_BYTES = 5 * 2**20
MAX_KEY_BYTES = 1024
LENGTH_BYTES = 4

# For each node of a tree, by name: the names of its subtrees and the paths of its wanted records.
Outline = dict[int, list[int | str]]
Record = dict[str, Any]


class DamagedRepositoryError(ValueError):
    """The file is cut off, is no repository, or lacks a block that it refers to."""


@dataclass(frozen=True)
class Commit:
    """The state of a repository. A later state has a `revision` that sorts later."""

    did: str
    revision: str
    tree: int


class Repository:
    """A CAR file, of which a block is decoded only when it is asked for.

    `libipld.decode_car` would hold every record at once, though most are likes, and would refuse
    the whole file for one record that is not strictly encoded.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[int, tuple[int, int]] = {}
        with _as_damage():
            frames = _frames(file)
            self.root = _name(self._decoded(*next(frames)[:2])["roots"][0])
            for start, length, cid in frames:
                self._places[_name(cid)] = start + CID_BYTES, length - CID_BYTES

    def commit(self) -> Commit:
        """Whose repository this is, and which state of it."""
        with _as_damage():
            block = self._decoded(*self._places[self.root])
            return Commit(str(block["did"]), str(block["rev"]), _name(block["data"]))

    def walk(self, earlier: Outline | None = None) -> tuple[Outline, dict[str, int]]:
        """The whole tree's outline, and the block of each wanted record that is in this file."""
        earlier = earlier or {}
        known = paths_in(earlier)
        outline: Outline = {}
        blocks: dict[str, int] = {}
        with _as_damage():
            waiting = [self.commit().tree]
            while waiting:
                name = waiting.pop()
                if name in outline:
                    raise ValueError("its tree has a loop")
                is_new = name in self._places
                outline[name] = self._items(name, blocks) if is_new else earlier[name]
                waiting += [item for item in outline[name] if isinstance(item, int)]
        present = {path: name for path, name in sorted(blocks.items()) if name in self._places}
        if blocks.keys() - present.keys() - known:
            raise DamagedRepositoryError("a record is missing")
        return outline, present

    def record(self, block: int) -> Record:
        """The record in a block. It is empty if it cannot be decoded."""
        with suppress(ValueError, RecursionError):
            if isinstance(record := self._decoded(*self._places[block]), dict):
                return record
        return {}

    def _items(self, name: int, blocks: dict[str, int]) -> list[int | str]:
        """A node's part of the outline. Its wanted records are added to `blocks`."""
        node = self._decoded(*self._places[name])
        items: list[int | str] = [_name(node["l"])] if node.get("l") else []
        key = b""
        for entry in node["e"]:
            # An entry gives only the part of its key that differs from the key before it.
            key = key[: entry["p"]] + entry["k"]
            if len(key) > MAX_KEY_BYTES:
                raise ValueError("a key is too long")
            if key.startswith(WANTED):
                items.append(path := key.decode())
                blocks[path] = _name(entry["v"])
            if entry.get("t"):
                items.append(_name(entry["t"]))
        return items

    def _decoded(self, start: int, length: int) -> Any:
        self._file.seek(start)
        return libipld.decode_dag_cbor(self._file.read(length))


def paths_in(outline: Outline) -> set[str]:
    """The paths of the wanted records, such as `app.bsky.feed.post/3kabc`."""
    return {item for items in outline.values() for item in items if isinstance(item, str)}


def _name(cid: bytes) -> int:
    return int.from_bytes(cid[-NAME_BYTES:], signed=True)


def _frames(file: IO[bytes]) -> Iterator[tuple[int, int, bytes]]:
    """The start, length and first bytes of the header and of each block."""
    end, start = file.seek(0, io.SEEK_END), 0
    while start < end:
        file.seek(start)
        head = file.read(LENGTH_BYTES + CID_BYTES)
        length = used = 0
        for used, byte in enumerate(head[:LENGTH_BYTES], start=1):
            length |= (byte & 0x7F) << 7 * (used - 1)
            if byte < 0x80:
                break
        if not CID_BYTES < length <= min(MAX_BLOCK_BYTES, end - start - used):
            raise ValueError("a block is cut off")
        yield start + used, length, head[used : used + CID_BYTES]
        start += used + length


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise DamagedRepositoryError(str(error)) from None
    except (LookupError, TypeError, AttributeError, StopIteration):
        raise DamagedRepositoryError("a part of it is missing") from None
