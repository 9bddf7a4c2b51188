"""Keeping to a host's rate limit, which it states in the headers of its replies."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime

import httpx

from tagspread.collect.missing import RATE_LIMITED, MissingError

# Bluesky's limits start afresh every five minutes. A longer wait is left to the next call.
LONGEST_WAIT_SECONDS = 15 * 60
NOTICEABLE_WAIT_SECONDS = 10
# Servers round the end of a window down to the second.
ROUNDING_SECONDS = 1.0
# After a refusal that does not say for how long.
UNSTATED_WAIT_SECONDS = 2.0
# A number above this is a time since 1970, and one below it is a number of seconds to wait.
SMALLEST_TIMESTAMP = 10**9


class Pace:
    """One request opens each window and learns how many more it allows. The rest wait for that."""

    def __init__(self, host: str, say: Callable[[str], None]) -> None:
        self._host, self._say = host, say
        self._gate = asyncio.Lock()
        self._left = 0.0
        self._ends_at = 0.0
        self._unanswered = 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Callable[[httpx.Response], None]]:
        """Wait until a request may be sent. The caller hands the reply to what is yielded."""
        async with self._gate:
            while self._left < 1 and (wait := self._ends_at - time.monotonic()) > 0:
                if wait > LONGEST_WAIT_SECONDS:
                    raise MissingError(RATE_LIMITED, f"{self._host}: for {wait / 60:,.0f} minutes")
                if wait > NOTICEABLE_WAIT_SECONDS:
                    self._say(f"Waiting {wait:.0f} seconds for the rate limit of {self._host}.")
                await asyncio.sleep(wait)
            if time.monotonic() >= self._ends_at:
                yield self._open_window
                return
            self._left -= 1
        self._unanswered += 1
        try:
            yield self._hear
        finally:
            self._unanswered -= 1

    def _open_window(self, reply: httpx.Response) -> None:
        if self._ends_at <= time.monotonic():
            self._left = self._ends_at = math.inf
        self._hear(reply)

    def _hear(self, reply: httpx.Response) -> None:
        left = _number(reply.headers.get("ratelimit-remaining", ""))
        wait = _seconds_until(reply, "ratelimit-reset")
        if reply.status_code == httpx.codes.TOO_MANY_REQUESTS or "retry-after" in reply.headers:
            left, wait = 0, _seconds_until(reply, "retry-after") or wait or UNSTATED_WAIT_SECONDS
        if left is None or wait is None:
            return
        ends_at = time.monotonic() + wait
        if self._ends_at == math.inf:
            # The server may not yet have counted the requests that are on their way.
            self._left, self._ends_at = left - self._unanswered, ends_at
        elif left < 1:
            self._left, self._ends_at = 0, max(self._ends_at, ends_at)
        else:
            self._left = min(self._left, left)


def _seconds_until(reply: httpx.Response, header: str) -> float | None:
    """A time is compared with the server's own clock, since ours may be wrong."""
    text = reply.headers.get(header, "")
    value = _timestamp(text) or _number(text)
    if value is None or value < SMALLEST_TIMESTAMP:
        return value
    now = _timestamp(reply.headers.get("date", "")) or time.time()
    return max(value - now, 0) + ROUNDING_SECONDS


def _number(text: str) -> float | None:
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return max(number, 0)
    return None


def _timestamp(text: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(text).timestamp()
    return None
