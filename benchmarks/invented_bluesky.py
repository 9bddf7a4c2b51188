"""A small imitation of Bluesky on loopback, for the collector's tests and benchmark.

It has an AppView, a PLC directory and several accounts' servers, each on a port of its own. Their
replies can be delayed, rate-limited and spoiled.
"""

import asyncio
import base64
import hashlib
import json
import ssl
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any
from urllib.parse import parse_qs, urlsplit

import libipld

POST, REPOST, LIKE = "app.bsky.feed.post", "app.bsky.feed.repost", "app.bsky.feed.like"
FOLLOW, PROFILE = "app.bsky.graph.follow", "app.bsky.actor.profile"
APP_VIEW, DIRECTORY = "app view", "directory"
START = datetime(2025, 3, 3, tzinfo=UTC)
# Any valid CID will do where nothing follows the link.
SOME_CID = "bafyreiaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
STATUS_ERRORS = {
    "deactivated": "RepoDeactivated",
    "takendown": "RepoTakendown",
    "deleted": "RepoNotFound",
}

Record = dict[str, Any]


def at(hours: float) -> str:
    """The time so many hours after `START`, as records give it."""
    return (START + timedelta(hours=hours)).isoformat(timespec="milliseconds")[:-6] + "Z"


class Account:
    """An account and its repository, which remembers the revision that brought each block."""

    def __init__(self, name: str, server: int) -> None:
        digest = base64.b32encode(hashlib.sha256(name.encode()).digest()).decode().lower()
        self.did, self.handle = f"did:plc:{digest[:24]}", f"{name}.test"
        self.server = server
        self.endpoint: str | None = None  # what its DID document says, if not the truth
        self.status = "active"
        self.labels: list[str] = []
        self.records: dict[str, Record] = {}
        self._keys = self._revision = 0
        self._is_changed = True
        self._blocks: dict[bytes, tuple[str, bytes]] = {}
        self._root = b""

    def put(self, collection: str, record: Record, key: str | None = None) -> str:
        """Add a record, and return its address."""
        self._keys += 1
        path = f"{collection}/{key or f'3k{self._keys:011}'}"
        self.records[path], self._is_changed = {"$type": collection, **record}, True
        return f"at://{self.did}/{path}"

    def post(self, text: str, hours: float) -> str:
        record: Record = {"text": text, "createdAt": at(hours)}
        for word in text.split():
            if word.startswith("#"):
                start = text.encode().index(word.encode())
                index = {"byteStart": start, "byteEnd": start + len(word.encode())}
                feature = {"$type": "app.bsky.richtext.facet#tag", "tag": word[1:]}
                record.setdefault("facets", []).append({"index": index, "features": [feature]})
        return self.put(POST, record)

    def repost(self, uri: str, hours: float, collection: str = REPOST) -> str:
        subject = {"uri": uri, "cid": SOME_CID}
        return self.put(collection, {"subject": subject, "createdAt": at(hours)})

    def follow(self, other: "Account", hours: float = 0) -> str:
        return self.put(FOLLOW, {"subject": other.did, "createdAt": at(hours)})

    def delete(self, uri: str) -> None:
        del self.records[uri.split("/", 3)[3]]
        self._is_changed = True

    def uris(self, *collections: str) -> dict[str, Record]:
        """Its records of these kinds, by their addresses."""
        return {
            f"at://{self.did}/{path}": record
            for path, record in self.records.items()
            if path.partition("/")[0] in collections
        }

    def car(self, since: str = "") -> bytes:
        """The repository as `getRepo` gives it."""
        if self._is_changed:
            self._commit()
        frames = [libipld.encode_dag_cbor({"version": 1, "roots": [self._root]})]
        frames += [cid + block for cid, (rev, block) in self._blocks.items() if rev > since]
        return b"".join(_varint(len(frame)) + frame for frame in frames)

    def _commit(self) -> None:
        self._revision += 1
        revision, blocks = f"3l{self._revision:011}", {}

        def store(value: Record) -> bytes:
            block = libipld.encode_dag_cbor(value)
            cid = b"\x01\x71\x12\x20" + hashlib.sha256(block).digest()
            blocks[cid] = self._blocks.get(cid, (revision, block))
            return cid

        leaves = [
            (path.encode(), _layer(path), store(record))
            for path, record in sorted(self.records.items())
        ]
        top = max((layer for _, layer, _ in leaves), default=0)
        tree = _tree(leaves, top, store) or store({"l": None, "e": []})
        self._root = store({"did": self.did, "version": 3, "data": tree, "rev": revision})
        self._blocks, self._is_changed = blocks, False


def _layer(path: str) -> int:
    """A key lies one layer higher for each two zero bits that its hash starts with."""
    return (256 - int.from_bytes(hashlib.sha256(path.encode()).digest()).bit_length()) // 2


