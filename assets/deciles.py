"""Experiment 5: the decile grid, the waiting times, and the counts by each published classifier."""

from tagspread.assets.steps import Build, step
from tagspread.forest.tables import FOREST_CLASSIFICATIONS
from tagspread.papers.andres2025.classifier_counts import (
    WINDOWS_PER_BUCKET,
    CountingTask,
    count_labels,
    synchronous_forest,
)
from tagspread.papers.andres2025.decile_tables import (
    CLASSIFIER_COUNTS,
    DECILE_GRID,
    TOPIC_DECILE_GRIDS,
    WAITING_TIMES,
)
from tagspread.simulation.tables import TRAINING_ADOPTIONS, WHOLE_STUDY
from tagspread.windows.tables import EGO_WINDOWS, STIMULI

QUERIES = "sql.papers.andres2025.deciles"


@step(
    makes=[DECILE_GRID, TOPIC_DECILE_GRIDS],
    needs=[EGO_WINDOWS, FOREST_CLASSIFICATIONS],
    settings=["topics"],
    uses=[QUERIES],
)
def decile_grid(build: Build) -> None:
    """The forest's leading label and its certainty, by decile of the estimates of β and φ."""
    build.db.make("papers/andres2025/deciles/labelled_estimates")
    build.write_query(
        DECILE_GRID, "papers/andres2025/deciles/decile_grid", by_topic=False, named_topics=[]
    )
    named = list(build.settings.topics)
    build.write_query(
        TOPIC_DECILE_GRIDS,
        "papers/andres2025/deciles/decile_grid",
        by_topic=True,
        named_topics=named,
    )


@step(
    makes=[WAITING_TIMES],
    needs=[STIMULI, FOREST_CLASSIFICATIONS, TRAINING_ADOPTIONS],
    uses=[QUERIES],
)
def waiting_times(build: Build) -> None:
    """How long adopters waited after their last stimulus, beside the waits in training runs."""
    build.db.make("papers/andres2025/deciles/waits", scope=WHOLE_STUDY)
    build.write_query(WAITING_TIMES, "papers/andres2025/deciles/waiting_times")


@step(
    makes=[CLASSIFIER_COUNTS],
    needs=[EGO_WINDOWS, FOREST_CLASSIFICATIONS],
    settings=["seed"],
    uses=[
        QUERIES,
        "papers.andres2025.classifier_counts",
        "synchronous",
        "simulation",
        "forest.model",
    ],
)
def classifier_counts(build: Build) -> None:
    """What experiment 3's forest and likelihood say of each topic, beside experiment 4's forest."""
    [study] = build.db.fetch("papers/andres2025/deciles/spontaneous_rate").to_pylist()
    rng, count = build.rng("classifier_counts"), 1 + study["windows"] // WINDOWS_PER_BUCKET
    forest = synchronous_forest(rng)
    buckets = [
        CountingTask(
            build.task_engine,
            build.part(CLASSIFIER_COUNTS, number),
            count,
            forest,
            study["spontaneous_rate"],
            int(rng.integers(2**32)),
        )
        for number in range(count)
    ]
    build.map(count_labels, buckets, "Counting labels")
