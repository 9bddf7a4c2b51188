"""Who mattered to a whole cascade: each user's expected number of descendants."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from tagspread.compiled import kernel
from tagspread.ranking.history import Floats, Integers
from tagspread.warehouse.database import Engine
from tagspread.warehouse.parts import Part

ROWS_PER_TASK = 1_000_000  # users and edges, which fit in a task's share of the default memory


@dataclass(frozen=True)
class TopicRange:
    """The topics from `first` to `last`, and the file that their rows go to."""

    engine: Engine
    first: str
    last: str
    part: Part


def write_influence(topics: TopicRange) -> None:
    """Write the topics' rows of `cascade_influence`, treating their cascades as one graph."""
    with topics.engine.connect() as db:
        db.make("ranking/cascade_users", first=topics.first, last=topics.last)
        edges = db.fetch("ranking/parent_chances")
        expected = expected_descendants(*(column.to_numpy() for column in edges.columns))
        db.register(
            "descendants", pa.table({"turn": np.arange(len(expected)), "expected": expected})
        )
        topics.part.write_query(db, "ranking/cascade_influence")


@kernel
def expected_descendants(children: Integers, parents: Integers, chances: Floats) -> Floats:
    """Count expected descendants, if each child draws at most one parent by `chances`.

    The edges must come with the latest child first.
    """
    expected = np.zeros(children[0] + 1 if len(children) else 0)
    for edge in range(len(children)):
        expected[parents[edge]] += chances[edge] * (1 + expected[children[edge]])
    return expected
