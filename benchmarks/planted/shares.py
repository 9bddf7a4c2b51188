"""A topic's shares and their intervals."""

from itertools import product

import numpy as np

from benchmarks.planted.worlds import Outcome, Setting, outcomes, published_run
from tagspread.simulation.activity_driven import spread
from tagspread.simulation.cascade import Cascade
from tagspread.simulation.network import clustered_network
from tagspread.simulation.traits import Traits
from tagspread.terms import MECHANISMS

COMPLEX_SHARES = (0, 0.2, 0.5, 0.8, 1)
QS = (1, 0.3)
SIZES = (2300, 300, 60)  # users, of whom nine in ten adopt


def report_simulated(repeats: int, rng: np.random.Generator) -> None:
    """The published calibration, each world on a graph of its own."""
    everything = []
    for users, q in product(SIZES, QS):
        results = []
        for share, _ in product(COMPLEX_SHARES, range(repeats)):
            network = clustered_network(users, rng)
            results += outcomes(network, [published_run(network, rng, share, q)])
        summarise(f"{users * 9 // 10:,} adopters, q = {q}", results)
        everything += results
    summarise("all", everything)


def report_planted(setting: Setting, repeats: int, rng: np.random.Generator) -> None:
    """Contagion in given timelines, with and without a burst of news as it takes off."""
    for q, burst in product(QS, (0, 0.1)):
        cascades = [
            plant_contagion(setting, rng, share, q=q, burst=burst)
            for share, _ in product((0, 0.5, 1), range(repeats))
        ]
        title = f"{setting.name}, q = {q}, {'with' if burst else 'no'} news"
        summarise(title, outcomes(setting.network, cascades))


def plant_contagion(
    setting: Setting,
    rng: np.random.Generator,
    complex_share: float,
    q: float = 1.0,
    burst: float = 0.0,
    group_spread: float = 0.0,
) -> Cascade:
    """Influence never lapses. `group_spread` is the spread of log β between communities."""
    users, times = setting.network.size, setting.timelines.times
    by_group = rng.lognormal(0, group_spread, setting.groups.max() + 1)[setting.groups]
    beta = 0.3 / setting.network.followee_counts.mean() * rng.lognormal(0, 1, users) * by_group
    is_complex = rng.random(users) < complex_share
    traits = Traits(np.ones(users), is_complex, np.minimum(beta, 1), rng.uniform(0.05, 0.3, users))
    age = (times - setting.start) / setting.pace
    rate = 0.002 * (age > 0) + burst * ((age > 2) & (age < 2.5))
    return spread(setting.network, traits, setting.timelines, rng, outside_rate=rate, q=q)


def summarise(title: str, results: list[Outcome]) -> None:
    errors = [result.error for result in results]
    covered = np.array([result.covered for result in results])
    widths = [(result.high - result.low).max() for result in results]
    named = [result for result in results if result.verdict in MECHANISMS]
    wrong = sum(result.planted[MECHANISMS.index(result.verdict)] <= 0.5 for result in named)
    print(
        f"{title}, {len(results)} worlds: error {np.mean(errors):.1f} points on average and"
        f" {max(errors):.1f} at worst; {covered.mean():.0%} of intervals cover, all three in"
        f" {covered.all(axis=1).mean():.0%} of worlds; median width {np.median(widths):.2f};"
        f" a mechanism named in {len(named)}, wrongly in {wrong}",
        flush=True,
    )
