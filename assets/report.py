"""The page that shows the results."""

from tagspread.assets.steps import Build, step
from tagspread.forest.tables import FOREST_SCORES
from tagspread.ingest.tables import DATA_FITNESS, INPUT_FILES, USERS
from tagspread.papers.andres2025.decile_tables import DECILE_GRID, TOPIC_DECILE_GRIDS, WAITING_TIMES
from tagspread.posterior.group_tables import (
    CATEGORY_CONTRASTS,
    CATEGORY_SHARES,
    GROUP_CONTRASTS,
    GROUP_SHARES,
)
from tagspread.posterior.tables import (
    ADOPTION_SOURCES,
    CLASSIFICATIONS,
    EXPOSURE_CURVES,
    FADING_CURVES,
    OUTSIDE_RATES,
    REINFORCEMENT_CURVES,
    TOPICS,
)
from tagspread.ranking.tables import (
    CASCADE_INFLUENCE,
    EDGE_RANKINGS,
    HISTORIES,
    NODE_RANKINGS,
    TRACES,
)
from tagspread.report.content import gather
from tagspread.report.page import report_page
from tagspread.report.picture import key_charts
from tagspread.windows.tables import ADOPTIONS

PAGE = "report.html"


@step(
    needs=[
        *(DATA_FITNESS, INPUT_FILES, USERS, ADOPTIONS),
        *(TOPICS, CLASSIFICATIONS, ADOPTION_SOURCES),
        *(OUTSIDE_RATES, EXPOSURE_CURVES, FADING_CURVES, REINFORCEMENT_CURVES),
        *(GROUP_SHARES, GROUP_CONTRASTS, CATEGORY_SHARES, CATEGORY_CONTRASTS),
        *(FOREST_SCORES, DECILE_GRID, TOPIC_DECILE_GRIDS, WAITING_TIMES),
        *(CASCADE_INFLUENCE, HISTORIES, TRACES, NODE_RANKINGS, EDGE_RANKINGS),
    ],
    settings=["report", "topics"],
    shows=PAGE,
)
def report(build: Build) -> None:
    """One page that works offline, with an overview of all topics and charts of each."""
    settings = build.settings
    content = gather(
        build.db, settings.named_topics, settings.report.listed_topics, settings.report.drawn_topics
    )
    page = report_page(content, settings.report, settings.topics)
    (build.folder / PAGE).write_text(page, encoding="utf-8")
    build.charts.update(key_charts(content))
