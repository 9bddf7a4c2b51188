"""Doing many requests side by side, with progress shown and saved on the way."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from tagspread.collect.bluesky import BATCH_SIZE
from tagspread.collect.ledger import Ledger
from tagspread.warehouse.progress import Progress

Item = TypeVar("Item")

# Far more than can send at once, so that those who wait for one slow host leave the others busy.
WORKERS = 2_000
# The most work that a stopped collection loses.
CHECKPOINT_SECONDS = 10
# An erasure rewrites a whole raw file, and ingest then reads it again, so they are kept small.
RAW_FILE_BYTES = 32 * 2**20
# For logs, which show no bar.
REPORT_SECONDS = 60


class Tasks:
    """Runs the stages of a collection."""

    def __init__(self, ledger: Ledger, progress: Progress, say: Callable[[str], None]) -> None:
        self._ledger, self._progress, self.say = ledger, progress, say
        self._saved_at = self._reported_at = time.monotonic()

    async def each(
        self, label: str, work: Callable[[Item], Awaitable[None]], items: Sequence[Item]
    ) -> None:
        """Do the work for every item. An error in one stops them all."""
        waiting, done = iter(items), 0
        workers: list[asyncio.Task[None]] = []

        async def worker() -> None:
            nonlocal done
            try:
                for item in waiting:
                    await work(item)
                    done += 1
                    self._advance(label, done, len(items))
            except Exception:
                # The group would cancel them a turn later, when one might have saved half a change.
                for other in workers:
                    other.cancel()
                raise

        try:
            async with asyncio.TaskGroup() as group:
                workers += [group.create_task(worker()) for _ in items[:WORKERS]]
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    def _advance(self, label: str, done: int, total: int) -> None:
        now = time.monotonic()
        if now - self._saved_at > CHECKPOINT_SECONDS or self._ledger.drafts.bytes > RAW_FILE_BYTES:
            self._ledger.checkpoint()
            self._saved_at = now
        self._progress.advanced(label, done, total)
        if now - self._reported_at > REPORT_SECONDS:
            self.say(f"{label}: {done:,} of {total:,}")
            self._reported_at = now


def batches(items: Sequence[str]) -> list[Sequence[str]]:
    """The items, as many to a batch as the AppView takes in one call."""
    return [items[start : start + BATCH_SIZE] for start in range(0, len(items), BATCH_SIZE)]
