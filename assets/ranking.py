"""Through whom each topic travelled."""

from functools import partial

import pyarrow as pa

from tagspread.assets.steps import Build, step
from tagspread.ingest.tables import FOLLOWS
from tagspread.posterior.tables import ADOPTION_SOURCES, CLASSIFICATIONS
from tagspread.ranking.influence import ROWS_PER_TASK, TopicRange, write_influence
from tagspread.ranking.measures import Method
from tagspread.ranking.named_targets import named_targets, untraced
from tagspread.ranking.tables import (
    CASCADE_INFLUENCE,
    EDGE_RANKINGS,
    HISTORIES,
    NODE_RANKINGS,
    TRACES,
)
from tagspread.ranking.targets import Target, rank_target, trace_topic
from tagspread.settings.section import topic_label
from tagspread.warehouse.rows import joined
from tagspread.windows.tables import ADOPTIONS

_CASCADES = [ADOPTIONS, CLASSIFICATIONS, ADOPTION_SOURCES]


@step(
    makes=[HISTORIES, TRACES],
    needs=_CASCADES,
    settings=["ranking", "topics"],
    uses=["windows.lookup", "sql.windows.topics_like", "ingest.links"],
)
def traces(build: Build) -> None:
    """The likeliest paths to a few targets in each of the largest and the named topics."""
    settings = build.settings.ranking
    named = named_targets(build.db, build.settings)
    topics = build.db.fetch(
        "ranking/ranked_topics", largest=settings.largest_topics, named=[*named]
    )
    task = partial(trace_topic, build.task_engine, settings, named)
    results = build.map(task, topics["topic"].to_pylist(), "cascades")
    histories = joined(HISTORIES, [rows for rows, _ in results])
    build.write(HISTORIES, histories)
    build.write(TRACES, joined(TRACES, [rows for _, rows in results]))
    for topic, user in untraced(named, histories):
        build.note(
            f"ranking.targets names {user} in {topic_label(topic)},"
            " who is not seen to get it from anyone."
        )


@step(makes=[EDGE_RANKINGS, NODE_RANKINGS], needs=[TRACES], settings=["ranking", "seed"])
def rankings(build: Build) -> None:
    """Responsibility, capability and DCE of every edge and user in each history."""
    settings = build.settings.ranking
    histories = build.db.fetch("ranking/history_traces")
    targets = [
        Target(
            topic.as_py(),
            user.as_py(),
            pa.Table.from_struct_array(edges.values),
            build.rng("rankings", topic, user),
        )
        for topic, user, edges in zip(*histories.columns, strict=True)
    ]
    method = Method(settings.alpha, settings.chance, settings.effort)
    results = build.map(partial(rank_target, method), targets, "histories")
    build.write(EDGE_RANKINGS, joined(EDGE_RANKINGS, [edges for edges, _ in results]))
    build.write(NODE_RANKINGS, joined(NODE_RANKINGS, [nodes for _, nodes in results]))


@step(makes=[CASCADE_INFLUENCE], needs=[*_CASCADES, FOLLOWS])
def cascade_influence(build: Build) -> None:
    """Each user's expected descendants in each topic's cascade."""
    ranges = build.db.fetch("ranking/topic_ranges", rows=ROWS_PER_TASK).to_pylist()
    tasks = [
        TopicRange(
            build.task_engine,
            row["first_topic"],
            row["last_topic"],
            build.part(CASCADE_INFLUENCE, number),
        )
        for number, row in enumerate(ranges)
    ]
    build.map(write_influence, tasks, "cascades")
    if not tasks:
        build.write(CASCADE_INFLUENCE, joined(CASCADE_INFLUENCE, []))
