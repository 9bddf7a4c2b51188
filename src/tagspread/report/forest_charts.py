"""The charts of the published forest, which the report and the replication page both show.

Each takes the rows of the table that it is named after, or the name of a dataset that has them.
"""

import pyarrow as pa

from tagspread.report.marks import layer, number, word
from tagspread.report.style import VegaLite, mechanism_scale
from tagspread.terms import MECHANISMS

_DECILES = list(range(1, 11))


def decile_grid_chart(grid: pa.Table | str) -> VegaLite:
    """The leading label by colour, and the forest's certainty by depth of colour and in figures."""

    def deciles(field: str, symbol: str, order: list[int]) -> VegaLite:
        title = f"Decile of estimated {symbol}"
        return {
            "field": field,
            "type": "ordinal",
            "title": title,
            "scale": {"domain": order},
            "axis": {"labelAngle": 0},
        }

    certainty = number("certainty", format=".2f")
    edges = [
        number(f"{name}_{end}", format=".3~g")
        for name in ("beta", "phi")
        for end in ("low", "high")
    ]
    return {
        **_frame(grid, height=320),
        "encoding": {
            "x": deciles("phi_decile", "φ", _DECILES),
            "y": deciles("beta_decile", "β", _DECILES[::-1]),
            "tooltip": [
                word("mechanism"),
                number("adoptions"),
                number("share", format=".0%"),
                certainty,
                *edges,
            ],
        },
        "layer": [
            layer(
                "rect",
                {"stroke": "white"},
                color=word("mechanism", title=None, scale=mechanism_scale((*MECHANISMS, "mixed"))),
                fillOpacity=number(
                    "certainty", legend=None, scale={"domain": [1 / 3, 1], "range": [0.15, 0.8]}
                ),
            ),
            layer("text", {"fontSize": 11}, text=certainty),
        ],
    }


def waiting_times_chart(waits: pa.Table | str) -> VegaLite:
    """A line for each source and mechanism."""
    colour = word("mechanism", title=None, scale=mechanism_scale())
    dashes = word(
        "source",
        title=None,
        scale={"domain": ["real", "simulated"]},
        legend={"symbolType": "stroke", "symbolSize": 400},
    )
    tooltip = [
        word("source"),
        word("mechanism"),
        *map(number, ("wait_from", "wait_to", "adoptions")),
    ]
    return {
        **_frame(waits, height=260),
        "encoding": {
            "x": number(
                "wait_from",
                title="Waiting time, in followees' posts",
                scale={"type": "log", "base": 2},
                axis={"labelOverlap": True, "labelSeparation": 6},
            ),
            "y": number("share", title="Share of adoptions", axis={"format": "%"}),
            "color": colour,
        },
        "layer": [
            layer("line", {}, strokeDash=dashes),
            layer("circle", {"size": 20}, tooltip=tooltip),
        ],
    }


def _frame(rows: pa.Table | str, height: int) -> VegaLite:
    data = {"name": rows} if isinstance(rows, str) else {"values": rows.to_pylist()}
    return {"data": data, "width": 380, "height": height}
