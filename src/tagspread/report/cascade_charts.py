"""The charts of who passed a topic to whom: the whole cascade, and the routes to one adopter."""

from tagspread.report.marks import calculate, expression, layer, number, view, word
from tagspread.report.style import ADOPTION_LABELS, INK, MUTED, VegaLite, mechanism_scale

NAMED_DRIVERS = 3  # more names would run into each other
ARC_PIECES = 16  # enough for an arc to look round
NAME_WIDTH = 135

_MECHANISM = word(
    "mechanism", title=None, scale=mechanism_scale(ADOPTION_LABELS), legend={"symbolOpacity": 1}
)


def cascade_chart() -> VegaLite:
    """A dot for each user, in order of time, with a line from the user who passed the topic on."""
    users = "data('cascade')"
    at_tick = f"{users}[datum.value]"
    when = f"utcFormat(1000 * {at_tick}.second, '%-d %b %Y|%H:%M')"
    x = {
        "title": "Users in order of adoption (UTC)",
        "scale": {"nice": False, "padding": 10},
        "axis": {
            "grid": False,
            "tickCount": 6,
            "tickMinStep": 1,
            "labelOverlap": True,
            "labelFlush": 40,
            "labelSeparation": 10,
            "labelExpr": f"{at_tick} ? split({when}, '|') : ''",
        },
    }
    y = {"axis": None, "scale": {"reverse": True, "nice": False, "zero": False, "padding": 14}}
    at = {"x": number("turn", **x), "y": number("line", **y)}
    evidence = ["seen as a repost", "inferred"]
    edges = layer(
        "rule",
        {"strokeWidth": expression(f"length({users}) > 400 ? 0.6 : 1")},
        **at,
        x2={"field": "source_turn"},
        y2={"field": "source_line"},
        stroke=word("evidence", title=None, scale={"domain": evidence, "range": [INK, "#9aa5b1"]}),
        strokeDash=word(
            "evidence", title=None, scale={"domain": evidence, "range": [[1, 0], [3, 2]]}
        ),
    )
    dots = layer(
        "circle",
        {
            "opacity": expression("datum.seen_adopting ? 1 : 0.35"),
            "size": expression(
                f"clamp(12000 / length({users}), 12, 60) + 14 * sqrt(datum.descendants)"
            ),
        },
        **at,
        color=_MECHANISM,
        tooltip=[
            word("name", title="user"),
            word("adopted"),
            word("from"),
            word("mechanism"),
            number("descendants", title="descendants here"),
        ],
    )
    name = {
        "align": expression(f"datum.turn < 0.7 * length({users}) ? 'left' : 'right'"),
        "dy": -12,
        "fontSize": 12,
        "limit": NAME_WIDTH,
    }
    halo = {**name, "stroke": "white", "strokeWidth": 4, "strokeJoin": "round", "aria": False}
    leaders: list[VegaLite] = [
        {
            "lookup": "name",
            "from": {"data": {"name": "drivers"}, "key": "name", "fields": ["standing"]},
        },
        {"filter": f"datum.standing && datum.standing <= {NAMED_DRIVERS}"},
    ]
    source = f"{users}[datum.source_turn]"
    return view(
        "cascade",
        f"clamp(8 * length({users}), 120, 520)",
        # This layer reads the rows as they come, which lets the others look up a user's source.
        layer("point", {"opacity": 0, "size": 0}, **at),
        {
            "transform": [
                {"filter": "isValid(datum.source_turn)"},
                *calculate(
                    source_line=f"{source}.line",
                    evidence=f"{evidence}[datum.kind == 'own post' ? 1 : 0]",
                ),
            ],
            **edges,
        },
        {
            "transform": calculate(
                adopted="datum.seen_adopting"
                " ? utcFormat(1000 * datum.second, '%-d %b %Y, %H:%M UTC')"
                " : 'known only from reposts'",
                **{
                    "from": f"!isValid(datum.source_turn) ? 'nobody seen' : {source}.name"
                    " + (datum.kind == 'own post' ? ', with probability '"
                    " + format(datum.probability, '.2f') : ', as a repost')"
                },
            ),
            **dots,
        },
        {
            "transform": leaders,
            "layer": [layer("text", style, **at, text=word("name")) for style in (halo, name)],
        },
    )


def route_chart() -> VegaLite:
    """A line for each user, in order of adoption, and an arc for each way the topic could pass."""
    users = "length(data('route'))"
    dots = "(0.36 * width - 40)"  # pixels from the left; arcs come before, and names after
    bars = f"({dots} + {NAME_WIDTH})"
    domain = expression(f"[-0.5, {users} - 0.5]")
    line = number(
        "line", axis=None, scale={"reverse": True, "domain": domain, "nice": False, "zero": False}
    )
    angle = f"datum.piece * PI / {ARC_PIECES}"
    arcs = {
        "data": {"name": "route_edges"},
        "transform": [
            *calculate(piece=f"sequence(0, {ARC_PIECES + 1})"),
            {"flatten": ["piece"]},
            *calculate(
                reach="datum.receiver - datum.sender",
                line=f"datum.sender + datum.reach * (1 - cos({angle})) / 2",
                x=f"{dots} * (1 - sqrt(datum.reach / {users}) * sin({angle}))",
            ),
        ],
        **layer(
            "line",
            {"color": MUTED, "opacity": 0.7, "interpolate": "catmull-rom"},
            x=number("x", scale=None),
            y=line,
            strokeWidth=number("dce", legend=None, scale={"range": [0.9, 4]}),
            detail=[number("sender"), number("receiver")],
            order=number("piece"),
        ),
    }
    dot, end = number("dot", scale=None), number("end", scale=None)
    stops = {
        "transform": [
            {"joinaggregate": [{"op": "max", "field": "dce", "as": "most"}]},
            *calculate(
                dot=dots,
                start=bars,
                end=f"{bars} + (width - {bars} - 48) * datum.dce / (datum.most || 1)",
                effect="isValid(datum.dce) ? format(datum.dce, '.2~g') : 'reached'",
            ),
        ],
        "encoding": {
            "y": line,
            "tooltip": [word("name", title="user"), word("mechanism"), word("effect")],
        },
        "layer": [
            layer(
                "circle", {"size": 130, "opacity": 1, "stroke": "white"}, x=dot, color=_MECHANISM
            ),
            layer(
                "text",
                {"align": "left", "dx": 12, "fontSize": 12.5, "limit": NAME_WIDTH - 17},
                x=dot,
                text=word("name"),
            ),
            layer(
                "rule",
                {"strokeWidth": 7, "color": INK, "opacity": 0.25},
                x=end,
                x2={"field": "start"},
            ),
            layer(
                "text",
                {"align": "left", "dx": 5, "fontSize": 11.5, "color": MUTED},
                x=end,
                text=word("effect"),
            ),
        ],
    }
    return view("route", f"22 * {users}", arcs, stops)
