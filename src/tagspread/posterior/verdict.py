"""From a topic's shares to one word, and the reason for it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.simulation.cascade import MECHANISMS

_TAILS = (0.025, 0.975)
_LOW_COVERAGE = 0.5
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


def judge(
    shares: Estimate,
    social_draws: NDArray[np.float64],
    coverage: float,
    censored_share: float,
    mixed_width: float,
) -> Verdict:
    """`social_draws` are draws of the simple and complex shares' sum."""
    verdict, reason = _by_intervals(shares, mixed_width)
    if censored_share > 0.5:
        verdict, reason = CENSORED
    # Followees whom we cannot see are presumably as persuasive as those whom we can.
    elif verdict == "spontaneous" and np.median(social_draws) > coverage / 2:
        verdict = "undetermined"
        reason = (
            "The observed followees explain a minority of adoptions, but enough that the"
            " unobserved ones could explain most of the rest."
        )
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
    if shares.high[-1] < 0.5:
        return Verdict(
            "undetermined",
            "Followees explain most adoptions, but the intervals are too wide to say whether by"
            " simple or by complex contagion.",
        )
    return Verdict("undetermined", "The intervals are too wide to name a leading mechanism.")
