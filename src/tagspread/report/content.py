"""What the report says, gathered from the tables. Its size does not grow with the study's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from tagspread.settings import Settings
from tagspread.simulation.tables import WHOLE_STUDY
from tagspread.warehouse.database import Database
from tagspread.warehouse.records import Row

BARS = 90
BAR_MINUTES = (1, 5, 15, 30, 60, 120, 180, 360, 720, 1440, 2 * 1440, 7 * 1440, 28 * 1440)
DRIVERS = 8
ROUTE_USERS = 20

Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class Content:
    """`details` has, for each of the first `topics`, the rows behind each of its charts."""

    overview: Row
    fitness: dict[str, Row]
    topics: Columns
    details: list[dict[str, Columns]]
    study: dict[str, Columns]


def gather(db: Database, settings: Settings) -> Content:
    fitness = {row["measure"]: row for row in _whole(db, "data_fitness").to_pylist()}
    db.make(
        "report/listed_topics",
        named=list(settings.topics),
        listed=settings.report.listed_topics,
        drawn=settings.report.drawn_topics,
    )
    db.make(
        "report/spans",
        bars=BARS,
        widths=[60_000 * minutes for minutes in BAR_MINUTES],
        finest=1_000 * (fitness["time_resolution_seconds"]["value"] or 1),
    )
    db.make("report/route_users", most=ROUTE_USERS)
    parts = {
        name: db.fetch(f"report/{name}")
        for name in ("shares", "span", "timeline", "outside", "exposure", "grid", "stops", "links")
    }
    parts["forest"] = db.fetch("report/forest", whole_study=WHOLE_STUDY)
    parts["drivers"] = db.fetch("report/drivers", most=DRIVERS)
    return Content(
        overview=db.fetch("report/overview").to_pylist()[0],
        fitness=fitness,
        topics=db.fetch("report/topic_list").to_pydict(),
        details=_by_place(parts),
        study={
            "grid": _whole(db, "decile_grid").to_pydict(),
            "waits": _whole(db, "waiting_times").to_pydict(),
        },
    )


def _whole(db: Database, table: str) -> pa.Table:
    return db.connection.table(table).to_arrow_table()


def _by_place(parts: dict[str, pa.Table]) -> list[dict[str, Columns]]:
    """Each part is sorted by `place`, the topic's position in the list."""
    details: list[dict[str, Columns]] = []
    for name, rows in parts.items():
        runs = np.unique(rows["place"].to_numpy(), return_index=True, return_counts=True)
        for place, start, count in zip(*runs, strict=True):
            details.extend({} for _ in range(len(details), place + 1))
            details[place][name] = rows.slice(start, count).drop_columns("place").to_pydict()
    return details
