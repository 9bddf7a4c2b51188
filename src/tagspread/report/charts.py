"""Every chart of the report by name, for the page and for notebooks."""

from collections.abc import Mapping
from dataclasses import dataclass

from tagspread.report import cascade_charts, forest_charts, study_charts, topic_charts
from tagspread.report.cascade_layout import Row
from tagspread.report.marks import contrast_rows
from tagspread.report.style import CHART_CONFIG, VegaLite

# Legends stand above the charts, since a phone has no room beside them.
_LEGEND_ABOVE = {
    "orient": "top",
    "offset": 8,
    "columnPadding": 6,
    "labelOffset": 2,
    "symbolSize": 70,
}
# A screen reader gets the charts' text, and is spared their thousands of dots and bars.
REPORT_CONFIG = {
    **CHART_CONFIG,
    "legend": {**CHART_CONFIG["legend"], **_LEGEND_ABOVE},
    "mark": {**CHART_CONFIG["mark"], "aria": False},
    "text": {"aria": True},
}


@dataclass(frozen=True)
class Chart:
    """A chart without its rows. It draws the dataset of its own name, and those in `also_reads`."""

    title: str
    drawing: VegaLite
    also_reads: tuple[str, ...] = ()

    def filled(self, datasets: Mapping[str, list[Row]], subject: str, subtitle: str) -> VegaLite:
        """The whole chart, with these rows, under a title that begins with its subject."""
        title = f"{subject}: {self.title}" if subject else self.title
        heading = {"text": title, "subtitle": subtitle, "anchor": "start", "frame": "bounds"}
        return {**self.drawing, "title": heading, "datasets": datasets, "config": REPORT_CONFIG}


STUDY_CHARTS = {
    "all_topics": Chart("Contagion in every fitted topic", study_charts.all_topics_chart()),
    "largest_topics": Chart("The largest topics", study_charts.largest_topics_chart()),
    "categories": Chart("Contagion by category", study_charts.categories_chart()),
    "category_contrasts": Chart("Do the categories differ?", contrast_rows("category_contrasts")),
    "study_grid": Chart("All the forest's labels", forest_charts.decile_grid_chart("study_grid")),
    "waits": Chart("All waiting times", forest_charts.waiting_times_chart("waits")),
}
TOPIC_CHARTS = {
    "timeline": Chart("When they adopted", topic_charts.timeline_chart(), ("span",)),
    "exposure": Chart("Adoption by exposure", topic_charts.exposure_chart()),
    "shares": Chart("Why they adopted", topic_charts.shares_chart()),
    "mechanisms": Chart("Mechanisms over time", topic_charts.mechanisms_chart(), ("span",)),
    "outside_rate": Chart("Outside influence", topic_charts.outside_rate_chart(), ("span",)),
    "fading": Chart("How influence fades", topic_charts.fading_chart()),
    "reinforcement": Chart("What further sources add", topic_charts.reinforcement_chart()),
    "groups": Chart("Contagion by group", topic_charts.groups_chart()),
    "group_contrasts": Chart("Do the groups differ?", contrast_rows("group_contrasts")),
    "cascade": Chart("The cascade", cascade_charts.cascade_chart(), ("drivers",)),
    "route": Chart("Routes to one adopter", cascade_charts.route_chart(), ("route_edges",)),
    "topic_grid": Chart("The forest's labels", forest_charts.decile_grid_chart("topic_grid")),
}
CHARTS = STUDY_CHARTS | TOPIC_CHARTS
