"""From a topic's shares to one word, and the reason for it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.likelihood import FIRST_COMPLEX, IMMUNE, PHI_EDGES
from tagspread.terms import COMPLEX, MECHANISMS, SIMPLE, SPONTANEOUS

_TAILS = (0.025, 0.975)
_MARGIN = 0.01
_LOW_COVERAGE = 0.5
_HALF_VISIBLE = 20  # observed followees; in planted worlds about 10 show half the contagion
_CAUSES = ("simple contagion", "complex contagion", "nothing that the observed followees did")


class Estimate(NamedTuple):
    """Posterior means, and the ends of their 95% intervals."""

    mean: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]

    @classmethod
    def of(cls, draws: NDArray[np.float64], mean: NDArray[np.float64] | None = None) -> "Estimate":
        """From draws of shape (draws, quantities). A better estimate of the mean may be given."""
        centre = draws.mean(axis=0) if mean is None else mean
        low, high = np.quantile(draws, _TAILS, axis=0)
        return cls(centre, np.minimum(low, centre), np.maximum(high, centre))

    def columns(self, name: str, part: int | slice = slice(None)) -> dict[str, NDArray[np.float64]]:
        """The columns `name`, `name_low` and `name_high`."""
        names = (name, f"{name}_low", f"{name}_high")
        return {key: np.atleast_1d(values[part]) for key, values in zip(names, self, strict=True)}


class Verdict(NamedTuple):
    verdict: str
    reason: str


CENSORED = Verdict(
    "undetermined",
    "Most adoptions are reposts with no stimulus, which came by a route not observed.",
)


def with_margin(shares: Estimate) -> Estimate:
    """Allow for what the draws cannot show: the grids' coarseness, and the sampling of posts."""
    low, high = np.clip([shares.low - _MARGIN, shares.high + _MARGIN], 0, 1)
    return Estimate(shares.mean, low, high)


def one_followee_suffices(weights: NDArray[np.float64], degree: NDArray[np.int64]) -> bool:
    """Whether the first infected followee meets nearly every threshold, given the type weights."""
    met = np.clip((1 / np.maximum(degree, 1)[:, None] - PHI_EDGES[:-1]) / np.diff(PHI_EDGES), 0, 1)
    return bool(np.average(met.mean(axis=0), weights=weights[FIRST_COMPLEX:IMMUNE]) > 0.9)


def either_contagion(shares: Estimate) -> Estimate:
    """Such thresholds are the same thing as simple contagion with β of 1, so allow for either."""
    low, high = shares.low.copy(), shares.high.copy()
    low[COMPLEX] = 0
    high[SIMPLE] = max(high[SIMPLE], 1 - low[SPONTANEOUS])
    return Estimate(shares.mean, low, high)


def visible_share(coverage: float, observed_followees: float) -> float:
    """Roughly how much of the true contagion shows through the observed followees.

    It is at least their share of all followees. Many of them do better than that, since they
    stand in for the unobserved as a sample does.
    """
    return max(coverage, observed_followees / (observed_followees + _HALF_VISIBLE))


def judge(
    shares: Estimate, coverage: float, visible: float, censored_share: float, mixed_width: float
) -> Verdict:
    """A verdict that stands even if the contagion that is not `visible` is added."""
    verdict, reason = _by_intervals(shares, mixed_width)
    could_lead = {"spontaneous": 1 - shares.low[SPONTANEOUS], "mixed": shares.low[:-1].max()}
    if censored_share > 0.5:
        verdict, reason = CENSORED
    elif could_lead.get(verdict, 0) > visible / 2:
        verdict = "undetermined"
        reason = "Contagion through followees who are not observed could explain most adoptions."
    if coverage < _LOW_COVERAGE:
        reason += (
            f" Only {coverage:.0%} of the adopters' followees are observed, so the social shares"
            " (simple and complex) are lower bounds."
        )
    return Verdict(verdict, reason)


def _by_intervals(shares: Estimate, mixed_width: float) -> Verdict:
    leader = int(shares.low.argmax())
    if shares.low[leader] > 0.5:
        return Verdict(MECHANISMS[leader], f"Most adoptions are due to {_CAUSES[leader]}.")
    if (shares.high - shares.low).max() <= mixed_width:
        return Verdict(
            "mixed", "The shares are well determined, and none is surely above one half."
        )
    if shares.high[SPONTANEOUS] < 0.5:
        return Verdict(
            "undetermined",
            "Followees explain most adoptions, but the intervals are too wide to say whether by"
            " simple or by complex contagion.",
        )
    return Verdict("undetermined", "The intervals are too wide to name a leading mechanism.")
