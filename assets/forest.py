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
from tagspread.ingest.tables import DATA_FITNESS
from tagspread.simulation.tables import CALIBRATION, TRAINING_ADOPTIONS
from tagspread.windows.tables import EGO_WINDOWS


@step(makes=[FORESTS], needs=[TRAINING_ADOPTIONS, CALIBRATION], settings=["seed", "simulation"])
def forests(build: Build) -> None:
    """A forest for each calibration, fitted to the eight features and blind to β and φ."""
    build.write(FORESTS, train_forests(build))


@step(
    makes=[FOREST_SCORES, FOREST_CLASSIFICATIONS],
    needs=[FORESTS, TRAINING_ADOPTIONS, CALIBRATION_TRIALS, EGO_WINDOWS, DATA_FITNESS],
    settings=["seed", "simulation"],
)
def forest_classifications(build: Build) -> None:
    """The forests' scores on held-out runs, and their label for every adoption by an ego."""
    trained = load_forests(build)
    build.write(FOREST_SCORES, score_forests(build, trained))
    write_classifications(build, trained)
