"""The charts of one topic. Each names its data, and the page supplies the chosen topic's rows."""

import altair as alt

from tagspread.report.forest_charts import decile_grid_chart, waiting_times_chart
from tagspread.report.style import INK, MECHANISM_COLOURS, mechanism_colour
from tagspread.terms import MECHANISMS

LABELS = (*MECHANISMS, "undetermined")
MUTED = "#57606a"
TRACK = "#eef1f4"

DAY_OR_TIME = "utcFormat(datum.value, time(datum.value) % 86400000 ? '%H:%M' : '%-d %b')"
DOTS_X = "(0.36 * width - 40)"  # pixels from the left; arcs come before, and names after


def shares_chart() -> alt.LayerChart:
    """A bar for each mechanism, with its interval and the forest's count."""
    rows = (
        alt.Chart(alt.NamedData("shares"), height=190)
        .transform_calculate(
            name="upper(slice(datum.mechanism, 0, 1)) + slice(datum.mechanism, 1)",
            label="datum.name + ' ' + format(datum.share, '.0%')",
            detail="format(100 * datum.low, '.0f') + ' to ' + format(datum.high, '.0%')"
            " + (isValid(datum.forest) ? '  ·  ◇ forest ' + format(datum.forest, '.0%') : '')",
            whole="1",
        )
        .encode(alt.Y("mechanism:N", axis=None).scale(domain=MECHANISMS))
    )

    def along(field: str) -> alt.X:
        return (
            alt.X(f"{field}:Q", title="Share of egos' adoptions")
            .scale(domain=[0, 1])
            .axis(format="%", values=[0, 0.25, 0.5, 0.75, 1], grid=False, domain=False)
        )

    bars = rows.mark_bar(size=16, cornerRadius=3, yOffset=4)
    return alt.LayerChart(
        layer=[
            bars.encode(along("whole"), color=alt.value(TRACK)),
            bars.encode(along("share"), mechanism_colour().legend(None)),
            rows.mark_rule(yOffset=4, strokeWidth=1.5).encode(along("low"), x2="high:Q"),
            *(
                rows.mark_tick(yOffset=4, size=10, thickness=1.5, opacity=1).encode(along(end))
                for end in ("low", "high")
            ),
            rows.mark_point(
                shape="diamond", yOffset=20, size=45, strokeWidth=1.3, color=MUTED, opacity=1
            ).encode(along("forest")),
            rows.mark_text(align="left", dy=-15, fontSize=14, fontWeight=600).encode(
                x=alt.value(0), text="label:N"
            ),
            rows.mark_text(align="right", dy=-15, fontSize=12, color=MUTED).encode(
                x=alt.value(alt.ExprRef("width")), text="detail:N"
            ),
        ]
    )


def timeline_chart() -> alt.VConcatChart:
    """Adoptions over time by mechanism, above the outside rate. The page sets parameter `span`."""

    def timed(name: str, height: int) -> alt.Chart:
        return (
            alt.Chart(alt.NamedData(name), height=height)
            .transform_calculate(
                start="span.opens + datum.bar * span.width", end="datum.start + span.width"
            )
            .encode(
                alt.X("start:T", title=None)
                .scale(type="utc", domain=alt.ExprRef("[span.opens, span.closes]"))
                .axis(
                    grid=False,
                    labelExpr=DAY_OR_TIME,
                    labelOverlap=True,
                    labelSeparation=12,
                    tickCount=6,
                )
            )
        )

    when = alt.Tooltip("start:T", title="from (UTC)", format="%d %b %Y %H:%M", formatType="utc")
    adoptions = (
        timed("timeline", 190)
        .transform_fold(list(LABELS), as_=["mechanism", "expected"])
        .transform_filter("datum.expected > 0")
        .transform_calculate(layer=f"indexof({list(LABELS)}, datum.mechanism)")
        .transform_stack(["below", "above"], "expected", ["bar"], sort=[alt.SortField("layer")])
        .mark_rect(x2Offset=-0.6)
        .encode(
            alt.X2("end:T"),
            alt.Y("above:Q", title="Adoptions").axis(tickCount=4, tickMinStep=1, format=",d"),
            alt.Y2("below:Q"),
            mechanism_colour(among=LABELS),
            tooltip=[when, "mechanism:N", "expected:Q", "adoptions:Q"],
        )
    )
    outside = (
        timed("outside", 70)
        .mark_rect(color=MECHANISM_COLOURS["spontaneous"], opacity=0.4)
        .encode(
            alt.X2("end:T"),
            alt.Y("rate:Q", title="Outside rate").axis(tickCount=2, format="~%"),
            y2=alt.datum(0),
            tooltip=[when, alt.Tooltip("rate:Q", format=".2~%")],
        )
    )
    return alt.vconcat(adoptions, outside, spacing=14)


