"""Charts of what the simulations look like."""

# Altair's mark methods are untyped.
# mypy: disable-error-code="no-any-return"

import altair as alt
import numpy as np
import pyarrow as pa

from tagspread.forest.model import FEATURES
from tagspread.report.style import mechanism_colour
from tagspread.simulation.calibration import Calibration

_ROUND_VALUES = [0, 1, 3, 10, 30, 100, 1000, 10_000]
_WIDTH, _HEIGHT = 190, 140  # of a small panel, in pixels


def feature_distributions(percentiles: pa.Table) -> alt.ConcatChart:
    """Each feature's cumulative distribution, by mechanism."""

    def panel(feature: str) -> alt.Chart:
        value = alt.X("value:Q", title=feature)
        if feature != "infected_share":
            value = value.scale(type="symlog").axis(values=_ROUND_VALUES, format="d")
        return (
            alt.Chart(percentiles, width=_WIDTH, height=_HEIGHT)
            .transform_filter(alt.datum.feature == feature)
            .mark_line(interpolate="step-after")
            .encode(
                value,
                alt.Y("percentile:Q", title="Percentile"),
                mechanism_colour().legend(orient="top"),
                order="percentile:Q",
            )
        )

    return alt.concat(*map(panel, FEATURES), columns=4)


def best_three(frequencies: pa.Table) -> alt.Chart:
    """How often each feature is among a cell's best three."""
    return (
        alt.Chart(frequencies, width=320, height=alt.Step(13))
        .mark_bar()
        .encode(
            alt.X("share:Q", title="Share of the 25 cells").scale(domain=[0, 1]).axis(format="%"),
            alt.Y("feature:N", title=None).scale(domain=list(FEATURES)),
            alt.YOffset("experiment:N"),
            alt.Color("experiment:N", title="Experiment"),
        )
    )


def spreading_curves(curves: pa.Table) -> alt.HConcatChart:
    """The infected share over time: a panel for each kind of contagion, a line for each value."""
    lines = alt.Chart(curves, width=330, height=220).encode(
        alt.X("step:Q", title="Step").scale(type="log").axis(values=_ROUND_VALUES[1:]),
        alt.Y("infected_share:Q", title="Infected share").axis(format="%"),
        mechanism_colour(),
    )
    alone = lines.transform_filter(alt.datum.mechanism == "spontaneous").mark_line()
    strength = alt.Opacity("parameter:O", title="β or φ").scale(range=[0.25, 1])
    return alt.hconcat(
        *(
            lines.transform_filter(alt.datum.mechanism == name).mark_line().encode(strength) + alone
            for name in ("simple", "complex")
        )
    )


def calibration_charts(calibration: Calibration) -> alt.ConcatChart:
    """Activity and β against degree, and the spread of β and φ, in users drawn from it."""
    rng, degrees, percentiles = np.random.default_rng(0), 2 ** np.arange(1, 11), np.arange(1, 100)
    traits = calibration.draw_traits(np.repeat(degrees, 2000).astype(np.int32), rng)
    logarithmic = alt.Scale(type="log", nice=False)

    def by_degree(values: np.ndarray, title: str, scale: alt.Scale) -> alt.LayerChart:
        low, median, high = np.percentile(values.reshape(len(degrees), -1), [25, 50, 75], axis=1)
        rows = pa.table({"degree": degrees, "low": low, "median": median, "high": high})
        base = alt.Chart(rows, width=_WIDTH, height=_HEIGHT).encode(
            alt.X("degree:Q", title="Degree")
            .scale(type="log", nice=False)
            .axis(values=[3, 10, 100, 1000])
        )
        band = base.mark_area(opacity=0.15).encode(
            alt.Y("low:Q", title=title, scale=scale), y2="high:Q"
        )
        return band + base.mark_line().encode(y="median:Q")

    def spread(values: np.ndarray, title: str, scale: alt.Scale) -> alt.Chart:
        rows = pa.table({"percentile": percentiles, "value": np.percentile(values, percentiles)})
        return (
            alt.Chart(rows, width=_WIDTH, height=_HEIGHT)
            .mark_line()
            .encode(
                alt.X("value:Q", title=title, scale=scale),
                alt.Y("percentile:Q", title="Percentile"),
            )
        )

    return alt.concat(
        by_degree(traits.activity, "Posts per week", alt.Scale()),
        by_degree(traits.beta, "β", logarithmic),
        spread(traits.beta, "β", logarithmic),
        spread(traits.phi, "φ", alt.Scale()),
        columns=4,
    )
