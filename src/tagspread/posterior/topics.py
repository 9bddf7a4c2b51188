"""The fits of all the topics in a database, side by side."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa

from tagspread.posterior import tables
from tagspread.posterior.audience import ego_count, read_population
from tagspread.posterior.communities import find_communities, find_niches
from tagspread.posterior.crowds import partitions_of
from tagspread.posterior.fit import Fitter, Rows, Task
from tagspread.posterior.groups import COMMUNITY, Grouping, read_groupings
from tagspread.posterior.memory import Memory
from tagspread.posterior.prior import default_prior
from tagspread.posterior.ties import learn_ties
from tagspread.posterior.topic import read_topics
from tagspread.settings import Settings
from tagspread.terms import microseconds
from tagspread.warehouse.database import Database
from tagspread.warehouse.rows import joined
from tagspread.warehouse.workers import Mapper

_BATCHES = 48  # a cluster is sent the egos' timelines once for each


def screening_parameters(settings: Settings, is_event_log: bool) -> dict[str, object]:
    """The parameters of the query that decides which topics are fitted."""
    return {
        "min_adopters": settings.posterior.min_adopters,
        "max_topics": settings.posterior.max_topics,
        "named": settings.named_topics,
        "is_event_log": is_event_log,
    }


def fit_topics(
    db: Database, settings: Settings, mapper: Mapper, memory: Memory | None = None
) -> dict[str, pa.Table]:
    """Each of `FITTED_TABLES`, for the topics that `topic_screening` lets through.

    `db` also has `posts`, `follows`, `egos`, `user_attributes`, `topic_posts` and `adoptions`.
    A topic whose evidence is the same as when `memory` last saw it is not fitted again.
    """
    chosen = db.fetch("posterior/fitted_topics").to_pydict()
    rows: Rows = []
    if names := chosen["topic"]:
        fitter = prepare_fits(db, settings)
        topics = read_topics(db, names, settings.period, microseconds(settings.windows.days))
        tasks = list(map(Task, names, chosen["followee_coverage"], topics))
        fit = partial(_fit_in_batches, fitter, mapper)
        fits = memory.recall(fitter, tasks, fit) if memory else fit(tasks)
        rows = [("user_communities", _communities(fitter)), *(each for fit in fits for each in fit)]
    return {
        table.name: joined(table, (part for name, part in rows if name == table.name))
        .select([column.name for column in table.columns])
        .sort_by([(name, "ascending") for name in table.key])
        for table in tables.FITTED_TABLES
    }


def prepare_fits(db: Database, settings: Settings) -> Fitter:
    """Read and learn all that the topics share, and leave the table `accounts` behind."""
    population = read_population(db)
    egos, window = ego_count(population.audience), microseconds(settings.windows.days)
    everyone = np.zeros(egos, np.int32)
    # This comes first, so that numba's lazy imports of SciPy cannot race those of the other thread.
    niches = find_niches(population.follows)
    with ThreadPoolExecutor(1) as aside:
        communities = aside.submit(find_communities, population.follows)
        ties = learn_ties(db, population)
    found = [*communities.result(), niches]
    labels = [everyone, *(each for each in found if each.any())]
    groupings = read_groupings(db, egos, settings.groups)
    halves = found[0] if len(found) > 1 else everyone
    # A user's own attribute of that name is the one that is reported.
    is_taken = any(grouping.attribute.lower() == COMMUNITY for grouping in groupings)
    values = [str(number + 1) for number in range(halves.max() + 1)] if halves.any() else []
    crowds = partitions_of(population, [*labels, *(each.group for each in groupings)], window)
    return Fitter(
        population,
        crowds[: len(labels)],
        ties,
        Grouping(f"found {COMMUNITY}" if is_taken else COMMUNITY, values, halves),
        list(zip(groupings, crowds[len(labels) :], strict=True)),
        default_prior(population.marks_reposts),
        settings.posterior,
        settings.seed,
    )


def _fit_in_batches(fitter: Fitter, mapper: Mapper, tasks: list[Task]) -> list[Rows]:
    """A topic has a fit of its own, and one for each attribute. The largest begin first."""
    jobs = [
        (number, attribute)
        for number in sorted(range(len(tasks)), key=lambda n: -len(tasks[n].topic.adopter))
        for attribute in (*range(len(fitter.groupings)), None)
    ]
    batches = [jobs[first::_BATCHES] for first in range(min(_BATCHES, len(jobs)))]
    given = [[(tasks[number], attribute) for number, attribute in batch] for batch in batches]
    done = mapper(partial(_fit_all, fitter), given, "Fitting topics")
    fits: list[Rows] = [[] for _ in tasks]
    for (number, _), rows in zip(chain(*batches), chain(*done), strict=True):
        fits[number] += rows
    return fits


def _fit_all(fitter: Fitter, jobs: list[tuple[Task, int | None]]) -> list[Rows]:
    return [
        fitter.fit(task) if attribute is None else fitter.compare(task, attribute)
        for task, attribute in jobs
    ]


def _communities(fitter: Fitter) -> pa.Table:
    group = fitter.communities.group
    return pa.table(
        {
            "user_id": fitter.population.user_ids[: len(group)],
            "community": (group + 1).astype(str),
            "niche": fitter.partitions[-1].crowd[: len(group)] + 1,
        }
    )
