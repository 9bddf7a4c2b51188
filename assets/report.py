"""The page that shows the results."""

from tagspread.assets.steps import Build, step
from tagspread.forest.tables import FOREST_SCORES
from tagspread.ingest.tables import DATA_FITNESS, INPUT_FILES, USERS
from tagspread.papers.andres2025.decile_tables import DECILE_GRID, TOPIC_DECILE_GRIDS, WAITING_TIMES
from tagspread.posterior.tables import CLASSIFICATIONS, EXPOSURE_CURVES, OUTSIDE_RATES, TOPICS
from tagspread.ranking.tables import (
    CASCADE_INFLUENCE,
    EDGE_RANKINGS,
    HISTORIES,
    NODE_RANKINGS,
    TRACES,
)
from tagspread.report.content import gather
from tagspread.report.page import chart_specifications, key_charts, report_page
from tagspread.windows.tables import ADOPTIONS

PAGE = "report.html"


@step(
    needs=[
        *(DATA_FITNESS, INPUT_FILES, USERS, ADOPTIONS),
        *(TOPICS, CLASSIFICATIONS, OUTSIDE_RATES, EXPOSURE_CURVES),
        *(FOREST_SCORES, DECILE_GRID, TOPIC_DECILE_GRIDS, WAITING_TIMES),
        *(CASCADE_INFLUENCE, HISTORIES, TRACES, NODE_RANKINGS, EDGE_RANKINGS),
    ],
    settings=["report", "topics"],
    shows=PAGE,
)
def report(build: Build) -> None:
    """One page that works offline: the data's fitness, every verdict, and charts of each topic."""
    content, charts = gather(build.db, build.settings), chart_specifications()
    page = report_page(content, charts, build.settings.report.title, build.settings.report.note)
    (build.folder / PAGE).write_text(page, encoding="utf-8")
    build.charts.update(key_charts(content, charts))
