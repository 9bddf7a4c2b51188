"""Worlds built to mislead: news, homophily, uneven β, and followees who are not observed."""

from collections import Counter
from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from benchmarks.planted.shares import plant_contagion
from benchmarks.planted.worlds import Outcome, Setting, outcomes, published_run
from tagspread.simulation.activity_driven import spread
from tagspread.simulation.cascade import Cascade
from tagspread.simulation.network import clustered_network
from tagspread.simulation.traits import Traits

Floats = NDArray[np.float64]
# From each post's age in paces, its author and their community, to its chance of the tag.
Outside = Callable[[Floats, NDArray[np.int32], NDArray[np.int64], np.random.Generator], Floats]


def _each(values: NDArray[np.integer], draw: Callable[[int], Floats]) -> Floats:
    """One draw for each distinct value."""
    return draw(int(values.max()) + 1)[values]


def _heard(delay: float) -> Outside:
    """Six in ten users hear the news sooner or later, and tag their next post."""
    return lambda age, user, _, rng: (
        (age > _each(user, lambda n: rng.exponential(delay, n))) * (_each(user, rng.random) < 0.6)
    )


NO_CONTAGION: dict[str, Outside] = {
    "a burst of news": lambda age, *_: 0.0002 + 0.3 * ((age > 0) & (age < 1)),
    "news heard within hours": _heard(0.3),
    "news heard over days": _heard(3),
    "homophily: communities differ in interest": lambda age, _, group, rng: (
        0.02 * ((age > 0) & (age < 10)) * _each(group, lambda n: rng.lognormal(0, 1.2, n))
    ),
    "homophily: each community has its own day": lambda age, _, group, rng: (
        0.3 * (np.abs(age - _each(group, lambda n: rng.uniform(0, 10, n))) < 0.5)
    ),
}


def plant_outside(setting: Setting, outside: Outside, rng: np.random.Generator) -> Cascade:
    """Every user is immune, and half of an adopter's later posts have the tag."""
    users, timelines = setting.network.size, setting.timelines
    immune = Traits(np.ones(users), np.zeros(users, np.bool_), np.zeros(users), np.ones(users))
    age = (timelines.times - setting.start) / setting.pace
    rate = np.clip(outside(age, timelines.authors, setting.groups[timelines.authors], rng), 0, 1)
    return spread(setting.network, immune, timelines, rng, outside_rate=1.0 * rate, repeat=0.5)


def report(setting: Setting, repeats: int, rng: np.random.Generator) -> None:
    for name, outside in NO_CONTAGION.items():
        cascades = [plant_outside(setting, outside, rng) for _ in range(repeats)]
        _summarise(f"{setting.name}, {name}", outcomes(setting.network, cascades))
    cascades = [plant_contagion(setting, rng, 0, group_spread=1.2) for _ in range(repeats)]
    _summarise(f"{setting.name}, simple with β by community", outcomes(setting.network, cascades))


def report_coverage(settings: list[Setting], repeats: int, rng: np.random.Generator) -> None:
    """Pure contagion, of which only some users' timelines are collected."""
    network = clustered_network(2300, rng)
    for held, (name, share) in product((0.5, 0.1), {"simple": 0, "complex": 1}.items()):
        results = []
        for _ in range(repeats):
            users = np.flatnonzero(rng.random(network.size) < held)
            results += outcomes(network, [published_run(network, rng, share)], users)
        _summarise(f"clustered, {name}, {held:.0%} observed", results)
        for setting in settings:
            cascades = [plant_contagion(setting, rng, share) for _ in range(repeats)]
            users = np.flatnonzero(rng.random(setting.network.size) < held)
            title = f"{setting.name}, {name}, {held:.0%} observed"
            _summarise(title, outcomes(setting.network, cascades, users))


def _summarise(title: str, results: list[Outcome]) -> None:
    found = np.array([result.found for result in results])
    shares = "/".join(f"{share:.2f}" for share in found.mean(axis=0))
    verdicts = Counter(result.verdict for result in results)
    print(
        f"{title}: simple/complex/spontaneous {shares}, spontaneous at least"
        f" {found[:, 2].min():.2f}; {', '.join(f'{n} {word}' for word, n in verdicts.items())}",
        flush=True,
    )
