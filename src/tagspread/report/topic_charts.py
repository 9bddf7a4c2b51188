"""The charts of one topic: what was seen of it, and what the model infers."""

from tagspread.report.marks import (
    SHARE_AXIS,
    calculate,
    contagion_rows,
    curve,
    expression,
    layer,
    number,
    view,
    word,
)
from tagspread.report.style import (
    ADOPTION_LABELS,
    CONTAGION_COLOUR,
    INK,
    MECHANISM_COLOURS,
    MUTED,
    POST_COLOURS,
    VegaLite,
    mechanism_scale,
)

TRACK = "#eef1f4"
# The charts over time keep the same room for their axes, so that their bars line up.
AXIS_WIDTH = 42
# A logarithmic axis has no zero, so the fading curve stops at a weight that no longer matters.
LEAST_WEIGHT = 1e-4

_TICK_LABEL = (
    "time(datum.value) % 86400000"
    " ? [utcFormat(datum.value, '%H:%M'), datum.index ? '' : utcFormat(datum.value, '%-d %b %Y')]"
    " : [utcFormat(datum.value, '%-d %b'), utcFormat(datum.value, '%Y')]"
)
_BAR_START = word("from", title="from (UTC)")


def timeline_chart() -> VegaLite:
    """Adoptions over time, by the kind of post with which each user adopted."""
    kinds = list(POST_COLOURS)
    # Only a fitted topic's reposts are told apart, and the legend follows suit.
    told_apart, together = [kind for kind in kinds if kind != "repost"], ["repost", "own post"]
    colour = word(
        "kind",
        title=None,
        scale={"domain": kinds, "range": list(POST_COLOURS.values())},
        legend={"values": expression(f"data('span')[0].fitted ? {told_apart} : {together}")},
    )
    transform = calculate(tier=f"indexof({kinds}, datum.kind)")
    tooltip = [_BAR_START, word("kind"), number("adoptions", format=",d")]
    return _stacked_bars("timeline", transform, colour, tooltip)


def mechanisms_chart() -> VegaLite:
    """Adoptions over time, each divided among the mechanisms by its probabilities."""
    labels = list(ADOPTION_LABELS)
    transform: list[VegaLite] = [
        {"fold": labels, "as": ["mechanism", "adoptions"]},
        {"filter": "datum.adoptions > 0"},
        *calculate(tier=f"indexof({labels}, datum.mechanism)"),
    ]
    colour = word("mechanism", title=None, scale=mechanism_scale(labels))
    tooltip = [_BAR_START, word("mechanism"), number("adoptions", format=",.1~f")]
    return _stacked_bars("mechanisms", transform, colour, tooltip)


def outside_rate_chart() -> VegaLite:
    """The chance over time that a post takes up the topic, whatever its author had seen."""
    bars = layer(
        "rect",
        {"color": MECHANISM_COLOURS["spontaneous"], "opacity": 0.55},
        y=_heights("rate", "Chance per post", tickCount=2, format="~%"),
        y2={"datum": 0},
        tooltip=[_BAR_START, number("rate", format=".3~%")],
    )
    return _over_time("outside_rate", 90, [], bars)


def shares_chart() -> VegaLite:
    """A bar for contagion and for each mechanism, with its interval and the part that was seen."""

    def along(field: str) -> VegaLite:
        axis = {**SHARE_AXIS, "grid": False, "domain": False}
        return number(
            field, title="Share of the explained adoptions", scale={"domain": [0, 1]}, axis=axis
        )

    colours = {"contagion": CONTAGION_COLOUR, **MECHANISM_COLOURS}
    colour = word(
        "mechanism", legend=None, scale={"domain": list(colours), "range": list(colours.values())}
    )
    bar = {"size": 14, "cornerRadius": 3, "yOffset": 7}
    whisker = {"yOffset": 7, "size": 10, "thickness": 1.5, "opacity": 1}
    return view(
        "shares",
        216,
        layer("bar", {**bar, "color": TRACK}, x=along("whole")),
        layer("bar", bar, x=along("estimate"), color=colour),
        layer("rule", {"yOffset": 7, "strokeWidth": 1.5}, x=along("low"), x2={"field": "high"}),
        layer("tick", whisker, x=along("low")),
        layer("tick", whisker, x=along("high")),
        layer(
            "point",
            {"shape": "triangle-up", "filled": True, "yOffset": 19, "size": 70, "opacity": 1},
            x=along("seen"),
        ),
        layer(
            "text",
            {
                "align": expression("datum.seen > 0.5 ? 'right' : 'left'"),
                "dx": expression("datum.seen > 0.5 ? -8 : 8"),
                "dy": 21,
                "fontSize": 11,
            },
            x=along("seen"),
            text=word("reposts"),
        ),
        layer(
            "text",
            {"align": "left", "dy": -10, "fontSize": 14, "fontWeight": 600},
            x={"value": 0},
            text=word("label"),
        ),
        layer(
            "text",
            {"align": "right", "dy": -10, "fontSize": 12, "color": MUTED},
            x={"value": expression("width")},
            text=word("interval"),
        ),
        transform=calculate(
            label="upper(slice(datum.mechanism, 0, 1)) + slice(datum.mechanism, 1) + ' '"
            " + format(datum.estimate, '.0%')",
            interval="format(100 * datum.low, '.0f') + ' to ' + format(datum.high, '.0%')",
            reposts="format(datum.seen, '.0%') + ' seen'",
            whole="1",
        ),
        encoding={
            "y": word("mechanism", axis=None, sort=None),
            "tooltip": [word("label", title="share"), word("interval", title="95% interval")],
        },
    )


