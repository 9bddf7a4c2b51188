"""Experiment 5's charts. Each takes the rows of the table that it is named after."""

# Altair's mark methods are untyped.
# mypy: disable-error-code="no-any-return"

import altair as alt
import pyarrow as pa

from tagspread.report.style import mechanism_colour
from tagspread.terms import MECHANISMS

_DECILES = list(range(1, 11))


def decile_grid_chart(grid: pa.Table | alt.NamedData) -> alt.LayerChart:
    """The leading label by colour, and the forest's certainty by depth of colour and in figures."""
    cells = alt.Chart(grid, width=380, height=380).encode(
        alt.X("phi_decile:O", title="Decile of estimated φ")
        .scale(domain=_DECILES)
        .axis(labelAngle=0),
        alt.Y("beta_decile:O", title="Decile of estimated β").scale(domain=_DECILES[::-1]),
        tooltip=[
            "mechanism:N",
            "adoptions:Q",
            *(
                alt.Tooltip(f"{name}:Q", format=".3~g")
                for name in ("share", "certainty", "beta_low", "beta_high", "phi_low", "phi_high")
            ),
        ],
    )
    colours = cells.mark_rect(stroke="white").encode(
        mechanism_colour(among=(*MECHANISMS, "mixed")),
        alt.FillOpacity("certainty:Q", legend=None).scale(domain=[1 / 3, 1], range=[0.15, 0.8]),
    )
    return colours + cells.mark_text(fontSize=11).encode(alt.Text("certainty:Q", format=".2f"))


def waiting_times_chart(waits: pa.Table | alt.NamedData) -> alt.Chart:
    """A line for each source and mechanism."""
    return (
        alt.Chart(waits, width=380, height=260)
        .mark_line()
        .encode(
            alt.X("wait_from:Q", title="Waiting time, in followees' posts").scale(
                type="log", base=2
            ),
            alt.Y("share:Q", title="Share of adoptions").axis(format="%"),
            mechanism_colour(),
            alt.StrokeDash("source:N", title=None)
            .scale(domain=["real", "simulated"])
            .legend(symbolType="stroke", symbolSize=600),
            tooltip=["source:N", "mechanism:N", "wait_from:Q", "wait_to:Q", "adoptions:Q"],
        )
    )
