"""How often a mechanism comes back when it is planted in this study at this topic's size."""

from functools import partial
from typing import Any

import pyarrow as pa

from tagspread.check.planting import Ground
from tagspread.check.subject import Outcome
from tagspread.posterior.verdict import SURELY_SOME
from tagspread.randomness import named_rng
from tagspread.terms import MECHANISMS
from tagspread.warehouse.database import Database
from tagspread.warehouse.workers import Mapper

WORLDS = 20  # for each mechanism at the topic's size; half as many are planted at a second size
_ENOUGH_POWER = 0.8  # the usual convention
_MOST_FALSE_ALARMS = 0.1
# Larger topics are planted at this size, since fits cost in proportion and power only grows.
_LARGEST = 1000
# The second size is `_SMALL` for topics of more than twice that, and otherwise `_GROWTH` times
# the topic's, if no more than `_REACH` of the egos are needed.
_SMALL, _GROWTH, _REACH = 50, 4, 0.8

Row = dict[str, Any]


def power(db: Database, ground: Ground, adopters: int, worlds: int, mapper: Mapper) -> Outcome:
    """Plant and fit so many topics of each mechanism, and half as many of a second size."""
    size = min(adopters, _LARGEST)
    larger = min(_GROWTH * size, int(_REACH * ground.can_adopt.sum()))
    other = _SMALL if size > 2 * _SMALL else max(larger, size)
    counts = {other: worlds // 2, size: worlds}
    plans = [
        (mechanism, each, world)
        for each in sorted(counts, reverse=True)
        for mechanism in MECHANISMS
        for world in range(counts[each])
    ]
    trials = pa.Table.from_pylist(mapper(partial(_trial, ground), plans, "Fitting planted topics"))
    db.register("power_worlds", trials)
    summary = db.fetch("check/power", some=SURELY_SOME, size=size)
    by_size: dict[int, dict[str, Row]] = {}
    for row in summary.to_pylist():
        by_size.setdefault(row["size"], {})[row["planted"]] = row
    sentences = [describe_power(by_size.pop(size))]
    sentences += [f"{_whether_enough(rows)}." for rows in by_size.values()]
    if size < adopters:
        sentences.append(f"The topic itself has {adopters:,}, and so more power than was measured.")
    return Outcome(" ".join(sentences), {"power": summary, "power_worlds": trials})


def _trial(ground: Ground, plan: tuple[str, int, int]) -> Row:
    mechanism, size, world = plan
    real = ground.subject
    rng = named_rng(real.fitter.seed, "power", real.task.name, *plan)
    subject, shares = ground.plant(mechanism, size, rng)
    answer = subject.with_fitter(seed=int(rng.integers(2**63))).answer()
    return {
        "planted": mechanism,
        "size": size,
        "world": world,
        "adopters": len(subject.topic.adopter),
        **{f"true_{name}": share for name, share in zip(MECHANISMS, shares.tolist(), strict=True)},
        **answer.summary,
    }


def describe_power(rows: dict[str, Row]) -> str:
    """What the rows of `power` for one size say, by the mechanism that was planted."""
    simple, complex_, none = (rows[name] for name in MECHANISMS)
    found, worlds = (simple[name] + complex_[name] for name in ("found_contagion", "worlds"))
    if none["found_contagion"] > _MOST_FALSE_ALARMS * none["worlds"]:
        presence = "A finding of contagion cannot be trusted here"
    elif found >= _ENOUGH_POWER * worlds:
        presence = "So many adopters do show whether there is contagion"
    else:
        presence = "So few adopters may not even show that there is contagion"
    wrong = sum(row["misnamed"] for row in rows.values())
    return (
        f"{_whether_enough(rows)}. {presence}: it was found in {found} of the {worlds} worlds that"
        f" had it, and in {none['found_contagion']} of the {none['worlds']} that had none. A wrong"
        f" mechanism was named in {wrong} of all {worlds + none['worlds']}. Where it was planted,"
        f" contagion brought {(simple['true_share'] + complex_['true_share']) / 2:.0%} of the"
        " adoptions, and a smaller share takes more adopters."
    )


def _whether_enough(rows: dict[str, Row]) -> str:
    simple, complex_ = rows["simple"], rows["complex"]
    adopters = f"{simple['size']:,} adopters are"
    if weak := [row["planted"] for row in (simple, complex_) if row["true_share"] <= 0.5]:
        finding = (
            f"The observed follows are too few for {' or '.join(weak)} contagion to carry most of"
            f" {simple['size']:,} adoptions, so this study could not name it for such a topic"
        )
    elif all(row["named"] >= _ENOUGH_POWER * row["worlds"] for row in (simple, complex_)):
        finding = f"{adopters} enough here to tell simple from complex contagion"
    else:
        finding = f"{adopters} too few here to tell simple from complex contagion reliably"
    return (
        f"{finding}: planted simple contagion was named in {simple['named']} of {simple['worlds']}"
        f" worlds, and complex in {complex_['named']} of {complex_['worlds']}"
    )