def fading_chart() -> VegaLite:
    """The weight of a followee's post by its age, on a logarithmic scale."""
    x = {
        "field": "age_to",
        "type": "ordinal",
        "title": "Age of the post, up to",
        "axis": {"labelAngle": 0, "labelOverlap": True, "labelExpr": _duration("datum.value")},
    }
    y = {
        "title": "Weight",
        "scale": {"type": "log", "domain": [LEAST_WEIGHT, 1]},
        "axis": {"format": "~r", "values": [LEAST_WEIGHT * 10**power for power in range(8)]},
    }
    chart = curve("fading", x, y, CONTAGION_COLOUR, ".2~r", [word("age")])
    chart["transform"] += calculate(
        age=f"{_duration('datum.age_from')} + ' to ' + {_duration('datum.age_to')}",
        **{name: f"max(datum.{name}, {LEAST_WEIGHT})" for name in ("estimate", "low", "high")},
    )
    return chart


def reinforcement_chart() -> VegaLite:
    """The chance that the first, the second or a later source convinces."""
    x = {
        "field": "source_number",
        "type": "ordinal",
        "title": "Number of the source",
        "axis": {"labelAngle": 0, "labelOverlap": True},
    }
    y = {"title": "Chance that it convinces", "axis": {"format": "~%", "tickCount": 4}}
    source = number("source_number", title="source")
    return curve("reinforcement", x, y, MECHANISM_COLOURS["complex"], ".2~p", [source])


def exposure_chart() -> VegaLite:
    """The chance of adopting against the number of followees who had used the topic."""
    x = number(
        "infected",
        title="Followees who had used it",
        scale={"nice": False, "padding": 8},
        axis={"tickMinStep": 1, "format": "d", "grid": False, "tickCount": 6},
    )
    y = {"title": "Chance of adopting", "axis": {"format": "~%", "tickCount": 4}}
    details = [number("infected", title="followees"), number("egos", format=",d")]
    return curve("exposure", x, y, INK, ".1%", details)


def groups_chart() -> VegaLite:
    """The share of contagion in each group of the topic's adopters, grey if it is unsettled."""
    colour = {
        "condition": {"test": "datum.converged", "value": CONTAGION_COLOUR},
        "value": MECHANISM_COLOURS["undetermined"],
    }
    return contagion_rows("groups", colour, [])


def _stacked_bars(
    dataset: str, transform: list[VegaLite], colour: VegaLite, tooltip: list[VegaLite]
) -> VegaLite:
    """`transform` gives each row its `adoptions`, and its `tier` from the bottom of the bar."""
    stack = {
        "stack": "adoptions",
        "groupby": ["bar"],
        "sort": [{"field": "tier"}],
        "as": ["below", "above"],
    }
    bars = layer(
        "rect",
        {"x2Offset": -0.6},
        y=_heights("above", "Adoptions", tickCount=4, tickMinStep=1, format=",d"),
        y2={"field": "below"},
        color=colour,
        tooltip=tooltip,
    )
    return _over_time(dataset, 170, [*transform, stack], bars)


def _heights(field: str, title: str, **axis: object) -> VegaLite:
    return number(field, title=title, axis={"minExtent": AXIS_WIDTH, **axis})


def _over_time(dataset: str, height: int, transform: list[VegaLite], bars: VegaLite) -> VegaLite:
    """Place numbered bars in the topic's `span`, which an unseen line stretches the axis over."""

    def time(field: str) -> VegaLite:
        axis = {
            "grid": False,
            "labelExpr": _TICK_LABEL,
            "labelFlush": 40,
            "labelOverlap": True,
            "labelSeparation": 10,
            "tickCount": 6,
        }
        return {
            "field": field,
            "type": "temporal",
            "title": None,
            "scale": {"type": "utc"},
            "axis": axis,
        }

    span = "data('span')[0]"
    times = {
        "start": f"time({span}.opens) + datum.bar * {span}.width",
        "end": f"datum.start + {span}.width",
        "from": "utcFormat(datum.start, '%-d %b %Y, %H:%M')",
    }
    return view(
        dataset,
        height,
        {
            "data": {"name": "span"},
            **layer(
                "rule", {"opacity": 0}, x=time("opens"), x2={"field": "closes"}, y={"value": 0}
            ),
        },
        {
            "transform": [*calculate(**times), *transform],
            "mark": bars["mark"],
            "encoding": {**bars["encoding"], "x": time("start"), "x2": {"field": "end"}},
        },
    )


def _duration(minutes: str) -> str:
    """The expression that writes so many minutes in the unit that suits them."""
    return (
        f"({minutes} < 60 ? format({minutes}, '.3~r') + ' min'"
        f" : {minutes} < 2880 ? format({minutes} / 60, '.3~r') + ' h'"
        f" : format({minutes} / 1440, '.3~r') + ' d')"
    )
