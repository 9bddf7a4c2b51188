"""The check's charts, as Vega-Lite."""

from typing import Any

import pyarrow as pa

from tagspread.report.style import INK, MECHANISM_COLOURS, MUTED, VegaLite, mechanism_scale
from tagspread.terms import MECHANISMS

_ROW_HEIGHT = {"step": 22}


def power_chart(worlds: pa.Table) -> VegaLite:
    """The verdicts on the planted topics, for each mechanism and size."""
    rows = [
        {"size": f"{row['size']:,} adopters", "planted": row["planted"], "verdict": row["verdict"]}
        for row in worlds.to_pylist()
    ]
    verdicts = mechanism_scale(list(MECHANISM_COLOURS))
    return {
        "data": {"values": rows},
        "mark": {"type": "bar", "tooltip": True},
        "height": _ROW_HEIGHT,
        "encoding": {
            "row": {"field": "size", "title": None, "sort": None, "header": {"labelOrient": "top"}},
            "y": {"field": "planted", "title": "Planted", "sort": list(MECHANISMS)},
            "x": {"aggregate": "count", "stack": "normalize", "title": "Share of the worlds"},
            "color": {"field": "verdict", "title": "Verdict", "scale": verdicts},
        },
    }


def sensitivity_chart(refits: pa.Table) -> VegaLite:
    """The social and the complex share in each refit."""
    rows = [
        {"label": f"{row['choice']}: {row['value']}" if place else "the study's own fit", **row}
        for place, row in enumerate(refits.to_pylist())
    ]
    panels = [
        _intervals("social", "Social share", INK),
        _intervals("complex", "Complex share", MECHANISM_COLOURS["complex"], labelled=False),
    ]
    return {"data": {"values": rows}, "hconcat": [panel | {"width": 240} for panel in panels]}


def placebo_chart(tests: pa.Table) -> VegaLite:
    """The social share on each side of each test."""
    rows = [
        {"label": f"{row['test']}: {side}"}
        | {f"social{end}": row[side + end] for end in ("", "_low", "_high")}
        for row in tests.to_pylist()
        for side in ("real", "placebo")
    ]
    return {"data": {"values": rows}, **_intervals("social", "Social share", INK)}


def predictive_chart(counts: pa.Table) -> VegaLite:
    """Each count of adoptions, over the range that the fit expects."""
    rows, panels = counts.to_pylist(), []
    for statistic in counts["statistic"].unique().to_pylist():
        band = {"type": "bar", "color": "#d0d7de", "stroke": MUTED, "strokeWidth": 0.5}
        x = {"type": "quantitative", "title": "Adoptions"}
        colour = {"condition": {"test": "datum.fits", "value": INK}, "value": "#a40e26"}
        layers = [
            _layer(band, x={"field": "expected_low", **x}, x2={"field": "expected_high"}),
            _layer(_DOT, x={"field": "observed", **x}, color=colour),
        ]
        panels.append(
            {
                "data": {"values": [row for row in rows if row["statistic"] == statistic]},
                "title": f"By {statistic}",
                "width": 260,
                "height": _ROW_HEIGHT,
                "encoding": {"y": {"field": "bin", "title": None, "sort": None}},
                "layer": layers,
            }
        )
    return {"hconcat": panels}


_DOT = {"type": "point", "filled": True, "opacity": 1, "size": 50, "tooltip": True}


def _layer(mark: VegaLite, **encoding: Any) -> VegaLite:
    return {"mark": mark, "encoding": encoding}


def _intervals(share: str, title: str, colour: str, labelled: bool = True) -> VegaLite:
    x = {"type": "quantitative", "title": title, "scale": {"domain": [0, 1]}}
    x["axis"] = {"format": "%", "values": [0, 0.25, 0.5, 0.75, 1]}
    axis = {"labels": labelled, "labelLimit": 260}
    return {
        "height": _ROW_HEIGHT,
        "encoding": {"y": {"field": "label", "title": None, "sort": None, "axis": axis}},
        "layer": [
            _layer(
                {"type": "rule", "color": colour},
                x={"field": f"{share}_low", **x},
                x2={"field": f"{share}_high"},
            ),
            _layer(_DOT | {"color": colour}, x={"field": share, **x}),
        ],
    }
