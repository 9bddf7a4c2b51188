"""Where tasks run: on local threads, or on the workers of a Dask cluster."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol, TypeVar

from tagspread.errors import TagspreadError
from tagspread.settings.operations import ComputeSettings
from tagspread.warehouse.interrupts import is_stopping, stop_queries, stop_threads
from tagspread.warehouse.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 5


class Mapper(Protocol):
    """Runs a task on every item side by side, under a label, and returns the results in order."""

    def __call__(
        self, task: Callable[[Item], Result], items: Iterable[Item], label: str
    ) -> list[Result]: ...


def mapper_of(compute: ComputeSettings, progress: Progress) -> Mapper:
    """The mapper for work that is no step of a run."""
    return lambda task, items, label: run_tasks(
        compute, task, items, partial(progress.advanced, label)
    )


def run_tasks(
    compute: ComputeSettings,
    task: Callable[[Item], Result],
    items: Iterable[Item],
    on_progress: Callable[[int, int], None],
) -> list[Result]:
    """Run `task` on every item side by side, and return the results in order."""
    opened = _cluster(compute.scheduler) if compute.scheduler else _Threads(compute.thread_count)
    with opened as workers:
        futures = [workers.submit(task, item) for item in items]
        try:
            on_progress(0, len(futures))
            for done, future in enumerate(as_completed(futures), start=1):
                future.result()
                on_progress(done, len(futures))
        finally:
            for future in futures:
                future.cancel()
        return [future.result() for future in futures]


class _Threads(ThreadPoolExecutor):
    """Threads whose tasks end when the run is stopped. DuckDB and the kernels release the GIL."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._busy: set[int] = set()

    def submit(self, task: Callable[..., Result], /, *items: Any, **named: Any) -> Future[Result]:
        return super().submit(self._run, partial(task, *items, **named))

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        if kind and (is_stopping() or not issubclass(kind, Exception)):
            stop_threads(self._busy.copy())
            stop_queries()
        self.shutdown()

    def _run(self, task: Callable[[], Result]) -> Result:
        self._busy.add(threading.get_ident())
        try:
            return task()
        finally:
            self._busy.discard(threading.get_ident())


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from dask import config
        from distributed import Client
    except ImportError:
        raise TagspreadError(
            "compute.scheduler needs Dask. Install tagspread with its `cluster` extra."
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise TagspreadError(
            f"No Dask scheduler answers at {address}. Start it, or remove compute.scheduler."
        ) from None
    with client, config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}):
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise TagspreadError(f"The Dask scheduler at {address} has no workers.") from None
        # Tasks write files, so two with equal arguments are not one.
        yield client.get_executor(pure=False)
