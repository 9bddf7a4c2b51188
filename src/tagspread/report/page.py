"""The report as one HTML file, and its key charts as pictures for the Dagster UI."""

import base64
from typing import Any

import pyarrow as pa
import vl_convert

from tagspread.report.charts import report_charts
from tagspread.report.content import Columns, Content
from tagspread.report.render import render_page, specification
from tagspread.report.style import CHART_CONFIG, MECHANISM_COLOURS

LEGEND_ABOVE = {
    "orient": "top",
    "layout": {"top": {"direction": "vertical", "margin": 2, "offset": 8, "anchor": "end"}},
    "columnPadding": 6,
    "labelOffset": 2,
    "symbolSize": 70,
}
PICTURE_WIDTH = 520
PICTURED = {"shares": "Why they adopted", "timeline": "When they adopted"}

Specification = dict[str, Any]


def chart_specifications() -> dict[str, Specification]:
    """With legends above, since a phone has no room beside a chart."""
    config = {**CHART_CONFIG, "legend": {**CHART_CONFIG["legend"], **LEGEND_ABOVE}}
    return {
        name: {**specification(chart), "config": config} for name, chart in report_charts().items()
    }


def report_page(content: Content, charts: dict[str, Specification], title: str, note: str) -> str:
    return render_page(
        "tagspread.report",
        "report.html",
        heading=title,
        note=note,
        content=content,
        charts=charts,
        colours=MECHANISM_COLOURS,
    )


def key_charts(content: Content, charts: dict[str, Specification]) -> dict[str, str]:
    """Markdown images of the first topic. Its name is drawn, so it cannot become markup."""
    if not content.details:
        return {}
    details = content.details[0]
    # A picture is drawn by way of SVG, which cannot hold a control character.
    topic = "".join(filter(str.isprintable, content.topics["topic"][0]))
    return {
        title: _picture(charts[name], details, f"#{topic}")
        for name, title in PICTURED.items()
        if name in details
    }


def _picture(chart: Specification, details: dict[str, Columns], title: str) -> str:
    filled = {
        **chart,
        "title": {"text": title, "anchor": "start", "limit": PICTURE_WIDTH},
        "datasets": {name: pa.table(columns).to_pylist() for name, columns in details.items()},
        "config": {**chart["config"], "view": {"stroke": None, "continuousWidth": PICTURE_WIDTH}},
    }
    if "vconcat" in chart:
        filled["params"] = [{"name": "span", "value": filled["datasets"]["span"][0]}]
        filled["vconcat"] = [part for part in chart["vconcat"] if part["data"]["name"] in details]
    png = vl_convert.vegalite_to_png(filled, allowed_base_urls=[])
    return f"![chart](data:image/png;base64,{base64.b64encode(png).decode()})"
