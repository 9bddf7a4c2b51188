"""What every chart has in common: its type, its axes and the colour of each mechanism."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tagspread.terms import MECHANISMS

if TYPE_CHECKING:
    import altair as alt

# A chart, or a part of one, in the JSON grammar of Vega-Lite.
VegaLite = dict[str, Any]

# From Okabe and Ito's palette, whose colours stay distinct under the common colour blindnesses.
MECHANISM_COLOURS = {
    "simple": "#0072b2",
    "complex": "#d55e00",
    "spontaneous": "#009e73",
    "mixed": "#cc79a7",
    "undetermined": "#999999",
}
# What one adoption can be called. Only a whole topic can be mixed.
ADOPTION_LABELS = (*MECHANISMS, "undetermined")
# Simple and complex contagion together.
CONTAGION_COLOUR = "#8862c6"
INK = "#24292f"
MUTED = "#57606a"
# For series that are not mechanisms, and so must not borrow their colours.
NEUTRAL_COLOURS = [INK, "#e69f00", "#56b4e9", "#999999"]
# The kinds of adopting post, from the bottom of a bar up. They are seen, and not inferred.
POST_COLOURS = {
    "repost of a followee": INK,
    "other repost": "#e69f00",
    "repost": "#e69f00",
    "own post": "#a9c1d4",
}

_LABELS = {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": "normal"}
CHART_CONFIG: VegaLite = {
    "font": "system-ui, sans-serif",
    "view": {"stroke": None, "continuousWidth": 320, "continuousHeight": 220},
    "axis": {**_LABELS, "gridColor": "#eaeef2", "domainColor": "#afb8c1", "tickColor": "#afb8c1"},
    "legend": _LABELS,
    "header": {**_LABELS, "labelFontSize": 13, "labelFontWeight": "bold"},
    "title": {"fontSize": 14, "subtitleColor": MUTED, "subtitlePadding": 6},
    "mark": {"color": INK},
    "range": {"category": NEUTRAL_COLOURS},
}


def mechanism_scale(among: Sequence[str] = MECHANISMS) -> VegaLite:
    """The scale that gives each of these mechanisms or verdicts its own colour."""
    return {"domain": list(among), "range": [MECHANISM_COLOURS[name] for name in among]}


def mechanism_colour(field: str = "mechanism", among: Sequence[str] = MECHANISMS) -> "alt.Color":
    """Colour an Altair chart by the mechanism or verdict in `field`. The legend lists `among`."""
    import altair as alt

    return alt.Color(f"{field}:N", scale=mechanism_scale(among), title=None)
