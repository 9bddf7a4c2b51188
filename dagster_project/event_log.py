"""Dagster's event log, made quick for a run from the command line."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from typing import Any, Self

import sqlalchemy
from dagster._core.storage.event_log import SqliteEventLogStorage

INDEX = "index"
BUSY_SECONDS = 30


class OpenEventLog(SqliteEventLogStorage):
    """The same SQLite files as Dagster's default, kept open from one event to the next.

    The default connects, compiles its statement and flushes to disk for each of a run's several
    hundred events, which takes longer than all the work on a small study.
    """

    @cached_property
    def _engines(self) -> dict[str, sqlalchemy.Engine]:
        return {}

    def run_connection(
        self, run_id: str | None = None
    ) -> AbstractContextManager[sqlalchemy.Connection]:
        return self._kept_open(run_id or "")

    def index_connection(self) -> AbstractContextManager[sqlalchemy.Connection]:
        return self._kept_open(INDEX)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    def dispose(self) -> None:
        for engine in self._engines.values():
            engine.dispose()
        super().dispose()

    @contextmanager
    def _kept_open(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        if shard not in self._engines:
            with super().run_connection(shard):  # creates the file and its tables
                address = self.conn_string_for_shard(shard)
            engine = sqlalchemy.create_engine(address, connect_args={"timeout": BUSY_SECONDS})
            # A power cut may then lose the last events, but cannot damage the log.
            sqlalchemy.event.listen(
                engine, "connect", lambda db, _: db.execute("pragma synchronous = normal")
            )
            self._engines[shard] = engine
        with self._engines[shard].begin() as connection:
            yield connection
        # The UI follows a run by watching this file, which changes only at SQLite's checkpoints.
        with suppress(FileNotFoundError):
            os.utime(self.path_for_shard(shard))
