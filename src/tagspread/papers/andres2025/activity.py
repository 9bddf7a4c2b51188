"""Experiment 4: the forest on activity-driven runs, under the published calibration."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tagspread.forest.model import classify, feature_matrix, fit_forest, label_codes
from tagspread.papers.andres2025.features import best_subsets, feature_percentiles
from tagspread.papers.andres2025.sizes import TRAINING_PER_TEST_ROW
from tagspread.papers.andres2025.trials import Trial
from tagspread.simulation.calibration import published_calibration
from tagspread.simulation.network import Network
from tagspread.simulation.training import simulate_adoptions
from tagspread.synchronous.adoptions import Adoptions
from tagspread.terms import SPONTANEOUS
from tagspread.warehouse.records import Row


def activity_trials(
    network: Network, cut: int, training_rows: int, rng: np.random.Generator
) -> tuple[list[Row], pa.Table]:
    """One forest, fitted to the mechanisms in their natural mix and scored cell by cell.

    The adoptions are returned too, in the form of `replication_adoptions`.
    """
    calibration = published_calibration(cut)
    train = simulate_adoptions(network, calibration, training_rows, rng)
    test = simulate_adoptions(network, calibration, training_rows // TRAINING_PER_TEST_ROW, rng)
    for parameter in "beta", "phi":
        bounds = np.nanquantile(train[parameter].to_numpy(), np.linspace(0, 1, 6))
        train, test = (_with_midpoints(each, parameter, bounds) for each in (train, test))
    labels = classify(fit_forest(train, rng), test)

    held_out, found = _as_adoptions(test), label_codes(labels)
    rows = []
    for beta, phi in _cells(held_out):
        trial, in_cell = (
            Trial(4, "clustered", "forest", beta, phi, cut=cut),
            held_out.in_cell(beta, phi),
        )
        rows += trial.confusions(held_out.y[in_cell], found[in_cell])

    train = train.append_column("held_out", pa.repeat(False, len(train)))
    test = (
        test.append_column("held_out", pa.repeat(True, len(test)))
        .append_column("found", labels["mechanism"])
        .append_column("certainty", labels["certainty"])
    )
    return rows, pa.concat_tables([train, test], promote_options="default")


def _with_midpoints(adoptions: pa.Table, parameter: str, bounds: NDArray[np.float64]) -> pa.Table:
    values = adoptions[parameter].to_numpy()
    midpoints = ((bounds[:-1] + bounds[1:]) / 2)[np.searchsorted(bounds[1:-1], values)]
    column = pa.array(midpoints, mask=np.isnan(values))
    return adoptions.append_column(f"{parameter}_midpoint", column)


def activity_features(
    adoptions: pa.Table, sizes: Sequence[int], rng: np.random.Generator
) -> tuple[list[Row], list[Row]]:
    """The best subsets in every cell, and the features' percentiles."""
    everyone, held_out = _as_adoptions(adoptions), adoptions["held_out"].to_numpy()
    subsets = []
    for beta, phi in _cells(everyone):
        social = everyone.in_cell(beta, phi) & (everyone.y != SPONTANEOUS)
        train, test = everyone[social & ~held_out], everyone[social & held_out]
        cell = {"experiment": 4, "beta": beta, "phi": phi}
        subsets += [cell | best for best in best_subsets(train, test, sizes, rng)]
    return subsets, feature_percentiles(4, everyone)


def _as_adoptions(table: pa.Table) -> Adoptions:
    beta, phi = table["beta_midpoint"].to_numpy(), table["phi_midpoint"].to_numpy()
    return Adoptions(feature_matrix(table), label_codes(table).astype(np.int8), beta, phi)


def _cells(adoptions: Adoptions) -> list[tuple[float, float]]:
    betas, phis = (np.unique(each[~np.isnan(each)]) for each in (adoptions.beta, adoptions.phi))
    return list(product(betas.tolist(), phis.tolist()))
