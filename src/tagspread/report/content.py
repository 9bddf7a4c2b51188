"""The rows behind the report's sentences and charts. Their number does not grow with the study.

A figure is rounded once. A query either leaves it whole, or rounds it to the very digits that the
page shows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tagspread.report.cascade_layout import Row, lay_out
from tagspread.settings.section import topic_label
from tagspread.simulation.tables import WHOLE_STUDY
from tagspread.terms import GOOD_RHAT
from tagspread.warehouse.database import Database

# A timeline has at most this many bars, so that each is a few pixels wide on a phone. A bar covers
# the shortest of these round lengths of time that allows it.
MOST_BARS = 90
BAR_MINUTES = (1, 5, 15, 30, 60, 120, 180, 360, 720, 1440, 2 * 1440, 7 * 1440, 28 * 1440)
# So many labelled rows of each kind fit on one screen.
LARGEST_TOPICS = 15
DRIVERS = 8
ROUTE_USERS = 20
# Five groups make ten pairs, where ten groups would make forty-five.
CONTRASTED_GROUPS = 5
# With fewer egos, a point of the exposure curve is mostly noise, as its far end always is.
EXPOSURE_FEWEST_EGOS = 20
EXPOSURE_MOST_FOLLOWEES = 25
# The drawn topics share a budget of transmissions, which keeps the page to a few megabytes. No
# picture gets more than it has pixels for.
TRANSMISSIONS_IN_ALL = 100_000
TRANSMISSIONS_IN_A_PICTURE = 1_500

# The files in `sql/report` whose rows the page holds, with their parameters.
QUERIES: dict[str, dict[str, object]] = {
    "all_topics": {},
    "largest_topics": {"most": LARGEST_TOPICS},
    "categories": {},
    "category_contrasts": {},
    "study_grid": {},
    "waits": {},
    "topic_list": {},
    "counts": {},
    "span": {},
    "timeline": {},
    "exposure": {"fewest_egos": EXPOSURE_FEWEST_EGOS, "most": EXPOSURE_MOST_FOLLOWEES},
    "shares": {},
    "mechanisms": {},
    "outside_rate": {},
    "fading": {},
    "reinforcement": {},
    "groups": {"most_rhat": GOOD_RHAT},
    "group_contrasts": {"most": CONTRASTED_GROUPS, "most_rhat": GOOD_RHAT},
    "drivers": {"most": DRIVERS},
    "route": {},
    "route_edges": {},
    "forest": {"whole_study": WHOLE_STUDY},
    "topic_grid": {},
}
DATASETS = (*QUERIES, "cascade")

Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class Content:
    """All that the page says. The rows of a dataset that are about one topic have its `place`."""

    overview: Row
    fitness: dict[str, Row]
    datasets: dict[str, Columns]


def gather(db: Database, named: Sequence[str], listed: int, drawn: int) -> Content:
    """The content of a page that lists so many topics, and has charts for so many of those."""
    choose_topics(db, named, listed, drawn)
    return Content(
        overview=db.fetch("report/overview").to_pylist()[0],
        fitness=_fitness(db),
        datasets={name: dataset(db, name) for name in DATASETS},
    )


def choose_topics(db: Database, named: Sequence[str], listed: int, drawn: int) -> None:
    """Decide which topics the datasets are about, and make the tables that several of them read."""
    db.make("report/listed_topics", named=list(named), listed=listed, drawn=drawn)
    db.make("report/drawn_adoptions")
    db.make(
        "report/spans",
        bars=MOST_BARS,
        widths=[60_000 * minutes for minutes in BAR_MINUTES],
        finest=1_000 * (_fitness(db)["time_resolution_seconds"]["value"] or 1),
    )
    db.make("report/route_users", most=ROUTE_USERS)
    db.view("report/barred_adoptions")
    db.view("report/handles")


def dataset(db: Database, name: str) -> Columns:
    """One of `DATASETS`, after `choose_topics`. Rows that name a topic also get its `label`."""
    if name == "cascade":
        most = min(TRANSMISSIONS_IN_A_PICTURE, TRANSMISSIONS_IN_ALL // max(db.count("spans"), 1))
        return lay_out(db.fetch("report/transmissions", most=most).to_pylist())
    columns: Columns = db.fetch(f"report/{name}", **QUERIES[name]).to_pydict()
    if "topic" in columns:
        columns["label"] = [topic_label(topic) for topic in columns["topic"]]
    return columns


def _fitness(db: Database) -> dict[str, Row]:
    rows = db.connection.table("data_fitness").to_arrow_table().to_pylist()
    return {row["measure"]: row for row in rows}