def _tree(
    leaves: list[tuple[bytes, int, bytes]], layer: int, store: Callable[[Record], bytes]
) -> bytes | None:
    if not leaves:
        return None
    own = [index for index, leaf in enumerate(leaves) if leaf[1] == layer]
    bounds = zip([-1, *own], [*own, len(leaves)], strict=True)
    left, *subtrees = (_tree(leaves[start + 1 : end], layer - 1, store) for start, end in bounds)
    entries, previous = [], b""
    for index, subtree in zip(own, subtrees, strict=True):
        key, _, value = leaves[index]
        shared = next(i for i in range(len(key)) if previous[i : i + 1] != key[i : i + 1])
        entries.append({"p": shared, "k": key[shared:], "v": value, "t": subtree})
        previous = key
    return store({"l": left, "e": entries})


def _varint(number: int) -> bytes:
    rest = number >> 7
    return bytes([number & 0x7F | 0x80]) + _varint(rest) if rest else bytes([number])


@dataclass
class Request:
    """`host` is `APP_VIEW`, `DIRECTORY` or a server's number. A directory's `method` is the DID."""

    host: str | int
    method: str
    parameters: dict[str, list[str]]
    headers: dict[str, str]

    def get(self, name: str, default: str = "") -> str:
        return self.parameters.get(name, [default])[0]


@dataclass
class Reply:
    """With `sent_bytes`, the connection is closed after so much of the body."""

    body: bytes | Record
    status: int = 200
    headers: dict[str, object] = field(default_factory=dict)
    delay: float = 0
    sent_bytes: int | None = None


def error(name: str, status: int = 400) -> Reply:
    return Reply({"error": name, "message": name}, status)


