"""The report as one HTML file, which holds its rows and its charts in compressed form."""

import base64
import gzip
from collections.abc import Mapping, Sequence

from pydantic_core import to_json

from tagspread.report.charts import CHARTS, REPORT_CONFIG
from tagspread.report.content import Content
from tagspread.report.render import render_page
from tagspread.report.style import CONTAGION_COLOUR, MECHANISM_COLOURS
from tagspread.settings.report import ReportSettings
from tagspread.settings.section import topic_label

# Higher levels take several times as long, to save a few percent.
GZIP_LEVEL = 4


def report_page(
    content: Content, settings: ReportSettings, members: Mapping[str, Sequence[str]]
) -> str:
    """The page. `members` has what was merged into each named topic, by which a search finds it."""
    embedded = {
        "overview": content.overview,
        "datasets": content.datasets,
        "members": [(topic, list(map(topic_label, own))) for topic, own in members.items()],
        "charts": CHARTS,
        "config": REPORT_CONFIG,
    }
    packed = gzip.compress(to_json(embedded, inf_nan_mode="null"), GZIP_LEVEL, mtime=0)
    return render_page(
        "tagspread.report",
        "report.html",
        settings=settings,
        overview=content.overview,
        fitness=content.fitness,
        charts=CHARTS,
        colours={**MECHANISM_COLOURS, "contagion": CONTAGION_COLOUR},
        embedded=base64.b64encode(packed).decode(),
    )
