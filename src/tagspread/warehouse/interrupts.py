"""Stopping at once when the user asks.

Python acts on Ctrl-C only between two of its own instructions, and only in the main thread, so a
long query or a task on another thread would otherwise run to its end first.
"""

import ctypes
import os
import signal
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

import duckdb

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}

# A WeakSet runs Python code whenever a connection dies, and that code would swallow an interrupt.
_connections: list[weakref.ref[duckdb.DuckDBPyConnection]] = []
_connections_lock = threading.Lock()
_listening = threading.Lock()
_asked_to_stop = threading.Event()


def track(connection: duckdb.DuckDBPyConnection) -> None:
    """Have this connection's query interrupted when the user asks to stop."""
    with _connections_lock:
        _connections[:] = [*(ref for ref in _connections if ref()), weakref.ref(connection)]


def stop_queries() -> None:
    """Interrupt every query that is running in this process."""
    with _connections_lock:
        connections = [ref() for ref in _connections]
    for connection in filter(None, connections):
        with suppress(duckdb.ConnectionException):  # it is closed already
            connection.interrupt()


def stop_threads(identifiers: Iterable[int]) -> None:
    """Raise KeyboardInterrupt in these threads, as soon as each is back in Python code."""
    for identifier in identifiers:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(identifier), ctypes.py_object(KeyboardInterrupt)
        )


def is_stopping() -> bool:
    """Whether the user has asked to stop."""
    return _asked_to_stop.is_set()


@contextmanager
def interruptible(on_stop: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Let Ctrl-C, or a run's cancellation, interrupt the block's queries and end the block.

    `on_stop` is called on another thread as soon as the signal arrives.
    """
    with _listener(on_stop):
        try:
            yield
        except Exception:
            # An interrupted query raises an error of its own, which its caller may have wrapped.
            if is_stopping():
                raise KeyboardInterrupt from None
            raise


@contextmanager
def _listener(on_stop: Callable[[], None]) -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or not _listening.acquire(blocking=False):
        yield
        return
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    previous = signal.set_wakeup_fd(writer)
    thread = threading.Thread(target=_listen, args=(reader, on_stop), daemon=True)
    thread.start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        os.close(writer)
        _listening.release()
        thread.join()
        _asked_to_stop.clear()


def _listen(pipe: int, on_stop: Callable[[], None]) -> None:
    with os.fdopen(pipe, "rb", buffering=0) as signals:
        while number := signals.read(1):
            if number[0] in STOP_SIGNALS:
                _asked_to_stop.set()
                on_stop()
                stop_queries()