def exposure_chart() -> alt.LayerChart:
    """The chance of adopting against the number of infected followees, with its interval."""
    curve = alt.Chart(alt.NamedData("exposure"), height=270).encode(
        alt.X("infected:Q", title="Followees who had used it")
        .scale(nice=False, padding=8)
        .axis(tickMinStep=1, format="d", grid=False, tickCount=6)
    )

    def chance(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title="Chance of adopting").axis(format="~%", tickCount=5)

    return alt.LayerChart(
        layer=[
            curve.mark_area(opacity=0.1).encode(chance("low"), y2="high:Q"),
            curve.mark_line(strokeWidth=1.5).encode(chance("chance")),
            curve.mark_circle(opacity=1, size=36).encode(
                chance("chance"),
                tooltip=["infected:Q", "egos:Q", alt.Tooltip("chance:Q", format=".1%")],
            ),
        ]
    )


def route_chart() -> alt.LayerChart:
    """A line for each user, in order of adoption, and an arc for each edge."""
    line = alt.Y("line:Q", axis=None).scale(
        reverse=True,
        domain=alt.ExprRef("[-0.5, length(data('stops')) - 0.5]"),
        nice=False,
        zero=False,
    )
    arcs = (
        alt.Chart(alt.NamedData("links"))
        .transform_calculate(angle="sequence(0, 17)")
        .transform_flatten(["angle"])
        .transform_calculate(
            reach="datum.receiver - datum.sender",
            line="datum.sender + datum.reach * (1 - cos(datum.angle * PI / 16)) / 2",
            bulge="sqrt(datum.reach / length(data('stops')))",
            x=f"{DOTS_X} * (1 - datum.bulge * sin(datum.angle * PI / 16))",
        )
        .mark_line(color=MUTED, opacity=0.7, interpolate="catmull-rom")
        .encode(
            alt.X("x:Q", scale=None),
            line,
            alt.StrokeWidth("dce:Q", legend=None).scale(range=[0.9, 4]),
            detail=["sender:Q", "receiver:Q"],
            order="angle:Q",
        )
    )
    bars_from = f"({DOTS_X} + 135)"
    stops = (
        alt.Chart(alt.NamedData("stops"))
        .transform_joinaggregate(most="max(dce)")
        .transform_calculate(
            x=f"{bars_from} + (width - {bars_from} - 44) * datum.dce / (datum.most || 1)",
            dot=DOTS_X,
            start=bars_from,
            label="isValid(datum.dce) ? format(datum.dce, '.2~g') : 'reached'",
        )
        .encode(line, tooltip=["name:N", "mechanism:N", "dce:Q"])
    )
    return alt.LayerChart(
        layer=[
            arcs,
            stops.mark_circle(size=130, opacity=1, stroke="white").encode(
                mechanism_colour(among=LABELS), alt.X("dot:Q", scale=None)
            ),
            stops.mark_text(align="left", dx=12, fontSize=12.5, limit=118).encode(
                alt.X("dot:Q", scale=None), text="name:N"
            ),
            stops.mark_rule(strokeWidth=7, color=INK, opacity=0.25).encode(
                alt.X("x:Q", scale=None), x2="start:Q"
            ),
            stops.mark_text(align="left", dx=5, fontSize=11.5, color=MUTED).encode(
                alt.X("x:Q", scale=None), text="label:N"
            ),
        ]
    )


def report_charts() -> dict[str, alt.typing.ChartType]:
    """Every chart, by the name that the page asks for."""
    return {
        "shares": shares_chart(),
        "timeline": timeline_chart(),
        "exposure": exposure_chart(),
        "grid": decile_grid_chart(alt.NamedData("grid")).properties(height=274),
        "route": route_chart(),
        "waits": waiting_times_chart(alt.NamedData("waits")).encode(
            alt.StrokeDash("source:N", legend=None)
        ),
    }
