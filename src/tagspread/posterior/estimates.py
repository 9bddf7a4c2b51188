"""Means with their 95% intervals, and the shares that a topic or a group is summed up by."""

from typing import NamedTuple

import numpy as np

from tagspread.posterior.responses import Floats
from tagspread.terms import COMPLEX, MECHANISMS, SIMPLE, SPONTANEOUS

SHARES = (*MECHANISMS, "social")
SOCIAL = len(MECHANISMS)
TAILS = (0.025, 0.975)
# Intervals of shares are widened by this much on each side, for what the draws cannot show: that
# the model is never exactly right. It is the usual error in planted worlds that break its rules.
MARGIN = 0.02


class Estimate(NamedTuple):
    """Posterior means, and the ends of their 95% intervals."""

    mean: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(
        cls, draws: Floats, mean: Floats | None = None, tails: tuple[float, float] = TAILS
    ) -> "Estimate":
        """From draws of shape (draws, quantities). A better estimate of the mean may be given."""
        centre = draws.mean(axis=0) if mean is None else mean
        low, high = np.quantile(draws, tails, axis=0)
        return cls(centre, np.minimum(low, centre), np.maximum(high, centre))

    def columns(self, name: str, part: int | slice = slice(None)) -> dict[str, Floats]:
        """The columns `name`, `name_low` and `name_high`."""
        names = (name, f"{name}_low", f"{name}_high")
        return {key: np.atleast_1d(values[part]) for key, values in zip(names, self, strict=True)}


def estimate_shares(
    draws: Floats, mean: Floats, seen: float, tails: tuple[float, float] = TAILS
) -> Estimate:
    """Each of `SHARES`, from draws and means of the mechanisms' shares.

    The share `seen` was seen to be passed on, and no interval says otherwise.
    """
    shares = Estimate.of(draws, mean, tails)
    low, high = np.clip([shares.low - MARGIN, shares.high + MARGIN], 0, 1)
    high[SPONTANEOUS] = min(high[SPONTANEOUS], 1 - seen)
    centre = np.append(mean, mean[:SPONTANEOUS].sum()).clip(0, 1)
    low, high = (
        np.append(low, max(1 - high[SPONTANEOUS], seen)),
        np.append(high, 1 - low[SPONTANEOUS]),
    )
    centre[SOCIAL] = max(centre[SOCIAL], seen)
    return Estimate(centre, np.minimum(low, centre), np.maximum(high, centre))


def either_contagion(shares: Estimate) -> Estimate:
    """The shares, with intervals that allow all complex contagion to be simple instead."""
    low, high = shares.low.copy(), shares.high.copy()
    low[COMPLEX], high[SIMPLE] = 0, max(high[SIMPLE], high[SOCIAL])
    return Estimate(shares.mean, low, high)


def share_columns(shares: Estimate) -> dict[str, Floats]:
    return {
        key: values
        for place, name in enumerate(SHARES)
        for key, values in shares.columns(name, place).items()
    }
