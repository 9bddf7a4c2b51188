"""A calibration from a study's own adoptions."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tagspread.settings.simulation import SimulationSettings
from tagspread.simulation.calibration import PERCENTILES, Calibration
from tagspread.simulation.tables import WHOLE_STUDY

# A topic with fewer adopters has hardly spread, so its adoptions say little about contagion.
MIN_ADOPTERS = 30
# Threads and searches show too few of an adopter's posts to tell how active they are.
MIN_POSTS = 10
# The calibration holds a hundred percentiles of φ, which takes at least as many estimates.
MIN_ESTIMATES = 100
# Enough members for the spread within a class of degrees to mean something.
MIN_CLASS_SIZE = 20
# A calibration takes in new adoptions only when their number has grown by this factor, so that a
# daily rerun need not simulate and train again. Below the first renewal it takes them all.
GROWTH_BETWEEN_RENEWALS = 1.5
FIRST_RENEWAL = 2_000


def own_scopes(settings: SimulationSettings) -> list[str]:
    """The scopes for which a calibration of their own is tried."""
    whole = [WHOLE_STUDY] if settings.calibration == "auto" else []
    return sorted({*settings.own_forests, *whole})


def window_parameters(settings: SimulationSettings) -> dict[str, object]:
    """The parameters of the query that makes the table `calibration_windows`."""
    return {
        "scopes": own_scopes(settings),
        "min_adopters": MIN_ADOPTERS,
        "min_posts": MIN_POSTS,
        "first_renewal": FIRST_RENEWAL,
        "growth": GROWTH_BETWEEN_RENEWALS,
    }


def own_calibration(estimates: pa.Table, egos: pa.Table, percentile: float) -> Calibration | None:
    """Fit a calibration, or give None if the data are too few.

    Args:
        estimates: `degree, beta, phi` of adoptions with a stimulus. `phi` is null unless the last
            stimulus came from a newly infected followee.
        egos: `degree, weekly_posts` of the adopters.
    """
    beta, phi = estimates["beta"].to_numpy(), estimates["phi"].drop_null().to_numpy()
    if min(len(beta), len(phi)) < MIN_ESTIMATES or len(egos) < MIN_CLASS_SIZE:
        return None
    degree, log_beta_mean, log_beta_std = _by_degree(estimates["degree"].to_numpy(), np.log(beta))
    ego_degree, mean, std = _by_degree(egos["degree"].to_numpy(), egos["weekly_posts"].to_numpy())
    return Calibration(
        degree=degree,
        activity_mean=np.interp(np.log(degree), np.log(ego_degree), mean),
        activity_std=np.interp(np.log(degree), np.log(ego_degree), std),
        log_beta_mean=log_beta_mean,
        log_beta_std=log_beta_std,
        beta_max=float(np.percentile(beta, percentile)),
        phi_percentiles=np.quantile(phi[phi <= np.percentile(phi, percentile)], PERCENTILES),
    )


def _by_degree(degree: NDArray[np.float64], values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Shape (3, classes): each class's geometric mean degree, and its values' mean and spread."""
    classes = _degree_classes(degree)
    return np.array(
        [
            (np.exp(np.log(degree[members]).mean()), values[members].mean(), values[members].std())
            for members in (classes == number for number in np.unique(classes))
        ]
    ).T


def _degree_classes(degree: NDArray[np.float64]) -> NDArray[np.intp]:
    """Degrees from one power of two to the next form a class. Small classes join a neighbour."""
    octave = np.log2(degree).astype(np.intp)
    starts, below, last_start = [], 0, 0
    for number, count in enumerate(np.bincount(octave)):
        if min(below - last_start, len(degree) - below) >= MIN_CLASS_SIZE:
            starts.append(number)
            last_start = below
        below += count
    return np.searchsorted(starts, octave, side="right")
