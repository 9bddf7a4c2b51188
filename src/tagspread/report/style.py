"""What every chart has in common: its type, its axes and the colour of each mechanism."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from tagspread.terms import MECHANISMS

# From Okabe and Ito's palette, whose colours stay distinct under the common colour blindnesses.
MECHANISM_COLOURS = {
    "simple": "#0072b2",
    "complex": "#d55e00",
    "spontaneous": "#009e73",
    "mixed": "#cc79a7",
    "undetermined": "#999999",
}
# For series that are not mechanisms, and so must not borrow their colours.
INK = "#24292f"
NEUTRAL_COLOURS = [INK, "#e69f00", "#56b4e9", "#999999"]

_LABELS = {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": "normal"}
CHART_CONFIG: dict[str, Any] = {
    "font": "system-ui, sans-serif",
    "view": {"stroke": None, "continuousWidth": 320, "continuousHeight": 220},
    "axis": {**_LABELS, "gridColor": "#eaeef2", "domainColor": "#afb8c1", "tickColor": "#afb8c1"},
    "legend": _LABELS,
    "header": {**_LABELS, "labelFontSize": 13, "labelFontWeight": "bold"},
    "title": {"fontSize": 13},
    "mark": {"color": INK},
    "range": {"category": NEUTRAL_COLOURS},
}


def mechanism_colour(field: str = "mechanism", among: Sequence[str] = MECHANISMS) -> alt.Color:
    """Colour marks by the mechanism or verdict in `field`. The legend lists `among`."""
    scale = alt.Scale(domain=list(among), range=[MECHANISM_COLOURS[name] for name in among])
    return alt.Color(f"{field}:N", scale=scale, title=None)
