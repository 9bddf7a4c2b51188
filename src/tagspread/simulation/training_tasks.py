"""A study's training runs, split into tasks that can run side by side."""

import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagspread.randomness import named_rng
from tagspread.settings import Settings
from tagspread.simulation.calibration import Calibration
from tagspread.simulation.network import Network
from tagspread.simulation.training import simulate_adoptions
from tagspread.warehouse.workers import Mapper

# Small enough that the default 18,000 rows keep several threads busy.
_ROWS_PER_TASK = 3_000
# What a task needs for long runs on a sample of 100,000 users.
_MB_PER_TASK = 400
# Further runs on a small graph would only repeat the same few windows.
_ROWS_PER_USER = 100
# By default this holds out 6,000 rows, which measure accuracy to about one percentage point.
_TRAINING_ROWS_PER_HELD_OUT = 3


@dataclass(frozen=True)
class _Runs:
    """Some of one scope's runs, all for training or all held out."""

    network: Network
    calibration: Calibration
    rows: int
    held_out: bool
    outside_rate: float
    days: float
    rng: np.random.Generator


@dataclass(frozen=True)
class TrainingRuns:
    """Simulates a study's runs on its sample of the graph, as many at once as memory allows."""

    network: Network
    settings: Settings
    memory_mb: int
    mapper: Mapper

    def simulate(self, scope: str, calibration: Calibration, training_rows: int) -> pa.Table:
        """A scope's rows of `training_adoptions`: those to train on, and those held out."""
        training_rows = min(training_rows, _ROWS_PER_USER * self.network.size)
        held_out_rows = math.ceil(training_rows / _TRAINING_ROWS_PER_HELD_OUT)
        tasks = [
            _Runs(
                self.network,
                calibration,
                rows=min(_ROWS_PER_TASK, rows - start),
                held_out=held_out,
                outside_rate=self.settings.simulation.outside_rate,
                days=self.settings.windows.days,
                rng=named_rng(self.settings.seed, "training runs", scope, rows, held_out, start),
            )
            for held_out, rows in ((False, training_rows), (True, held_out_rows))
            for start in range(0, rows, _ROWS_PER_TASK)
        ]
        at_once, results = max(1, self.memory_mb // _MB_PER_TASK), []
        for first in range(0, len(tasks), at_once):
            results += self.mapper(_simulate_runs, tasks[first : first + at_once], "Simulating")
        adoptions = _join_runs(results)
        return adoptions.append_column("scope", pa.repeat(scope, len(adoptions)))


def _simulate_runs(runs: _Runs) -> pa.Table:
    adoptions = simulate_adoptions(
        runs.network,
        runs.calibration,
        runs.rows,
        runs.rng,
        outside_rate=runs.outside_rate,
        days=runs.days,
    )
    return adoptions.append_column("held_out", pa.repeat(runs.held_out, runs.rows))


def _join_runs(results: list[pa.Table]) -> pa.Table:
    """The tasks' rows, with the runs numbered in one sequence."""
    renumbered, first = [], 0
    for rows in results:
        run = pc.add(rows["run"], first)
        renumbered.append(rows.set_column(rows.column_names.index("run"), "run", run))
        first = pc.max(run).as_py() + 1
    return pa.concat_tables(renumbered)
