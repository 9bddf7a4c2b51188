"""Who is writing to a study, and who is reading it. Locks end with the process that holds them."""

import fcntl
import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tagspread.errors import StudyBusyError
from tagspread.warehouse.store import CATALOGUE, MANIFEST, Store

RETRY_SECONDS = 0.2


@contextmanager
def sole_writer(
    store: Store, wait_seconds: float = 0, on_wait: Callable[[], None] = lambda: None
) -> Iterator[None]:
    """Hold the study against every other writer: command line, UI and schedule."""
    store.folder.mkdir(exist_ok=True)
    with (store.folder / "writer.lock").open("ab") as file:
        deadline = time.monotonic() + wait_seconds
        has_waited = False
        while not _try(fcntl.flock, file):
            if time.monotonic() >= deadline:
                raise StudyBusyError(f"Another run is writing to {store.root}. Try again later.")
            if not has_waited:
                on_wait()
            has_waited = True
            time.sleep(RETRY_SECONDS)
        yield


def hold_generation(generation: Path) -> IO[bytes]:
    """Keep a generation's files from being pruned until the returned file is closed."""
    try:
        file = (generation / MANIFEST).open("rb")
    except FileNotFoundError:  # A study that has lost it can be read until a run mends it.
        return io.BytesIO()
    fcntl.flock(file, fcntl.LOCK_SH)
    return file


def has_readers(generation: Path) -> bool:
    """Whether tagspread holds the generation, or another process has its catalogue open."""
    try:
        with (
            (generation / MANIFEST).open("r+b") as manifest,
            (generation / CATALOGUE).open("r+b") as catalogue,
        ):
            return not (_try(fcntl.flock, manifest) and _try(fcntl.lockf, catalogue))
    except FileNotFoundError:  # half pruned already
        return False


def _try(lock: Callable[[IO[bytes], int], object], file: IO[bytes]) -> bool:
    try:
        lock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
