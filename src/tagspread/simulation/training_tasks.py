"""A study's training runs, split into tasks that can run side by side."""

import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagspread.simulation.calibration import Calibration
from tagspread.simulation.network import Network
from tagspread.simulation.training import simulate_adoptions
from tagspread.warehouse.context import Build

_ROWS_PER_TASK = 3_000
_MB_PER_TASK = 400  # long runs on a sample of 100,000 users
_ROWS_PER_USER = 100  # further runs on a small graph repeat the same few windows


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


def simulate_scope(
    build: Build, scope: str, calibration: Calibration, network: Network, training_rows: int
) -> pa.Table:
    """One scope's rows of `training_adoptions`: those to train on, and a third as many held out."""
    training_rows = min(training_rows, _ROWS_PER_USER * network.size)
    tasks = [
        _Runs(
            network,
            calibration,
            rows=min(_ROWS_PER_TASK, rows - start),
            held_out=held_out,
            outside_rate=build.settings.simulation.outside_rate,
            days=build.settings.windows.days,
            rng=build.rng("training runs", scope, rows, held_out, start),
        )
        for held_out, rows in ((False, training_rows), (True, math.ceil(training_rows / 3)))
        for start in range(0, rows, _ROWS_PER_TASK)
    ]
    at_once, results = max(1, build.engine.memory_mb // _MB_PER_TASK), []
    for first in range(0, len(tasks), at_once):
        results += build.map(_simulate_runs, tasks[first : first + at_once], "Simulating")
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
