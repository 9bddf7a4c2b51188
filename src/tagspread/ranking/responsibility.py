"""Responsibility: how few others must fail before a participant decides the outcome.

Appresp gives every link a valid contingency set. Branch and bound then shrinks it or proves it
smallest, for as long as the history's allowance of work lasts.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagspread.ranking.greedy import greedy_contingency
from tagspread.ranking.history import Flags, Floats, Integers
from tagspread.ranking.incidence import NO_LINK, Incidence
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

    def record(self, rows: Integers | int, contingency: Integers | None, exact: bool) -> None:
        """No contingency set means no responsibility, if it is proved that none exists."""
        self.exact[rows] = exact
        if contingency is None:
            self.values[rows] = 0 if exact else np.nan
            return
        self.values[rows] = 1 / (1 + len(contingency))
        listed = (
            np.sort(contingency) if len(contingency) * len(self.values) <= _MOST_LISTED else None
        )
        for row in np.atleast_1d(rows):
            self.contingencies[row] = listed


def responsibilities(
    incidence: Incidence, link_of: Integers, effort: float
) -> tuple[Responsibilities, Floats]:
    """The best responsibility that `effort` buys, and Appresp's. Effort 0 keeps Appresp's sets."""
    order = np.argsort(link_of, kind="stable")
    starts = np.searchsorted(link_of[order], np.arange(incidence.link_count + 1))
    first_members = order[starts[:-1]]
    found = Responsibilities.unknown(len(link_of))
    found.record(np.flatnonzero(link_of == NO_LINK), None, exact=True)
    appresp = np.zeros(len(link_of))
    improver = _Improver(incidence, effort)
    for link in range(incidence.link_count):
        members = order[starts[link] : starts[link + 1]]
        greedy = greedy_contingency(incidence, link, True)
        appresp[members] = 1 / (1 + len(greedy))
        contingency, exact = improver.improve(link, greedy)
        found.record(members, first_members[contingency], exact)
    return found, appresp


def nresp(incidence: Incidence, link_of: Integers) -> Floats:
    """The baseline's responsibility by participant. Its sets may be invalid, and too small."""
    sizes = [
        len(greedy_contingency(incidence, link, False)) for link in range(incidence.link_count)
    ]
    return np.append(1 / (1 + np.array(sizes)), 0)[link_of]


class _Improver:
    """Shares a history's budget among its links."""

    def __init__(self, incidence: Incidence, effort: float) -> None:
        self.incidence = incidence
        self.work = int(effort * _SEARCH_WORK)
        first_look = len(incidence.links) * (incidence.trace_count // 64 + 1)
        affordable = incidence.link_count * first_look < self.work
        self.sets = trace_sets(incidence) if affordable else None

    def improve(self, link: int, known: Integers) -> tuple[Integers, bool]:
        if self.sets is None or self.work <= 0 or not len(known):
            return known, not len(known)
        allowance = min(self.work, EVEN_SHARES * self.work // (self.incidence.link_count - link))
        known, exact, work = smallest_contingency(self.incidence, self.sets, link, known, allowance)
        self.work -= work
        return known, exact
