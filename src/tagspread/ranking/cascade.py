"""A topic's cascade, thinned to each adopter's likeliest parents, and the paths to a target."""

import heapq
import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from tagspread.ranking.history import Floats, Integers
from tagspread.warehouse.database import Database

_MOST_STEPS = 50_000  # in a history, so that a very deep cascade is still ranked in seconds
_ANCESTOR_BLOCK = 8_192  # ancestors counted in one pass, which takes a kilobyte for each user

# A path from some user to the target, as that user and the rest of the path.
_Tail = tuple[int, "_Tail | None"]


@dataclass(frozen=True)
class Paths:
    """The likeliest paths to a target, their share of all the likelihood, and how many exist."""

    kept: list[list[int]]
    likelihood: float
    total: float


@dataclass(frozen=True)
class TopicCascade:
    """A cascade whose users are numbered parents first.

    User u's parents are `parents[starts[u]:starts[u + 1]]`, the likeliest first. `surprises` holds
    minus the logarithm of each parent's share of the probability of those that are kept.
    """

    users: list[str]
    starts: Integers
    parents: Integers
    surprises: Floats

    @classmethod
    def read(cls, db: Database, topic: str, parents_kept: int) -> Self:
        db.make("ranking/cascade_users", first=topic, last=topic)
        users = db.fetch("ranking/cascade_user_ids")["user_id"].to_pylist()
        children, parents, chances = (c.to_numpy() for c in db.fetch("ranking/parent_chances"))
        order = np.argsort(children, kind="stable")
        places = np.arange(len(order)) - np.searchsorted(children[order], children[order])
        kept = order[places < parents_kept]
        children, parents, chances = children[kept], parents[kept], chances[kept]
        starts = np.searchsorted(children, np.arange(len(users) + 1))
        return cls(
            users, starts, parents, np.log(np.bincount(children, chances)[children] / chances)
        )

    def ancestor_counts(self) -> Integers:
        """Count the users from whom a path leads to each user. Sets of users are bits of an int."""
        starts, parents = self.starts.tolist(), self.parents.tolist()
        counts = np.zeros(len(self.users), np.int64)
        for first in range(0, len(self.users), _ANCESTOR_BLOCK):
            sets = [0] * len(self.users)  # each user's ancestors in this block, and the user
            for user in range(first, len(sets)):
                for parent in parents[starts[user] : starts[user + 1]]:
                    sets[user] |= sets[parent]
                counts[user] += sets[user].bit_count()
                if user < first + _ANCESTOR_BLOCK:
                    sets[user] |= 1 << (user - first)
        return counts

    def paths_to(self, target: int, most: int) -> Paths:
        """Find the `most` likeliest paths from an origin, by best-first search from the target."""
        totals, least = _paths_from_origins(self.starts, self.parents, self.surprises, target)
        # Of equally likely paths the one pushed last goes first, so each is followed to its end.
        queue: list[tuple[float, int, float, _Tail]] = [(0.0, 0, 0.0, (target, None))]
        kept: list[list[int]] = []
        likelihood, pushed, steps = 0.0, 0, 0
        while queue and len(kept) < most and steps < _MOST_STEPS:
            _, _, surprise, tail = heapq.heappop(queue)
            edges = range(self.starts[tail[0]], self.starts[tail[0] + 1])
            if not edges:
                kept.append(_unwound(tail))
                likelihood += math.exp(-surprise)
                steps += len(kept[-1])
            for edge in reversed(edges):
                parent, so_far = int(self.parents[edge]), surprise + self.surprises[edge]
                pushed += 1
                heapq.heappush(
                    queue, (round(so_far + least[parent], 9), -pushed, so_far, (parent, tail))
                )
        return Paths(kept, min(likelihood, 1.0), float(totals[target]))


def _unwound(tail: _Tail | None) -> list[int]:
    path = []
    while tail is not None:
        user, tail = tail
        path.append(user)
    return path


@np.errstate(over="ignore")  # a count beyond the floats is reported as infinite
def _paths_from_origins(
    starts: Integers, parents: Integers, surprises: Floats, last: int
) -> tuple[Floats, Floats]:
    """Count the paths that reach each user up to `last`, and find the least surprise of any."""
    totals, least = np.ones(last + 1), np.zeros(last + 1)
    for user in range(last + 1):
        if starts[user] < starts[user + 1]:
            totals[user], least[user] = 0, np.inf
        for edge in range(starts[user], starts[user + 1]):
            totals[user] += totals[parents[edge]]
            least[user] = min(least[user], surprises[edge] + least[parents[edge]])
    return totals, least
