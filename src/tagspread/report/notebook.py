"""One of the report's charts with its rows, for use outside the page."""

import pyarrow as pa

from tagspread.errors import InputError
from tagspread.report.charts import CHARTS, STUDY_CHARTS, TOPIC_CHARTS
from tagspread.report.content import choose_topics, dataset
from tagspread.report.style import VegaLite
from tagspread.settings.section import topic_label
from tagspread.warehouse.database import Database


def chart_with_rows(db: Database, name: str, topic: str | None, attribute: str | None) -> VegaLite:
    """One chart of the study or of a topic, as `Study.chart` describes it."""
    if name not in (STUDY_CHARTS if topic is None else TOPIC_CHARTS):
        raise InputError(
            f"There is no chart {name!r} of {'the study' if topic is None else 'a topic'}."
            f" With a topic, choose one of: {', '.join(TOPIC_CHARTS)}."
            f" Without a topic, choose one of: {', '.join(STUDY_CHARTS)}."
        )
    chart, named = CHARTS[name], [] if topic is None else [topic]
    choose_topics(db, named, listed=len(named), drawn=len(named))
    rows = {part: pa.table(dataset(db, part)).to_pylist() for part in (name, *chart.also_reads)}
    subject = "" if topic is None else topic_label(topic)
    if not rows[name]:
        raise InputError(
            f"{subject or 'The study'} has nothing to draw in the chart {name!r}."
            " The table `topics` says which topics were fitted, and why others were not."
        )
    attributes = list(dict.fromkeys(row.get("attribute") for row in rows[name]))
    chosen = attributes[0] if attribute is None else attribute
    if chosen not in attributes:
        known = ", ".join(filter(None, attributes)) or "none"
        raise InputError(f"The chart {name!r} has no attribute {attribute!r}. It has: {known}.")
    rows[name] = [row for row in rows[name] if row.get("attribute") == chosen]
    return chart.filled(rows, subject, "" if chosen in (None, "all") else f"By {chosen}")
