"""Fits kept between runs, so that a rerun fits only the topics whose evidence has changed."""

import hashlib
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tagspread.posterior.audience import owners
from tagspread.posterior.fit import Fitter, Rows, Task

_FILE = "fits.parquet"
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # any large odd number spreads the bits of a product


@dataclass(frozen=True)
class Memory:
    """`version` stands for the code and the settings that the fits depend on."""

    folder: Path
    version: str

    def recall(
        self, fitter: Fitter, tasks: list[Task], fit: Callable[[list[Task]], list[Rows]]
    ) -> list[Rows]:
        """Each task's rows: remembered if possible, and otherwise from `fit`."""
        keys, known = self._keys(fitter, tasks), self._read()
        missing = {key: task for key, task in zip(keys, tasks, strict=True) if key not in known}
        for key, rows in zip(missing, fit(list(missing.values())), strict=True):
            known[key] = [{"name": name, "rows": _packed(table)} for name, table in rows]
        draft = self.folder / f"{uuid.uuid4().hex}.draft"
        pq.write_table(
            pa.table({"key": keys, "tables": [known[key] for key in keys]}),
            draft,
            write_page_checksum=True,
        )
        draft.replace(self.folder / _FILE)
        return [
            [(each["name"], pa.ipc.open_stream(each["rows"]).read_all()) for each in known[key]]
            for key in keys
        ]

    def _read(self) -> dict[str, list[dict[str, Any]]]:
        for draft in self.folder.glob("*.draft"):
            draft.unlink()
        try:
            stored = pq.ParquetFile(self.folder / _FILE, page_checksum_verification=True).read()
        except (OSError, pa.ArrowException):
            return {}  # whatever is missing or damaged is fitted again
        return dict(zip(*stored.to_pydict().values(), strict=True))

    def _keys(self, fitter: Fitter, tasks: list[Task]) -> list[str]:
        """A digest of all that each fit reads. Of the egos' posts, that is those up to its end."""
        audience = fitter.population.audience
        shared = _digest(
            self.version,
            fitter.population.user_ids.to_pylist(),
            *audience[2:],
            fitter.ties,
            fitter.population.marks_reposts,
            *(each.crowd for each in fitter.partitions),
            *(
                part
                for grouping in (fitter.communities, *(g for g, _ in fitter.groupings))
                for part in grouping
            ),
        )
        ends = np.unique([task.topic.end for task in tasks])
        mixed = audience.post_time.view(np.uint64) * _MIXER
        mixed += owners(audience.post_offsets).astype(np.uint64)
        mixed ^= mixed >> np.uint64(29)
        by_end = np.zeros(len(ends) + 1, np.uint64)
        np.add.at(by_end, ends.searchsorted(audience.post_time), mixed * _MIXER)
        so_far = by_end.cumsum()
        return [
            _digest(shared, name, coverage, *topic, so_far[ends.searchsorted(topic.end)])
            for name, coverage, topic in tasks
        ]


def _digest(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        content = part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode()
        digest.update(len(content).to_bytes(8) + content)
    return digest.hexdigest()


def _packed(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as stream:
        stream.write_table(table)
    return bytes(sink.getvalue())
