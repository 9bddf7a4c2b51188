"""Experiment 1: egos at the centres of stars, told apart with the parameters known."""

import numpy as np
from scipy import stats

from tagspread.papers.andres2025.trials import Trial
from tagspread.simulation.network import Network
from tagspread.synchronous.adoptions import Adoptions
from tagspread.synchronous.analytic import analytic_accuracy
from tagspread.synchronous.likelihood import KnownParameters
from tagspread.synchronous.population import CELLS, GRID
from tagspread.synchronous.simulator import simulate
from tagspread.warehouse.records import Row

# The paper's chance that a star's leaf adopts in one step.
LEAF_RATE = 0.05

_DEGREES = np.arange(1, 31)  # larger ones have a chance below 1e-16
_DEGREE_CHANCES = stats.binom.pmf(_DEGREES, 1000, 0.004) / stats.binom.sf(0, 1000, 0.004)


def star_trials(egos: int, repeat: int, rng: np.random.Generator) -> list[Row]:
    """The likelihood classifier on `egos` simulated egos per parameter value."""
    simple = {beta: _star_adoptions(egos, rng, beta=beta) for beta in GRID}
    complex_ = {phi: _star_adoptions(egos, rng, phi=phi) for phi in GRID}
    rows = []
    for beta, phi in CELLS:
        cell = Adoptions.concatenate([simple[beta], complex_[phi]])
        found = KnownParameters(beta, phi).fit(cell.X).predict(cell.X)
        rows += Trial(1, "star", "likelihood", beta, phi, repeat=repeat).confusions(cell.y, found)
    return rows


def analytic_trials() -> list[Row]:
    """The confusion matrices that the formula implies."""
    return [row for beta, phi in CELLS for row in _analytic_confusions(beta, phi)]


def mean_analytic_accuracy(beta: float, phi: float) -> float:
    """The formula, averaged over the stars' degrees."""
    by_degree = [analytic_accuracy(int(degree), beta, phi, LEAF_RATE) for degree in _DEGREES]
    return float(np.dot(_DEGREE_CHANCES, by_degree))


def _analytic_confusions(beta: float, phi: float) -> list[Row]:
    trial = Trial(1, "star", "analytic", beta, phi)
    mistaken = 2 * (1 - mean_analytic_accuracy(beta, phi))  # every mistake is a simple ego
    return [
        trial.row("simple", "simple", 1 - mistaken),
        trial.row("simple", "complex", mistaken),
        trial.row("complex", "simple", 0.0),
        trial.row("complex", "complex", 1.0),
    ]


def _star_adoptions(
    egos: int, rng: np.random.Generator, beta: float = np.nan, phi: float = np.nan
) -> Adoptions:
    """All the stars run as one graph, whose first nodes are the egos."""
    centre = np.repeat(np.arange(egos), rng.choice(_DEGREES, egos, p=_DEGREE_CHANCES))
    stars = Network.from_edges(centre, egos + np.arange(len(centre)))
    is_ego = np.arange(stars.size) < egos
    run = simulate(
        stars,
        beta=np.where(is_ego, beta, np.nan),
        phi=np.where(is_ego, phi, np.nan),
        spontaneous_rate=np.where(is_ego, 0, LEAF_RATE),
        seeds=[],
        rng=rng,
    )
    return run.adoptions()[is_ego]
