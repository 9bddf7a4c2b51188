"""The charts that compare all of a study's fitted topics."""

from tagspread.report.marks import (
    SHARE_AXIS,
    SHARE_IN_WORDS,
    WIDTH,
    calculate,
    contagion_rows,
    expression,
    layer,
    number,
    word,
)
from tagspread.report.style import CONTAGION_COLOUR, MECHANISM_COLOURS, VegaLite, mechanism_scale

_VERDICT = word(
    "verdict",
    scale=mechanism_scale(list(MECHANISM_COLOURS)),
    title=None,
    legend={"symbolOpacity": 1},
)
_ADOPTERS = number("adopters", format=",d")


def all_topics_chart() -> VegaLite:
    """Every fitted topic's share of contagion and its interval, in a panel for each category."""
    y = {"title": "Due to contagion", "scale": {"domain": [0, 1]}, "axis": SHARE_AXIS}
    # Marks shrink as a panel fills, so that neighbours do not hide each other.
    room = f"{WIDTH} / datum.topics"
    return {
        "data": {"name": "all_topics"},
        "transform": calculate(
            figure=SHARE_IN_WORDS,
            heading="datum.panel + ' (' + format(datum.topics, ',d') + ')'",
        ),
        "facet": {
            "row": word(
                "heading",
                title=None,
                sort={"field": "panel_number", "op": "min"},
                header={"labelOrient": "top", "labelAnchor": "start", "labelPadding": 6},
            )
        },
        "spacing": 14,
        "spec": {
            "width": WIDTH,
            "height": 180,
            "encoding": {
                "x": number(
                    "standing",
                    title="Topics, from most to least contagious",
                    scale={"domain": [0, 1]},
                    axis={"labels": False, "ticks": False, "grid": False, "domain": False},
                ),
                "color": _VERDICT,
                "tooltip": [
                    word("label", title="topic"),
                    word("figure", title="contagion"),
                    word("verdict"),
                    _ADOPTERS,
                ],
            },
            "layer": [
                layer(
                    "rule",
                    {"opacity": 0.4, "strokeWidth": expression(f"clamp({room}, 1, 3)")},
                    y=number("low", **y),
                    y2={"field": "high"},
                ),
                layer(
                    "circle",
                    {"opacity": 1, "size": expression(f"clamp(8 * {room}, 12, 70)")},
                    y=number("estimate", **y),
                ),
            ],
        },
    }


def largest_topics_chart() -> VegaLite:
    """The largest fitted topics by name, each with its share of contagion and its verdict."""
    return contagion_rows("largest_topics", _VERDICT, [word("verdict"), _ADOPTERS])


def categories_chart() -> VegaLite:
    """The share of contagion in each category, among everyone or in each group of users."""
    return contagion_rows("categories", {"value": CONTAGION_COLOUR}, [number("topics"), _ADOPTERS])
