"""A calibration from a study's own adoptions."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tagspread.simulation.calibration import PERCENTILES, Calibration

MIN_ADOPTERS = 30  # in a topic, for its adoptions to count
MIN_POSTS = 10  # by an adopter; threads and searches show too few to tell their activity
MIN_ESTIMATES = 100  # of β, and of φ
MIN_CLASS_SIZE = 20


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
