"""Where each user stands in the picture of a cascade, which is a set of trees that grow in time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

Row = dict[str, Any]

_OF_A_USER = (
    "name",
    "second",
    "mechanism",
    "seen_adopting",
    "kind",
    "probability",
    "descendants",
    "line",
)


@dataclass(eq=False)
class _User:
    """`second` is when they adopted, or else, if that was not seen, when they were reposted."""

    name: str
    second: int
    mechanism: str
    seen_adopting: bool = True
    source: "_User | None" = None
    kind: str | None = None
    probability: float | None = None
    reached: list["_User"] = field(default_factory=list)
    descendants: int = 0
    line: float = 0


def lay_out(transmissions: Iterable[Row]) -> dict[str, list[Any]]:
    """The columns of the cascade chart, from the rows of `report/transmissions`.

    There is a row for each user. `turn` is their place in time, and `line` their place from the
    top. A user who passed the topic on stands level with the middle of those whom they reached.
    """
    columns: dict[str, list[Any]] = {
        name: [] for name in ("place", "transmissions", "turn", "source_turn", *_OF_A_USER)
    }
    for place, group in groupby(transmissions, itemgetter("place")):
        passed = list(group)
        users = _trees(passed)
        _place_on_lines(users)
        turns: dict[_User | None, int] = {user: turn for turn, user in enumerate(users)}
        columns["place"] += [place] * len(users)
        columns["transmissions"] += [passed[0]["transmissions"]] * len(users)
        columns["turn"] += turns.values()
        columns["source_turn"] += (turns.get(user.source) for user in users)
        for name in _OF_A_USER:
            columns[name] += map(attrgetter(name), users)
    return columns


def _trees(transmissions: list[Row]) -> list[_User]:
    """The users in order of time, each after their source."""
    users: dict[str, _User] = {}
    for row in transmissions:
        # Someone who was reposted before their first post here had adopted earlier, from an
        # unknown source. They stay the root of their tree, which also rules out cycles.
        if row["user_id"] in users:
            continue
        if row["source_id"] not in users:
            known = row["source_second"] is not None and row["source_second"] <= row["second"]
            users[row["source_id"]] = _User(
                row["source_name"],
                row["source_second"] if known else row["second"],
                row["source_mechanism"] if known else "undetermined",
                seen_adopting=known,
            )
        source = users[row["source_id"]]
        user = users[row["user_id"]] = _User(
            row["name"],
            row["second"],
            row["mechanism"],
            source=source,
            kind=row["kind"],
            probability=row["probability"],
        )
        source.reached.append(user)
    return sorted(users.values(), key=attrgetter("second"))


def _place_on_lines(users: list[_User]) -> None:
    """Give each user who reached nobody a line of their own, tree by tree, so no branches mix."""
    pending, lines = [user for user in reversed(users) if user.source is None], 0
    while pending:
        user = pending.pop()
        pending += reversed(user.reached)
        user.line = lines
        lines += not user.reached
    for user in reversed(users):
        if user.reached:
            user.line = (user.reached[0].line + user.reached[-1].line) / 2
            user.descendants = sum(1 + other.descendants for other in user.reached)
