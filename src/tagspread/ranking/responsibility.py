"""Responsibility: how few others must fail before a participant decides the outcome.

Appresp gives every link a valid contingency set. Branch and bound then shrinks it or proves it
smallest, for as long as the history's allowance of work lasts.

A link's set in the whole history is its set in its own component, together with a *cover* of each
other component: links that hit all of that component's traces.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tagspread.ranking.greedy import greedy_contingency
from tagspread.ranking.history import Flags, Floats, Integers
from tagspread.ranking.incidence import NO_LINK, Incidence, ReducedHistory
from tagspread.ranking.search import smallest_contingency, trace_sets

EVEN_SHARES = 4  # most proofs need far less than an even share of the work, so one may take several
_SEARCH_WORK = 1e10  # operations on a word at effort 1, which take a few seconds
_MOST_LISTED = 5_000_000  # members of all contingency sets together, which can grow as a square


@dataclass
class Responsibilities:
    """By participant: the value, whether it is proved, and the contingency set behind it.

    A set is None where there is none, or where it is too long to list for so many participants.
    """

    values: Floats
    exact: Flags
    contingencies: list[Integers | None]

    @classmethod
    def unknown(cls, count: int) -> Self:
        return cls(np.full(count, np.nan), np.zeros(count, np.bool_), [None] * count)

    def record(self, row: int, contingency: Integers | None, exact: bool) -> None:
        """Store a set. Having none means a responsibility of 0, if that is proved."""
        self.exact[row] = exact
        if contingency is None:
            self.values[row] = 0 if exact else np.nan
            return
        self.values[row] = 1 / (1 + len(contingency))
        listed = len(contingency) * len(self.values) <= _MOST_LISTED
        self.contingencies[row] = np.sort(contingency) if listed else None


class _Solved(NamedTuple):
    """A component's results. The rows of `sizes` are the best, Appresp's and Nresp's, by link."""

    sizes: Integers
    exact: Flags
    sets: dict[int, Integers]
    cover: Integers
    cover_sizes: Integers


def responsibilities(
    history: ReducedHistory, effort: float
) -> tuple[Responsibilities, Floats, Floats]:
    """Return the best responsibility that `effort` buys, then Appresp's and Nresp's.

    At effort 0 the best is Appresp's. Nresp's sets may be invalid, and so too small.
    """
    count = len(history.link_of)
    longest_listed = _MOST_LISTED // max(count, 1)
    pairs = [
        (component.copies, _solve(component.incidence, share, longest_listed))
        for component, share in zip(history.components, history.effort_shares(effort), strict=True)
    ]
    all_covers = sum(len(copies) * solved.cover_sizes for copies, solved in pairs)
    unproved_covers = sum(len(copies) * (not solved.exact.all()) for copies, solved in pairs)
    covering = np.array([k for copies, solved in pairs for k in copies[:, solved.cover].flat])
    links, first_members = np.unique(history.link_of, return_index=True)
    first_members = first_members[links != NO_LINK]

    # The last entry serves participants with no link, whose responsibility is 0.
    values = np.zeros((3, history.link_count + 1))
    exact = np.ones(history.link_count + 1, np.bool_)
    sets: list[Integers | None] = [None] * len(exact)
    for copies, solved in pairs:
        sizes = solved.sizes + all_covers - solved.cover_sizes
        values[:, copies] = 1 / (1 + sizes[:, None])
        exact[copies] = solved.exact & (unproved_covers == (not solved.exact.all()))
        listed = np.flatnonzero(sizes[0] <= longest_listed).tolist()
        for copy in copies if listed else ():
            elsewhere = np.setdiff1d(covering, copy, assume_unique=True)
            for link in listed:
                members = first_members[np.append(copy[solved.sets[link]], elsewhere)]
                sets[copy[link]] = np.sort(members)
    best, appresp, nresp = values[:, history.link_of]
    found = Responsibilities(best, exact[history.link_of], [sets[k] for k in history.link_of])
    return found, appresp, nresp


def _solve(incidence: Incidence, effort: float, longest_listed: int) -> _Solved:
    """Find each link's set in one component, and the component's cover.

    A link and its set make a cover, and the smallest of those is the smallest of all.
    """
    count, work = incidence.link_count, int(effort * _SEARCH_WORK)
    first_look = len(incidence.links) * (incidence.trace_count // 64 + 1)
    traces = trace_sets(incidence) if count > 1 and count * first_look < work else None
    busiest = int(np.diff(incidence.link_starts).argmax())
    cover = np.append(greedy_contingency(incidence, busiest, False), busiest)
    greedy_cover_size = len(cover)
    sizes, exact, sets = np.empty((3, count), np.int64), np.empty(count, np.bool_), {}
    for link in range(count):
        best = greedy = greedy_contingency(incidence, link, True)
        exact[link] = not len(greedy)
        if traces is not None and work > 0 and len(greedy):
            allowance = min(work, EVEN_SHARES * work // (count - link))
            best, exact[link], spent = smallest_contingency(
                incidence, traces, link, best, allowance
            )
            work -= spent
        if effort and len(best) + 1 < len(cover):
            cover = np.append(best, link)
        if len(best) <= longest_listed:
            sets[link] = best.copy()
        sizes[:, link] = len(best), len(greedy), len(greedy_contingency(incidence, link, False))
    cover_sizes = np.array([[len(cover)], [greedy_cover_size], [greedy_cover_size]])
    return _Solved(sizes, exact, sets, cover, cover_sizes)
