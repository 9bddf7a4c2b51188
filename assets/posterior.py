"""Why each ego adopted, and each topic's shares and verdict."""

from functools import partial

from tagspread.assets.steps import Build, step
from tagspread.forest.tables import FOREST_CLASSIFICATIONS
from tagspread.ingest.tables import EGOS, FOLLOWS, POSTS
from tagspread.posterior.tables import TOPIC_FITS, TOPIC_SCREENING, TOPICS
from tagspread.posterior.topics import FITTED_TABLES, fit_topics, screening_parameters
from tagspread.windows.tables import ADOPTIONS, TOPIC_POSTS


@step(
    makes=[TOPIC_SCREENING],
    needs=[POSTS, EGOS, TOPIC_POSTS, ADOPTIONS],
    settings=["posterior", "topics"],
)
def topic_screening(build: Build) -> None:
    """Which topics are large enough, and well enough observed, to be fitted."""
    parameters = screening_parameters(build.settings)
    build.write_query(TOPIC_SCREENING, "posterior/topic_screening", **parameters)


@step(
    makes=FITTED_TABLES,
    needs=[POSTS, FOLLOWS, EGOS, TOPIC_POSTS, ADOPTIONS, TOPIC_SCREENING],
    settings=["seed", "windows", "posterior"],
)
def posterior(build: Build) -> None:
    """Each topic's model of simple contagion, complex contagion and outside influence."""
    rows = fit_topics(build.db, build.settings, partial(build.map, label="Fitting topics"))
    for table in FITTED_TABLES:
        build.write(table, rows[table.name])


@step(
    makes=[TOPICS],
    needs=[TOPIC_SCREENING, TOPIC_FITS, FOREST_CLASSIFICATIONS],
    settings=["posterior"],
)
def topics(build: Build) -> None:
    """Every topic's verdict and shares, with the published method's beside them."""
    build.db.view("posterior/verdicts")
    build.write_query(
        TOPICS, "posterior/topics", min_adopters=build.settings.posterior.min_adopters
    )