class Network:
    """`spoil` may replace any reply. `limit` is each host's requests per so many seconds."""

    def __init__(
        self, servers: int = 2, latency: float = 0, limit: tuple[int, int] | None = None
    ) -> None:
        self.servers, self.latency, self.limit = servers, latency, limit
        self.accounts: dict[str, Account] = {}
        self.lists: dict[str, list[Account]] = {}
        self.starter_packs: dict[str, str] = {}
        self.spoil: Callable[[Request, Reply], Reply | None] = lambda request, reply: None
        self.log: list[tuple[Request, int, int]] = []  # with each reply's status and size
        self.urls: dict[str | int, str] = {}
        self._windows: dict[str | int, tuple[float, int]] = defaultdict(lambda: (0.0, 0))

    def add(self, name: str) -> Account:
        account = Account(name, len(self.accounts) % self.servers)
        self.accounts[account.did] = account
        return account

    @property
    def addresses(self) -> dict[str, str]:
        """The settings that point a collection at this network."""
        return {"service": self.urls[APP_VIEW], "directory": self.urls[DIRECTORY]}

    @property
    def statuses(self) -> Counter[int]:
        return Counter(status for _, status, _ in self.log)

    def start_afresh(self) -> None:
        """Forget the requests so far, in the log and in the rate limits."""
        self.log.clear()
        self._windows.clear()

    @contextmanager
    def running(self, tls: ssl.SSLContext | None = None) -> Iterator["Network"]:
        """Serve from a thread of this process. With `tls`, as HTTPS under the name `localhost`."""
        site = "https://localhost" if tls else "http://127.0.0.1"
        ready, loop, stop = threading.Event(), asyncio.new_event_loop(), asyncio.Event()

        async def serve() -> None:
            servers = []
            for host in (APP_VIEW, DIRECTORY, *range(self.servers)):
                talk = partial(self._talk, host)
                servers.append(await asyncio.start_server(talk, "127.0.0.1", ssl=tls))
                self.urls[host] = f"{site}:{servers[-1].sockets[0].getsockname()[1]}"
            ready.set()
            await stop.wait()
            for server in servers:
                server.close()

        def run() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(serve())

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        ready.wait()
        try:
            yield self
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join()

    async def _talk(
        self, host: str | int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        with suppress(asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
            is_open = True
            while is_open:
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                url = urlsplit(first.split()[1])
                headers = {line.split(": ")[0].lower(): line.partition(": ")[2] for line in lines}
                request = Request(host, url.path.split("/")[-1], parse_qs(url.query), headers)
                reply = self._limited(request)
                reply = self.spoil(request, reply) or reply
                is_car = isinstance(reply.body, bytes)
                body = reply.body if is_car else json.dumps(reply.body).encode()
                self.log.append((request, reply.status, len(body)))
                kind = "application/vnd.ipld.car" if is_car else "application/json"
                fields = {"content-type": kind, "content-length": len(body), **reply.headers}
                head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
                await asyncio.sleep(self.latency + reply.delay)
                writer.write(
                    f"HTTP/1.1 {reply.status} -\r\n{head}\r\n".encode() + body[: reply.sent_bytes]
                )
                await writer.drain()
                is_open = reply.sent_bytes is None
        writer.close()

    def _limited(self, request: Request) -> Reply:
        """The limit and its headers work as those of Bluesky's servers do."""
        if not self.limit:
            return self._answer(request)
        (allowed, seconds), (ends_at, used) = self.limit, self._windows[request.host]
        if time.time() >= ends_at:
            ends_at, used = time.time() + seconds, 0
        self._windows[request.host] = ends_at, used + 1
        reply = self._answer(request) if used < allowed else error("RateLimitExceeded", 429)
        reply.headers |= {
            "ratelimit-limit": allowed,
            "ratelimit-remaining": max(allowed - used - 1, 0),
            "ratelimit-reset": int(ends_at),
        }
        return reply

    def _answer(self, request: Request) -> Reply:
        if request.host == DIRECTORY:
            return self._document(request.method)
        if request.host != APP_VIEW:
            return self._from_server(request)
        try:
            return Reply(getattr(self, f"_{request.method.rpartition('.')[2].lower()}")(request))
        except KeyError:
            return error("InvalidRequest")

    def _document(self, did: str) -> Reply:
        if not (account := self.accounts.get(did)):
            return Reply({"message": "DID not registered"}, 404)
        service = {
            "id": "#atproto_pds",
            "type": "AtprotoPersonalDataServer",
            "serviceEndpoint": account.endpoint or self.urls[account.server],
        }
        return Reply({"id": did, "alsoKnownAs": [f"at://{account.handle}"], "service": [service]})

    def _from_server(self, request: Request) -> Reply:
        account = self.accounts[request.get("did")]
        status = account.status if account.server == request.host else "deactivated"
        if request.method.endswith("getRepoStatus") and status != "deleted":
            return Reply({"did": account.did, "active": status == "active", "status": status})
        if status != "active":
            return error(STATUS_ERRORS[status])
        return Reply(account.car(request.get("since")))

    def _shown(self, did: str) -> Record | None:
        account = self.accounts.get(did)
        if not account or account.status != "active":
            return None
        labels = [{"src": did, "uri": did, "val": val, "cts": at(0)} for val in account.labels]
        return {"did": did, "handle": account.handle, "labels": labels, "createdAt": at(0)}

    def _post_view(self, uri: str) -> Record | None:
        _, _, did, path = uri.split("/", 3)
        author = self._shown(did)
        if not author or not (record := self.accounts[did].records.get(path)):
            return None
        view = {"uri": uri, "cid": SOME_CID, "author": author, "record": record}
        return {**view, "indexedAt": record["createdAt"]}

    def _resolvehandle(self, request: Request) -> Record:
        dids = {account.handle: did for did, account in self.accounts.items()}
        return {"did": dids[request.get("handle")]}

    def _getprofiles(self, request: Request) -> Record:
        views = filter(None, map(self._shown, request.parameters["actors"]))
        return {
            "profiles": [
                {**view, "postsCount": len(self.accounts[view["did"]].uris(POST))} for view in views
            ]
        }

    def _getposts(self, request: Request) -> Record:
        return {"posts": list(filter(None, map(self._post_view, request.parameters["uris"])))}

    def _getstarterpack(self, request: Request) -> Record:
        return {"starterPack": {"record": {"list": self.starter_packs[request.get("starterPack")]}}}

    def _getlist(self, request: Request) -> Record:
        page, cursor = _page(self.lists[request.get("list")], request)
        return {"items": [{"subject": self._shown(member.did)} for member in page], **cursor}

    def _getfollows(self, request: Request) -> Record:
        follows = self.accounts[request.get("actor")].uris(FOLLOW)
        page, cursor = _page([follow["subject"] for follow in follows.values()], request)
        views = list(filter(None, map(self._shown, page)))
        return {"subject": self._shown(request.get("actor")), "follows": views, **cursor}

    def _getauthorfeed(self, request: Request) -> Record:
        did = request.get("actor")
        page, cursor = _page(list(self.accounts[did].uris(POST, REPOST).items()), request)
        feed = []
        for uri, record in page:
            entry = {"post": self._post_view(record.get("subject", {"uri": uri})["uri"])}
            if record["$type"] == REPOST:
                by = {"by": self._shown(did), "uri": uri, "indexedAt": record["createdAt"]}
                entry["reason"] = {"$type": "app.bsky.feed.defs#reasonRepost", **by}
            feed += [entry] if entry["post"] else []
        return {"feed": feed, **cursor}


def _page(items: list[Any], request: Request) -> tuple[list[Any], Record]:
    start = int(request.get("cursor", "0"))
    end = start + min(int(request.get("limit", "50")), 100)
    return items[start:end], {"cursor": str(end)} if end < len(items) else {}
