"""Labels of single adoptions: the posterior, the published forest, and the best possible."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from benchmarks.planted.worlds import fit_blind, published_run
from tagspread.forest.model import classify, fit_forest
from tagspread.simulation.activity_driven import OUTSIDE_RATE
from tagspread.simulation.calibration import PERCENTILES, published_calibration
from tagspread.simulation.network import Network, clustered_network
from tagspread.simulation.snowball import snowball_walk
from tagspread.simulation.training import simulate_adoptions
from tagspread.terms import MECHANISMS
from tagspread.windows.in_memory import windows_of

USERS = 3000
TRAINING_ROWS = 18_000


def report(graph: Path | None, repeats: int, rng: np.random.Generator) -> None:
    networks = {"clustered": clustered_network(USERS, rng)}
    if graph:
        networks[graph.name] = _sample_of(graph, rng)
    for name, network in networks.items():
        training = simulate_adoptions(network, published_calibration(), TRAINING_ROWS, rng)
        forest = fit_forest(training, rng)
        runs = []
        for _ in range(repeats):
            cascade = published_run(network, rng)
            tables = fit_blind(network, [cascade])
            _, windows = windows_of(cascade.posts(), cascade.topic_posts(), network.follows())
            truth = np.array(
                [MECHANISMS.index(m) for m in cascade.labels()["mechanism"].to_pylist()]
            )
            ours, theirs = _chances(tables["classifications"]), _chances(classify(forest, windows))
            runs.append(
                (truth, ours, theirs, _with_true_priors(tables["threshold_intervals"], rng))
            )
        truth, *methods = map(np.concatenate, zip(*runs, strict=True))
        posterior, published, ceiling = ((each.argmax(axis=1) == truth).mean() for each in methods)
        print(
            f"{name}, {len(truth):,} adoptions: forest {published:.3f}, posterior {posterior:.3f},"
            f" true priors {ceiling:.3f}; {1 - (1 - posterior) / (1 - published):.0%} fewer errors;"
            f" calibration error {calibration_error(methods[0], truth):.3f}",
            flush=True,
        )


def calibration_error(chances: NDArray[np.float64], truth: NDArray[np.int64]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    confidence = chances.max(axis=1)
    gap = (chances.argmax(axis=1) == truth) - confidence
    return float(
        np.abs(np.bincount((confidence * 10).clip(0, 9).astype(int), gap)).sum() / len(gap)
    )


def _chances(rows: pa.Table) -> NDArray[np.float64]:
    return np.column_stack([rows[f"p_{name}"].to_numpy() for name in MECHANISMS])


def _with_true_priors(exposure: pa.Table, rng: np.random.Generator) -> NDArray[np.float64]:
    """Bayes's rule with the simulator's own q of 1, outside rate, and spread of β and φ."""
    seen = {name: exposure[name].to_numpy() for name in exposure.column_names}
    calibration, draws = published_calibration(), 200
    degree = np.repeat(seen["observed_followees"], draws)
    beta = calibration.draw_traits(degree, rng).beta.reshape(-1, draws)
    simple = [
        ((1 - beta) ** seen[name][:, None]).mean(axis=1)
        for name in ("stimuli_before", "stimuli_at_adoption")
    ]
    complex_ = [
        1 - np.interp(seen[name], calibration.phi_percentiles, PERCENTILES)
        for name in ("threshold_low", "threshold_high")
    ]
    spontaneous = OUTSIDE_RATE * (simple[1] + complex_[1])
    return np.column_stack([simple[0] - simple[1], complex_[0] - complex_[1], spontaneous])


def _sample_of(path: Path, rng: np.random.Generator) -> Network:
    edges = pyarrow.csv.read_csv(path)
    _, ends = np.unique([edges[0].to_numpy(), edges[1].to_numpy()], return_inverse=True)
    mutual = Network.from_edges(*ends).mutual()
    return mutual.among(snowball_walk(mutual, USERS, rng))
