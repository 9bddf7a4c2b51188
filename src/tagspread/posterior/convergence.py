"""Whether chains have converged, after Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021)."""

from typing import NamedTuple

import numpy as np
from scipy import fft

from tagspread.posterior.estimates import MARGIN
from tagspread.posterior.responses import Floats
from tagspread.terms import GOOD_ESS, GOOD_RHAT

# Every interval is widened by the margin, so the draws are judged with that much noise added: a
# slow drift of one point in a share that is otherwise fixed is no failure to converge.
_RESOLUTION = MARGIN


class Convergence(NamedTuple):
    """The worst figures among the three shares."""

    rhat: float
    ess: float
    error: float  # the Monte Carlo standard error of a share's mean
    gap: float  # between the means of two chains


def has_converged(rhat: float, ess: float) -> bool:
    return rhat < GOOD_RHAT and ess >= GOOD_ESS


def convergence(shares: Floats) -> Convergence:
    """Split R-hat and the effective sample size of draws with shape (chains, draws, shares)."""
    length = shares.shape[1] // 2
    halves = np.concatenate([shares[:, :length], shares[:, -length:]])
    means = halves.mean(axis=1)
    size = fft.next_fast_len(2 * length, real=True)
    power = np.abs(fft.rfft(halves - means[:, None], size, axis=1)) ** 2
    covariance = fft.irfft(power.mean(axis=0), size, axis=0)[:length] / length
    covariance[0] += _RESOLUTION**2
    between = means.var(axis=0, ddof=1)
    variance = covariance[0] + between
    correlation = (covariance + between) / variance
    # Geyer's rule: sum the correlations in pairs while they are positive and falling.
    pairs = correlation[: length // 2 * 2].reshape(length // 2, 2, -1).sum(axis=1)
    delay = np.maximum(2 * np.minimum.accumulate(pairs).clip(0).sum(axis=0) - 1, 1)
    ess = len(halves) * length / delay
    return Convergence(
        rhat=float(np.sqrt(variance / covariance[0]).max()),
        ess=float(ess.min()),
        error=float(np.sqrt(variance / ess).max()),
        gap=float(np.ptp(shares.mean(axis=1), axis=0).max()),
    )
