"""The largest topics as a small picture for the Dagster UI.

It is drawn from a template, because starting Vega outside a browser would take longer than making
the whole report.
"""

import base64

import pyarrow as pa
import vl_convert

from tagspread.report.charts import CHARTS
from tagspread.report.content import Content
from tagspread.report.render import templates
from tagspread.report.style import MECHANISM_COLOURS


def key_charts(content: Content) -> dict[str, str]:
    """Markdown images by title. A topic's name is drawn, so it cannot become markup."""
    topics = pa.table(content.datasets["largest_topics"]).to_pylist()
    if not topics:
        return {}
    for topic in topics:
        # SVG cannot hold a control character.
        topic["label"] = "".join(filter(str.isprintable, topic["label"]))
    template = templates("tagspread.report").get_template("picture.html")
    png = vl_convert.svg_to_png(template.render(topics=topics, colours=MECHANISM_COLOURS))
    markdown = f"![chart](data:image/png;base64,{base64.b64encode(png).decode()})"
    return {CHARTS["largest_topics"].title: markdown}
