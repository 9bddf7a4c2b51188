"""Groups of egos, each group's shares, and the differences between groups."""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tagspread.errors import InputError
from tagspread.posterior.estimates import MARGIN, SOCIAL, Estimate, estimate_shares, share_columns
from tagspread.posterior.responses import Floats
from tagspread.posterior.topic import NO_SOURCE, Topic
from tagspread.terms import MECHANISMS, SPONTANEOUS

if TYPE_CHECKING:
    from tagspread.posterior.pooling import Pooled
    from tagspread.warehouse.database import Database

COMMUNITY = "community"
_MOST_VALUES = 10  # of an attribute that is compared without being asked for
_MOST_NAMED_VALUES = 50
_JEFFREYS = np.array([0.25, 0.25, 0.5])  # adoptions that each group is given: half of them social


class Grouping(NamedTuple):
    attribute: str
    values: list[str]
    group: NDArray[np.int32]  # of each ego; those with no value come after the last


def read_groupings(db: Database, egos: int, named: list[str] | None) -> list[Grouping]:
    """The attributes to compare, from `user_attributes` and `accounts`."""
    rows = db.fetch("posterior/groupings", named=named, most=_MOST_VALUES)
    groupings = []
    for attribute in rows["attribute"].unique().to_pylist():
        own = rows.filter(pc.field("attribute") == attribute)
        values, numbers = np.unique(own["value"].to_numpy(), return_inverse=True)
        if len(values) > _MOST_NAMED_VALUES:
            raise InputError(
                f"groups names {attribute}, which has {len(values):,} values among the egos. Merge"
                f" them into at most {_MOST_NAMED_VALUES} in the table of users."
            )
        group = np.full(egos, len(values), np.int32)
        group[own["ego"].to_numpy()] = numbers
        groupings.append(Grouping(attribute, list(values), group))
    known = {COMMUNITY, *(grouping.attribute.lower() for grouping in groupings)}
    if unknown := [name for name in named or () if name.lower() not in known]:
        raise InputError(
            f"groups names {unknown[0]}, but no ego has such an attribute in inputs.users."
        )
    return groupings


def group_tables(
    grouping: Grouping, topic: Topic, fit: Pooled, kept: NDArray[np.intp], rng: np.random.Generator
) -> dict[str, pa.Table]:
    """The groups' shares, contrasts and the `kept` draws.

    Even groups drawn by coin toss differ a little in what happened to their members. So a group's
    adopters are taken as a sample, and the intervals are for the shares behind it.
    """
    group = grouping.group[topic.adopter]
    explained = np.isfinite(fit.outside_hazard)
    behind = rng.standard_gamma(fit.adoptions + _JEFFREYS)
    behind /= behind.sum(axis=2, keepdims=True)
    shares, draws, social = [], [], {}
    for number, value in enumerate(grouping.values):
        members = explained & (group == number)
        if not members.any():
            continue
        seen = float((topic.seen_source[members] != NO_SOURCE).mean())
        estimate = estimate_shares(behind[:, number], fit.causes[members].mean(axis=0), 0)
        social[value] = estimate.mean[SOCIAL], 1 - behind[:, number, SPONTANEOUS]
        facts = {
            "adopters": members.sum(),
            "reposted_from_followee": seen,
            "rhat": fit.convergence.rhat,
        }
        shares.append(_labelled(share_columns(estimate), value=value, **facts))
        own = _centred(behind[kept, number], estimate.mean[:SOCIAL])
        draws.append(
            _labelled(
                {"draw": np.arange(len(kept))} | dict(zip(MECHANISMS, own.T, strict=True)),
                value=value,
            )
        )
    contrasts = []
    for (first, one), (second, other) in combinations(social.items(), 2):
        mean, low, high = Estimate.of((one[1] - other[1])[:, None], np.array([one[0] - other[0]]))
        difference = Estimate(mean, np.maximum(low - MARGIN, -1), np.minimum(high + MARGIN, 1))
        contrasts.append(_labelled(difference.columns("difference"), first=first, second=second))
    tables = {"group_shares": shares, "group_draws": draws, "group_contrasts": contrasts}
    return {
        name: _labelled(pa.concat_tables(parts), attribute=grouping.attribute)
        for name, parts in tables.items()
        if parts
    }


def _centred(draws: Floats, mean: Floats) -> Floats:
    """The draws, moved so that the prior's extra adoption does not add up over many topics."""
    moved = draws * mean / draws.mean(axis=0) + 1e-12
    return np.asarray(moved / moved.sum(axis=1, keepdims=True))


def _labelled(columns: Any, **labels: object) -> pa.Table:
    table = pa.table(columns)
    for name, label in labels.items():
        table = table.append_column(name, pa.repeat(label, len(table)))
    return table
