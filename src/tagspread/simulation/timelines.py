"""Who posts when, before any post is tagged."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tagspread.terms import WEEK


@dataclass(frozen=True)
class Timelines:
    """Everyone's posts in time order. A post's id is its position."""

    authors: NDArray[np.int32]
    times: NDArray[np.int64]  # microseconds since 1970, UTC

    @classmethod
    def draw(
        cls, activity: NDArray[np.float64], posts: int, rng: np.random.Generator, start: int = 0
    ) -> Self:
        """One post per step after `start`, by a user chosen in proportion to their weekly posts."""
        # Shuffled multinomial counts are independent draws, without a search for each.
        counts = rng.multinomial(posts, activity / activity.sum())
        authors = np.repeat(np.arange(len(activity), dtype=np.int32), counts)
        rng.shuffle(authors)
        step = max(1, round(WEEK / activity.sum()))
        return cls(authors, start + step * np.arange(1, posts + 1, dtype=np.int64))

    def __len__(self) -> int:
        return len(self.authors)

    def posts(self, ids: NDArray[np.integer[Any]] | None = None) -> pa.Table:
        """All posts, or those with the given ids, as `post_id, author_id, posted_at`."""
        ids = np.arange(len(self)) if ids is None else ids
        return pa.table(
            {"post_id": ids, "author_id": self.authors[ids], "posted_at": instants(self.times[ids])}
        )


def instants(microseconds: NDArray[np.int64]) -> pa.Array:
    return pa.array(microseconds, pa.timestamp("us", "UTC"))
