"""The published method: a random forest, trained on simulations and applied to real adoptions."""

from tagspread.assets.steps import Build, step
from tagspread.forest.stored import (
    load_forests,
    score_forests,
    train_forests,
    write_classifications,
)
from tagspread.forest.tables import (
    CALIBRATION_TRIALS,
    FOREST_CLASSIFICATIONS,
    FOREST_SCORES,
    FORESTS,
)
from tagspread.forest.trial import choose_calibrations
from tagspread.ingest.tables import DATA_FITNESS
from tagspread.simulation.graph_sample import sampled_network
from tagspread.simulation.tables import (
    CALIBRATION,
    CALIBRATION_WINDOWS,
    GRAPH_SAMPLE,
    TRAINING_ADOPTIONS,
)
from tagspread.simulation.training_tasks import TrainingRuns
from tagspread.windows.tables import EGO_WINDOWS


@step(
    makes=[CALIBRATION, CALIBRATION_TRIALS],
    needs=[CALIBRATION_WINDOWS, GRAPH_SAMPLE],
    settings=["seed", "simulation", "windows"],
    uses=["simulation", "windows"],
)
def calibration(build: Build) -> None:
    """Simulated users' traits: fitted to the study if a trial bears that out, else the paper's."""
    runs = TrainingRuns(
        sampled_network(build.db), build.settings, build.engine.memory_mb, build.map
    )
    chosen, trials = choose_calibrations(build.db, runs, build.note)
    build.write(CALIBRATION, chosen)
    build.write(CALIBRATION_TRIALS, trials)


@step(makes=[FORESTS], needs=[TRAINING_ADOPTIONS, CALIBRATION], settings=["seed", "simulation"])
def forests(build: Build) -> None:
    """A forest for each calibration, fitted to the eight features and blind to β and φ."""
    build.write(FORESTS, train_forests(build.db, build.settings, build.folder))


@step(
    makes=[FOREST_SCORES, FOREST_CLASSIFICATIONS],
    needs=[FORESTS, TRAINING_ADOPTIONS, CALIBRATION_TRIALS, EGO_WINDOWS, DATA_FITNESS],
    settings=["seed", "simulation"],
)
def forest_classifications(build: Build) -> None:
    """The forests' scores on held-out runs, and their label for every adoption by an ego."""
    trained = load_forests(build.db, build.settings, build.folder_of(FORESTS), build.note)
    build.write(FOREST_SCORES, score_forests(build.db, trained, build.note))
    write_classifications(build.task_engine, trained, build.folder)
