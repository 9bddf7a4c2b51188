"""Simulation-based calibration of the whole fit.

python -m benchmarks.calibration [--topics 400] [--seed 0] [--reposts 0] [--tiny]

Each topic's parameters are drawn from the default prior, its adoptions are simulated by the written
model, and it is fitted from its timelines. If the fit is right, the rank of each true value among
the posterior's draws is uniform. The command fails if some quantity's ranks are not.
"""

import argparse
import sys
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy import special, stats

from benchmarks.prior_topics import PlantedTopic, draw_world, prior_topics
from tagspread.posterior.chains import Budget, sample_posterior, shares_of
from tagspread.posterior.convergence import has_converged
from tagspread.posterior.estimates import TAILS
from tagspread.posterior.evidence import gather_evidence
from tagspread.posterior.prior import Prior, default_prior
from tagspread.posterior.sampler.state import (
    CENTRE,
    FORM,
    HALF_LIFE,
    ODDS,
    REPOSTED,
    SPREAD,
    TILT,
    TWIN,
    Q,
)
from tagspread.settings.posterior import PosteriorSettings
from tagspread.terms import MECHANISMS, SPONTANEOUS

FALSE_ALARMS = 0.01  # the chance that a right fit fails, over all the tests together
_SOME_CONTAGION = 0.2  # topics with a larger fitted social share are also tested by themselves
_KINDS = ("first kind", "second kind", "twin")
_PLACES = {
    "half-life": HALF_LIFE,
    "q": Q,
    "share reposted": REPOSTED,
    "twin's half-life": HALF_LIFE + TWIN,
    "twin's partition": Q + TWIN,
    "first group's tilt": TILT,
    **{
        f"{kind}'s {name}": place + number
        for number, kind in enumerate(_KINDS)
        for name, place in (("form", FORM), ("centre", CENTRE), ("spread", SPREAD))
    },
}


@dataclass(frozen=True)
class Calibration:
    """Arrays have a row for each topic."""

    ranks: dict[str, np.ndarray]  # each true value's place among its draws, from 0 to 1
    planted: np.ndarray  # the mechanisms' shares
    found: np.ndarray
    converged: np.ndarray
    exposed: np.ndarray  # the share of the adopters who had a stimulus

    @property
    def selections(self) -> dict[str, np.ndarray]:
        """Ranks are uniform in any set of topics that is chosen by their data alone."""
        social = 1 - self.found[:, SPONTANEOUS]
        return {"all topics": social >= 0, "topics with contagion": social > _SOME_CONTAGION}

    @property
    def failures(self) -> list[str]:
        p_values = {
            f"{name} in {title}": uniformity(ranks[chosen])
            for title, chosen in self.selections.items()
            for name, ranks in self.ranks.items()
            if chosen.any()
        }
        return [name for name, p in p_values.items() if p < FALSE_ALARMS / len(p_values)]


def uniformity(ranks: np.ndarray) -> float:
    """A p-value that is small if the ranks lean to one side, or to the ends or the middle."""
    p_values = [stats.kstest(each, "uniform").pvalue for each in (ranks, np.abs(2 * ranks - 1))]
    return min(1.0, 2 * min(p_values))


def calibrate(
    topics: int, seed: int, budget: Budget, belief: Prior | None = None, reposts: int = 0
) -> Calibration:
    """A `belief` is fitted with in place of the true prior, to show that the check can fail."""
    prior, (simulation, sampling) = default_prior(True), np.random.default_rng(seed).spawn(2)
    world, rows = draw_world(simulation), []
    drawn_topics = prior_topics(world, prior, simulation)
    kept = (each for each in drawn_topics if each.seen.topic.by_repost.sum() >= reposts)
    for topic in islice(kept, topics):
        evidence = gather_evidence(topic.seen, world.group, topic.seen.modelled)
        draws, checks = sample_posterior(evidence, belief or prior, budget, sampling)
        truth = _quantities(topic.parameters[None], _planted_shares(topic)[None])
        drawn = _quantities(draws.parameters, shares_of(draws.adoptions))
        rows.append(
            (
                [_rank(truth[name], drawn[name], sampling) for name in truth],
                _planted_shares(topic),
                draws.causes.mean(axis=0),
                has_converged(checks.rhat, checks.ess),
                (topic.seen.last_stimulus >= 0).mean(),
            )
        )
    ranks, *others = map(np.array, zip(*rows, strict=True))
    return Calibration(dict(zip(truth, ranks.T, strict=True)), *others)


def _planted_shares(topic: PlantedTopic) -> np.ndarray:
    return np.bincount(topic.mechanisms, minlength=len(MECHANISMS)) / len(topic.mechanisms)


def _quantities(parameters: np.ndarray, shares: np.ndarray) -> dict[str, np.ndarray]:
    kinds = special.softmax(parameters[:, ODDS:REPOSTED], axis=1)
    return {
        **{f"{name} share": shares[:, place] for place, name in enumerate(MECHANISMS)},
        **{f"egos of the {name}": kinds[:, place] for place, name in enumerate(_KINDS)},
        **{name: parameters[:, place] for name, place in _PLACES.items()},
    }


def _rank(truth: np.ndarray, draws: np.ndarray, rng: np.random.Generator) -> float:
    """Ties, which counts and grids often have, are broken at random."""
    return float(
        ((draws < truth).sum() + rng.random() * ((draws == truth).sum() + 1)) / (len(draws) + 1)
    )


def report(result: Calibration) -> None:
    for title, chosen in result.selections.items():
        if not chosen.any():
            continue
        print(
            f"{title.capitalize()}: {chosen.sum()}, of which {result.converged[chosen].sum()}"
            f" converged. {result.exposed[chosen].mean():.0%} of their adopters were exposed."
        )
        for name, shares in (("planted", result.planted), ("fitted", result.found)):
            print(f"  mean {name} shares: {shares[chosen].mean(axis=0).round(3)}")
        print(f"  {'':<26} mean rank  in 95% interval  p-value")
        for name, ranks in result.ranks.items():
            inside = (TAILS[0] < ranks[chosen]) & (ranks[chosen] < TAILS[1])
            print(
                f"  {name:<26} {ranks[chosen].mean():9.2f} {inside.mean():16.1%}"
                f" {uniformity(ranks[chosen]):8.3f}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--reposts", type=int, default=0, help="keep only topics with so many seen transmissions"
    )
    parser.add_argument("--tiny", action="store_true", help="only show that it runs")
    options, settings = parser.parse_args(), PosteriorSettings()
    topics, most = (8, settings.draws) if options.tiny else (options.topics, settings.max_draws)
    result = calibrate(topics, options.seed, Budget(settings.draws, most), reposts=options.reposts)
    report(result)
    if result.failures:
        sys.exit(f"These ranks are not uniform: {', '.join(result.failures)}.")


if __name__ == "__main__":
    main()
