"""Why each ego adopted, and each topic's shares and verdict."""

from tagspread.assets.steps import Build, step
from tagspread.forest.tables import FOREST_CLASSIFICATIONS
from tagspread.ingest.tables import EGOS, FOLLOWS, INPUT_FILES, POSTS, USER_ATTRIBUTES
from tagspread.posterior.categories import add_categories, category_tables
from tagspread.posterior.group_tables import (
    CATEGORY_CONTRASTS,
    CATEGORY_SHARES,
    GROUP_DRAWS,
    GROUP_SHARES,
)
from tagspread.posterior.memory import Memory
from tagspread.posterior.tables import (
    FITTED_TABLES,
    SHARE_DRAWS,
    TOPIC_FITS,
    TOPIC_SCREENING,
    TOPICS,
)
from tagspread.posterior.topics import fit_topics, screening_parameters
from tagspread.warehouse.versions import code_version, digest
from tagspread.windows.tables import ADOPTIONS, TOPIC_POSTS


@step(
    makes=[TOPIC_SCREENING],
    needs=[POSTS, EGOS, INPUT_FILES, TOPIC_POSTS, ADOPTIONS],
    settings=["posterior", "topics"],
)
def topic_screening(build: Build) -> None:
    """Which topics are large enough, and well enough observed, to be fitted."""
    [given] = build.db.fetch("posterior/is_event_log").to_pylist()
    parameters = screening_parameters(build.settings, **given)
    build.write_query(TOPIC_SCREENING, "posterior/topic_screening", **parameters)


@step(
    makes=FITTED_TABLES,
    needs=[POSTS, FOLLOWS, EGOS, USER_ATTRIBUTES, TOPIC_POSTS, ADOPTIONS, TOPIC_SCREENING],
    settings=["seed", "windows", "period", "groups", "posterior"],
)
def posterior(build: Build) -> None:
    """Each topic's model of simple contagion, complex contagion and outside influence."""
    settings = build.settings
    code = code_version("posterior", "compiled", "randomness", "terms")
    options = settings.posterior.model_dump(exclude={"min_adopters", "max_topics"})
    memory = Memory(build.cache, digest([code, settings.seed, options]))
    rows = fit_topics(build.db, settings, build.map, memory)
    for table in FITTED_TABLES:
        build.write(table, rows[table.name])


@step(
    makes=[TOPICS],
    needs=[TOPIC_SCREENING, TOPIC_FITS, FOREST_CLASSIFICATIONS],
    settings=["posterior", "topics", "categories"],
)
def topics(build: Build) -> None:
    """Every topic's verdict and shares, with the published method's beside them."""
    add_categories(build.db, build.settings)
    build.db.view("posterior/verdicts")
    build.write_query(
        TOPICS, "posterior/topics", min_adopters=build.settings.posterior.min_adopters
    )


@step(
    makes=[CATEGORY_SHARES, CATEGORY_CONTRASTS],
    needs=[TOPIC_SCREENING, TOPIC_FITS, SHARE_DRAWS, GROUP_SHARES, GROUP_DRAWS],
    settings=["topics", "categories"],
)
def categories(build: Build) -> None:
    """The shares over each category of topics, for everyone and for each group."""
    add_categories(build.db, build.settings)
    rows = category_tables(build.db)
    for table in (CATEGORY_SHARES, CATEGORY_CONTRASTS):
        build.write(table, rows[table.name])
    fitted = set(rows[CATEGORY_SHARES.name]["category"].to_pylist())
    for name in sorted(build.settings.categories.keys() - fitted):
        build.note(f"The category {name} has no fitted topic, so it is compared with no other.")
