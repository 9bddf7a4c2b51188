"""Every request of the collector: guarded, paced, limited in size and time, and tried again."""

import asyncio
import json
import random
import socket
import ssl
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TypeVar

import httpx

from tagspread.collect import addresses, missing
from tagspread.collect.addresses import Address, Network
from tagspread.collect.missing import MissingError
from tagspread.collect.pacing import Pace

Result = TypeVar("Result")

MB = 2**20
HEADERS = {
    "user-agent": f"tagspread/{version('tagspread')} (research on how topics spread)",
    "accept-encoding": "gzip",
}
# Enough to hide the time that replies spend in transit, and a small load for any one server.
REQUESTS_PER_HOST = 12
REQUESTS_AT_ONCE = 64
# The connections to any further idle hosts are closed, so that open files do not run out.
IDLE_HOSTS_KEPT_OPEN = 8
# Larger replies wait on disk, so that memory does not grow with them.
IN_MEMORY_BYTES = 2 * MB
# A page of profiles or posts takes well under one.
JSON_BYTES = 8 * MB
ERROR_BYTES = 64 * 1024
# A reply that comes slower than this is given up, or a trickle could hold a collection for ever.
SLOWEST_BYTES_PER_SECOND = 2_000
MAX_REDIRECTS = 3
FIRST_BACK_OFF_SECONDS = 1.0
# A refusal for the rate limit says nothing against the request, so it is repeated more often.
ATTEMPTS = {missing.NO_ANSWER: 4, missing.DAMAGED: 3, missing.RATE_LIMITED: 10}
# A host counts as down after so many failures in a row, if they went on for so many time-outs.
FAILURES_OF_A_DOWN_HOST = 8
TIMEOUTS_OF_A_DOWN_HOST = 3

NETWORK_ERRORS = (httpx.RequestError, TimeoutError, socket.gaierror, ssl.SSLError)


@dataclass
class Host:
    """One server: its connections, its rate limit, and how it has answered of late."""

    transport: httpx.AsyncBaseTransport
    pace: Pace
    places: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(REQUESTS_PER_HOST))
    addresses: list[Address] = field(default_factory=list)
    requests: int = 0
    failures: int = 0
    failing_since: float = 0

    def note_failure(self) -> None:
        if not self.failures:
            self.failing_since = time.monotonic()
        self.failures += 1
        self.addresses = self.addresses[1:]  # the next attempt goes to another, if there is one

    def is_down(self, timeout_seconds: float) -> bool:
        """Whether to stop asking, since each of its accounts would only wait out its attempts."""
        seconds = time.monotonic() - self.failing_since
        is_long = seconds > TIMEOUTS_OF_A_DOWN_HOST * timeout_seconds
        return is_long and self.failures >= FAILURES_OF_A_DOWN_HOST


@dataclass(frozen=True)
class Download:
    """`is_trusted` says that the user gave the address, so that it may be a private one."""

    url: httpx.URL
    max_bytes: float = JSON_BYTES
    is_trusted: bool = False


