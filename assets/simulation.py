"""From the follow graph and the real adoptions to simulated adoptions of known mechanism."""

import pyarrow as pa

from tagspread.assets.steps import Build, step
from tagspread.ingest.tables import FOLLOWS, POSTS
from tagspread.simulation.calibration_rows import read_calibrations
from tagspread.simulation.graph_sample import sample_follows, sampled_network
from tagspread.simulation.own_calibration import window_parameters
from tagspread.simulation.tables import (
    CALIBRATION,
    CALIBRATION_WINDOWS,
    GRAPH_SAMPLE,
    TRAINING_ADOPTIONS,
)
from tagspread.simulation.training_tasks import TrainingRuns
from tagspread.windows.egos import require_follows
from tagspread.windows.tables import EGO_WINDOWS, STIMULI


@step(makes=[GRAPH_SAMPLE], needs=[FOLLOWS], settings=["seed", "simulation"], uses=["windows"])
def graph_sample(build: Build) -> None:
    """A snowball sample of the mutual-follow graph."""
    require_follows(build.db)
    rng = build.rng("graph sample")
    build.write(GRAPH_SAMPLE, sample_follows(build.db, build.settings.simulation, rng, build.note))


@step(makes=[CALIBRATION_WINDOWS], needs=[EGO_WINDOWS, STIMULI, POSTS], settings=["simulation"])
def calibration_windows(build: Build) -> None:
    """The real adoptions that the simulation is fitted to, which are renewed as the study grows."""
    parameters = window_parameters(build.settings.simulation)
    build.write_query(CALIBRATION_WINDOWS, "simulation/calibration_windows", **parameters)


@step(
    makes=[TRAINING_ADOPTIONS],
    needs=[GRAPH_SAMPLE, CALIBRATION],
    settings=["seed", "simulation", "windows"],
    uses=["windows"],
)
def training_adoptions(build: Build) -> None:
    """Activity-driven runs on the sample, seen through the same windows as real adoptions."""
    runs = TrainingRuns(
        sampled_network(build.db), build.settings, build.engine.memory_mb, build.map
    )
    rows = build.settings.simulation.training_rows
    scopes = [runs.simulate(*chosen, rows) for chosen in read_calibrations(build.db).items()]
    build.write(TRAINING_ADOPTIONS, pa.concat_tables(scopes))
