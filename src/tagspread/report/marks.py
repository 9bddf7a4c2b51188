"""Parts that several charts share.

The report's charts are plain Vega-Lite, because importing Altair and checking each chart against
its schema would slow every run. A test checks them instead.
"""

from typing import Any

from tagspread.report.style import INK, MUTED, VegaLite

WIDTH = 640  # of a saved chart or one in a notebook; the page fits each to its column
# Below this width in pixels a label no longer fits beside its interval, and goes above it.
NARROW = 520
LABEL_WIDTH = 200
FIGURE_WIDTH = 132

SHARE_IN_WORDS = (
    "format(datum.estimate, '.0%') + ' (' + format(100 * datum.low, '.0f') + ' to '"
    " + format(100 * datum.high, '.0f') + ')'"
)
POINTS_IN_WORDS = (
    "(datum.estimate >= 0.005 ? '+' : '') + format(100 * datum.estimate, '.0f')"
    " + ' (' + format(100 * datum.low, '.0f') + ' to ' + format(100 * datum.high, '.0f') + ')'"
)
SHARE_AXIS = {"format": "%", "values": [0, 0.25, 0.5, 0.75, 1]}


def view(dataset: str, height: int | str, *layers: VegaLite, **more: Any) -> VegaLite:
    """A chart of these layers. `height` may be a Vega expression."""
    chart = {"width": WIDTH, "data": {"name": dataset}, "layer": list(layers)}
    if isinstance(height, int):
        return {**chart, "height": height, **more}
    # Vega-Lite wants a number, which the parameter of the same name then replaces.
    return {**chart, "height": 1, "params": [{"name": "height", "expr": height}], **more}


def layer(mark: str, style: VegaLite, **encoding: Any) -> VegaLite:
    """One kind of mark, with its fixed properties and those that the data decide."""
    return {"mark": {"type": mark, **style}, "encoding": encoding}


def number(field: str, **more: Any) -> VegaLite:
    """A quantitative field."""
    return {"field": field, "type": "quantitative", **more}


def word(field: str, **more: Any) -> VegaLite:
    """A nominal field."""
    return {"field": field, "type": "nominal", **more}


def expression(text: str) -> VegaLite:
    """A value that Vega works out as it draws."""
    return {"expr": text}


def calculate(**fields: str) -> list[VegaLite]:
    """Transforms that add these fields, each from a Vega expression."""
    return [{"calculate": text, "as": name} for name, text in fields.items()]


def interval_rows(
    dataset: str, x: VegaLite, colour: VegaLite, figure: str, details: list[VegaLite]
) -> VegaLite:
    """A row for each `label`, with its `estimate` and its interval, drawn and in figures.

    `x` has the title, domain and axis of the estimates. `figure` is the expression that writes a
    row's numbers, and `details` are further lines of its tooltip.
    """
    narrow = f"width < {NARROW}"
    span = [f"{narrow} ? 6 : {LABEL_WIDTH}", f"width - ({narrow} ? 6 : {FIGURE_WIDTH})"]
    x = {**x, "scale": {**x["scale"], "range": list(map(expression, span))}}
    below = {"yOffset": expression(f"{narrow} ? 9 : 0")}
    above = {"dy": expression(f"{narrow} ? -7 : 0"), "fontSize": 13}
    label_limit = expression(f"{narrow} ? width - {FIGURE_WIDTH - 20} : {LABEL_WIDTH - 14}")
    return view(
        dataset,
        f"length(data('{dataset}')) * ({narrow} ? 38 : 24)",
        layer(
            "rule",
            {"strokeWidth": 2.5, **below},
            x=number("low", **x),
            x2={"field": "high"},
            color=colour,
        ),
        layer(
            "circle", {"size": 80, "opacity": 1, **below}, x=number("estimate", **x), color=colour
        ),
        layer(
            "text",
            {"align": "left", "limit": label_limit, **above},
            x={"value": 0},
            text=word("label"),
        ),
        layer(
            "text",
            {"align": "right", "color": MUTED, **above},
            x={"value": expression("width")},
            text=word("figure"),
        ),
        transform=[{"window": [{"op": "row_number", "as": "line"}]}, *calculate(figure=figure)],
        encoding={
            "y": {"field": "line", "type": "ordinal", "axis": None},
            "tooltip": [word("label", title="of"), word("figure", title="estimate"), *details],
        },
    )


def contagion_rows(dataset: str, colour: VegaLite, details: list[VegaLite]) -> VegaLite:
    """Rows of shares that are due to contagion."""
    x = {"title": "Share due to contagion", "scale": {"domain": [0, 1]}, "axis": SHARE_AXIS}
    return interval_rows(dataset, x, colour, SHARE_IN_WORDS, details)


def contrast_rows(dataset: str) -> VegaLite:
    """Rows of differences between two shares. Those whose interval excludes zero are dark."""
    x = {
        "title": "Difference in contagion, in points",
        "scale": {"domain": [-1, 1]},
        "axis": {
            "values": [-1, -0.5, 0, 0.5, 1],
            "labelExpr": "format(100 * datum.value, 'd')",
            "gridColor": expression(f"datum.value ? '#eaeef2' : '{MUTED}'"),
        },
    }
    colour = {
        "condition": {"test": "datum.low > 0 || datum.high < 0", "value": INK},
        "value": "#8c96a1",
    }
    return interval_rows(dataset, x, colour, POINTS_IN_WORDS, [])


def curve(
    dataset: str, x: VegaLite, y: VegaLite, colour: str, digits: str, details: list[VegaLite]
) -> VegaLite:
    """A line through each `estimate`, in the band from `low` to `high`. `digits` is a d3 format."""
    estimate, low, high = (
        f"format(datum.{name}, '{digits}')" for name in ("estimate", "low", "high")
    )
    tooltip = [*details, word("figure", title="estimate")]
    return view(
        dataset,
        190,
        layer(
            "area", {"opacity": 0.15, "color": colour}, y=number("low", **y), y2={"field": "high"}
        ),
        layer("line", {"strokeWidth": 1.5, "color": colour}, y=number("estimate", **y)),
        layer(
            "circle",
            {"opacity": 1, "size": 50, "color": colour},
            y=number("estimate", **y),
            tooltip=tooltip,
        ),
        transform=calculate(figure=f"{estimate} + ' (' + {low} + ' to ' + {high} + ')'"),
        encoding={"x": x},
    )