class Guest:
    """Asks servers politely. A request that fails for good raises `MissingError`."""

    def __init__(
        self,
        local: Sequence[Network],
        timeout_seconds: float,
        scratch: Path,
        say: Callable[[str], None],
    ) -> None:
        self._local, self._timeout, self._scratch, self._say = local, timeout_seconds, scratch, say
        self._certificates = httpx.create_ssl_context()
        self._hosts: dict[tuple[str, bytes], Host] = {}
        self._idle: dict[tuple[str, bytes], Host] = {}
        self._places = asyncio.Semaphore(REQUESTS_AT_ONCE)
        self._reading = asyncio.Lock()

    async def fetch(self, download: Download, read: Callable[[IO[bytes]], Result]) -> Result:
        """What `read` makes of the reply. It may raise `MissingError` to call the reply damaged."""
        attempts: Counter[str] = Counter()
        redirects = 0
        while True:
            try:
                return await self._attempt(download, read)
            except _RedirectedError as redirect:
                if (redirects := redirects + 1) > MAX_REDIRECTS:
                    raise MissingError(missing.REFUSED, "too many redirects") from None
                download = Download(redirect.target, download.max_bytes)
            except MissingError as error:
                attempts[error.reason] += 1
                if attempts[error.reason] >= ATTEMPTS.get(error.reason, 1):
                    raise
                if error.reason != missing.RATE_LIMITED:  # the host's pace does that waiting
                    back_off = FIRST_BACK_OFF_SECONDS * 2 ** (attempts[error.reason] - 1)
                    await asyncio.sleep(back_off * random.uniform(0.5, 1.5))

    async def aclose(self) -> None:
        for host in self._hosts.values():
            await host.transport.aclose()

    async def _attempt(self, download: Download, read: Callable[[IO[bytes]], Result]) -> Result:
        origin = download.url.scheme, download.url.netloc
        if origin not in self._hosts:
            pace = Pace(download.url.netloc.decode(), self._say)
            self._hosts[origin] = Host(httpx.AsyncHTTPTransport(self._certificates), pace)
        host = self._hosts[origin]
        host.requests += 1
        self._idle.pop(origin, None)
        try:
            while len(self._idle) > IDLE_HOSTS_KEPT_OPEN:
                await self._idle.pop(next(iter(self._idle))).transport.aclose()
            async with host.places, AsyncExitStack() as held:
                body = await self._receive(host, download, held)
                # The loop gets a turn between two readings, or other replies would time out.
                async with self._reading:
                    await asyncio.sleep(0)
                    return read(body)
        finally:
            host.requests -= 1
            if not host.requests:
                self._idle[origin] = host

    async def _receive(self, host: Host, download: Download, held: AsyncExitStack) -> IO[bytes]:
        name = download.url.netloc.decode()
        try:
            request = await self._request(host, download)
            async with host.pace.turn() as hear:
                if host.is_down(self._timeout):
                    raise MissingError(missing.NO_ANSWER, f"{name} is down")
                await held.enter_async_context(self._places)
                async with asyncio.timeout(self._timeout):
                    reply = await host.transport.handle_async_request(request)
                hear(reply)
            async with aclosing(reply):
                if reply.has_redirect_location:
                    raise _RedirectedError(download.url, reply.headers["location"])
                limit = download.max_bytes if reply.is_success else ERROR_BYTES
                body = held.enter_context(self._new_body())
                is_whole = await self._save(reply, body, limit)
        except NETWORK_ERRORS as error:
            host.note_failure()
            is_cut = isinstance(error, httpx.RemoteProtocolError | httpx.DecodingError)
            reason = missing.DAMAGED if is_cut else missing.NO_ANSWER
            raise MissingError(reason, f"{name}: {type(error).__name__}") from None
        host.failures = 0
        if not reply.is_success:
            raise _refusal(name, reply.status_code, body)
        if not is_whole:
            raise MissingError(missing.TOO_LARGE, f"{name}: over {limit / MB:g} MB")
        return body

    def _new_body(self) -> IO[bytes]:
        return SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(self._scratch))

    async def _request(self, host: Host, download: Download) -> httpx.Request:
        """A request to the very address that was checked, whatever the name resolves to later."""
        url, name = download.url, download.url.raw_host.decode()
        try:
            found = host.addresses = host.addresses or await addresses.resolve(name)
        except UnicodeError:
            found = []
        allowed = [
            address
            for address in found
            if download.is_trusted or addresses.may_ask(url.scheme, address, self._local)
        ]
        if not allowed:
            raise MissingError(missing.NOT_PUBLIC, f"{url.scheme}://{url.netloc.decode()}")
        return httpx.Request(
            "GET",
            url.copy_with(host=str(allowed[0])),
            headers={**HEADERS, "host": url.netloc.decode()},
            extensions={"sni_hostname": name, "timeout": {"read": self._timeout}},
        )

    async def _save(self, reply: httpx.Response, body: IO[bytes], limit: float) -> bool:
        """Copy the reply to `body`, and say whether it ended within the limit."""
        # One piece in any other encoding could expand to gigabytes before it was measured.
        if reply.headers.get("content-encoding", "identity").lower() not in ("identity", "gzip"):
            raise httpx.DecodingError("an encoding that was not asked for")
        deadline = asyncio.get_running_loop().time() + 2 * self._timeout
        async with asyncio.timeout_at(deadline) as clock:
            async for piece in reply.aiter_bytes():
                if body.tell() + len(piece) > limit:
                    return False
                body.write(piece)
                if not clock.expired():
                    clock.reschedule(deadline + body.tell() / SLOWEST_BYTES_PER_SECOND)
        body.seek(0)
        return True


def web_address(text: object, base: httpx.URL | None = None) -> httpx.URL:
    """The address that a stranger has written, if it is one of HTTP or HTTPS."""
    with suppress(httpx.InvalidURL, TypeError, ValueError):
        url = httpx.URL(base or "").join(str(text))
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16:
            return url
    raise MissingError(missing.NOT_PUBLIC, str(text)[:80])


class _RedirectedError(Exception):
    def __init__(self, url: httpx.URL, location: str) -> None:
        self.target = web_address(location, url)


def _refusal(host: str, status: int, body: IO[bytes]) -> MissingError:
    name = ""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        name = json.dumps(json.load(body)["error"])[:60].strip('"')
    reason = missing.REFUSED
    if status == httpx.codes.TOO_MANY_REQUESTS:
        reason = missing.RATE_LIMITED
    elif httpx.codes.is_server_error(status) or status == httpx.codes.REQUEST_TIMEOUT:
        reason = missing.NO_ANSWER
    return MissingError(reason, f"{host}: {status} {name}".strip(), status, name)
