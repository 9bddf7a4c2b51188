"""From the follow graph and the real adoptions to simulated adoptions of known mechanism."""

import pyarrow as pa

from tagspread.assets.steps import Build, step
from tagspread.forest.tables import CALIBRATION_TRIALS
from tagspread.forest.trial import choose_calibrations
from tagspread.ingest.tables import FOLLOWS, USERS
from tagspread.simulation.calibration_rows import read_calibrations
from tagspread.simulation.graph_sample import sample_follows, sampled_network
from tagspread.simulation.tables import CALIBRATION, GRAPH_SAMPLE, TRAINING_ADOPTIONS
from tagspread.simulation.training_tasks import simulate_scope
from tagspread.windows.egos import require_follows
from tagspread.windows.tables import EGO_WINDOWS, STIMULI


@step(makes=[GRAPH_SAMPLE], needs=[FOLLOWS], settings=["seed", "simulation"], uses=["windows"])
def graph_sample(build: Build) -> None:
    """A snowball sample of the mutual-follow graph."""
    require_follows(build.db)
    rng = build.rng("graph sample")
    build.write(GRAPH_SAMPLE, sample_follows(build.db, build.settings.simulation, rng, build.note))


@step(
    makes=[CALIBRATION, CALIBRATION_TRIALS],
    needs=[EGO_WINDOWS, STIMULI, USERS, GRAPH_SAMPLE],
    settings=["seed", "simulation", "windows"],
    uses=["forest", "windows"],
)
def calibration(build: Build) -> None:
    """Simulated users' traits: fitted to the study if a trial bears that out, else the paper's."""
    chosen, trials = choose_calibrations(build)
    build.write(CALIBRATION, chosen)
    build.write(CALIBRATION_TRIALS, trials)


@step(
    makes=[TRAINING_ADOPTIONS],
    needs=[GRAPH_SAMPLE, CALIBRATION],
    settings=["seed", "simulation", "windows"],
    uses=["forest", "windows"],
)
def training_adoptions(build: Build) -> None:
    """Activity-driven runs on the sample, seen through the same windows as real adoptions."""
    network, rows = sampled_network(build.db), build.settings.simulation.training_rows
    scopes = [
        simulate_scope(build, scope, calibration, network, rows)
        for scope, calibration in read_calibrations(build.db).items()
    ]
    build.write(TRAINING_ADOPTIONS, pa.concat_tables(scopes))
