"""Where tasks run: on local threads, or on the workers of a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from tagspread.errors import TagspreadError
from tagspread.settings.operations import ComputeSettings

CONNECT_SECONDS = 5


@contextmanager
def open_workers(compute: ComputeSettings) -> Iterator[Executor]:
    """The executor that the settings ask for. DuckDB and the kernels release the GIL."""
    if compute.scheduler is None:
        with ThreadPoolExecutor(compute.thread_count) as threads:
            yield threads
    else:
        with _cluster(compute.scheduler) as cluster:
            yield cluster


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
