"""The fits of all the topics in a database, side by side."""

from collections.abc import Callable, Iterable

import pyarrow as pa

from tagspread.posterior import tables
from tagspread.posterior.audience import read_audience, read_topics
from tagspread.posterior.fit import Fitter, Rows, Task
from tagspread.randomness import named_rng
from tagspread.settings import Settings
from tagspread.terms import microseconds
from tagspread.warehouse.database import Database
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.rows import joined

FITTED_TABLES = (
    tables.TOPIC_FITS,
    tables.CLASSIFICATIONS,
    tables.THRESHOLD_INTERVALS,
    tables.OUTSIDE_RATES,
    tables.TYPE_WEIGHTS,
    tables.EXPOSURE_CURVES,
    tables.SHUFFLE_TESTS,
)

_BATCHES = 48  # a cluster is sent the egos' timelines once for each

Mapper = Callable[[Callable[[list[Task]], list[Rows]], list[list[Task]]], Iterable[list[Rows]]]


def screening_parameters(settings: Settings) -> dict[str, object]:
    """Those of `posterior/topic_screening`."""
    return {
        "min_adopters": settings.posterior.min_adopters,
        "max_topics": settings.posterior.max_topics,
        "named": list(settings.topics),
    }


def fit_topics(db: Database, settings: Settings, mapper: Mapper = map) -> Rows:
    """Each of `FITTED_TABLES`, for the topics that `topic_screening` lets through.

    `db` also has `posts`, `follows`, `egos`, `topic_posts` and `adoptions`.
    """
    chosen = db.fetch("posterior/fitted_topics").to_pydict()
    fits: list[Rows] = []
    if names := chosen["topic"]:
        audience = read_audience(db, named_rng(settings.seed, "communities"))
        ego_ids = db.fetch("posterior/ego_ids")["user_id"]
        window = microseconds(settings.windows.days)
        fitter = Fitter(audience, ego_ids, settings.posterior, window, settings.seed)
        tasks = list(map(Task, names, chosen["followee_coverage"], read_topics(db, names)))
        batches = [tasks[first::_BATCHES] for first in range(min(_BATCHES, len(tasks)))]
        fits = [fit for batch in mapper(fitter.fit_all, batches) for fit in batch]
    return {table.name: _gathered(table, fits) for table in FITTED_TABLES}


def _gathered(table: Table, fits: list[Rows]) -> pa.Table:
    """The topics' rows of a table, with all its columns even if no topic has them."""
    rows = joined(table, (fit[table.name] for fit in fits if table.name in fit))
    return rows.sort_by([(name, "ascending") for name in table.key])
