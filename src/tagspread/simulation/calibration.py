"""How active and how easily convinced simulated users are (Andres et al., 2025, experiment 4)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from tagspread.errors import InputError
from tagspread.simulation.traits import Traits

PERCENTILES = np.linspace(0, 1, 101)

# Read from the paper's figures 4 and S6: the β and φ at which each percentile cuts.
_PUBLISHED_CUTS = (40, 60, 80, 100)
_PUBLISHED_BETA_MAX = (0.0024, 0.0055, 0.017, 0.5)
_PUBLISHED_PHI_MAX = (0.06, 0.10, 0.18, 0.67)
# The rate at which the density of φ falls in the paper's figure for #GiletsJaunes.
_PUBLISHED_PHI_DECAY = 8.1


@dataclass(frozen=True)
class Calibration:
    """The first five arrays have one entry per degree class, and are interpolated in log degree."""

    degree: NDArray[np.float64]  # ascending
    activity_mean: NDArray[np.float64]  # posts per week
    activity_std: NDArray[np.float64]
    log_beta_mean: NDArray[np.float64]
    log_beta_std: NDArray[np.float64]
    beta_max: float
    phi_percentiles: NDArray[np.float64]  # (101,), after the cut

    def draw_traits(
        self, degree: NDArray[np.int32], rng: np.random.Generator, complex_share: float = 0.5
    ) -> Traits:
        """Traits for users of the given degrees. Each is complex with chance `complex_share`."""
        if not 0 <= complex_share <= 1:
            raise InputError(f"complex_share is {complex_share}. Give a share from 0 to 1.")
        activity_mean, activity_std, log_beta_mean, log_beta_std = (
            np.interp(np.log(np.maximum(degree, 1)), np.log(self.degree), by_class)
            for by_class in (
                self.activity_mean,
                self.activity_std,
                self.log_beta_mean,
                self.log_beta_std,
            )
        )
        return Traits(
            activity=-_normal_below(0.0, -activity_mean, activity_std, rng),
            is_complex=rng.random(len(degree)) < complex_share,
            beta=np.exp(_normal_below(np.log(self.beta_max), log_beta_mean, log_beta_std, rng)),
            phi=np.interp(rng.random(len(degree)), PERCENTILES, self.phi_percentiles),
        )


def _normal_below(
    limit: float, mean: NDArray[np.float64], std: NDArray[np.float64], rng: np.random.Generator
) -> NDArray[np.float64]:
    """Draw by inverse CDF in logs, which holds even when nearly all the mass is above `limit`."""
    std = np.maximum(std, 1e-6)
    log_chance = special.log_ndtr((limit - mean) / std) - rng.standard_exponential(len(mean))
    return np.minimum(mean + std * special.ndtri_exp(log_chance), limit)


def published_calibration(percentile: float = 80) -> Calibration:
    """The paper's fit to #GiletsJaunes, with β and φ cut at `percentile` (40 to 100)."""
    if not _PUBLISHED_CUTS[0] <= percentile <= _PUBLISHED_CUTS[-1]:
        raise InputError(f"The percentile cut is {percentile}. Give one from 40 to 100.")
    degree = np.exp2(np.arange(17, dtype=np.float64))
    activity = np.maximum(165.6 * np.log(degree) - 25.3, 10)  # the fit is negative at degree 1
    phi_max = np.interp(percentile, _PUBLISHED_CUTS, _PUBLISHED_PHI_MAX)
    phi_mass = -np.expm1(-_PUBLISHED_PHI_DECAY * phi_max)
    return Calibration(
        degree=degree,
        activity_mean=activity,
        activity_std=0.8 * activity,
        log_beta_mean=np.log(10.1 * degree**-1.2) - 0.5,  # a log-normal's mean is e^(μ + σ²/2)
        log_beta_std=np.ones_like(degree),
        beta_max=float(np.exp(np.interp(percentile, _PUBLISHED_CUTS, np.log(_PUBLISHED_BETA_MAX)))),
        phi_percentiles=-np.log1p(-PERCENTILES * phi_mass) / _PUBLISHED_PHI_DECAY,
    )
