import numpy as np
import pytest
from scipy import stats

from tagspread.posterior.chains import sample_posterior
from tagspread.posterior.evidence import Evidence
from tagspread.posterior.likelihood import FIRST_COMPLEX, IMMUNE, QS, TYPES, Likelihood
from tagspread.posterior.outside import Chances
from tagspread.posterior.prior import PRIOR


def evidence_of(total, untagged_posts=100.0):
    """Egos who never adopt, with these likelihoods, and one unexposed adoption."""
    chances = Chances(
        offsets=np.array([0, 1]),
        period=np.zeros(2, np.uint32),
        periods=2,
        post_periods=1,
        size=np.array([1.0, untagged_posts]),
        unsampled=np.zeros(2),
        classes=np.zeros((1, 2), np.uint32),
        class_counts=np.array([1]),
    )
    aware = np.zeros((len(QS), TYPES, 0), np.float32)
    return Evidence(Likelihood(total.astype(np.float32), aware), 1.0, chances)


def draws_of(evidence, prior=PRIOR):
    return sample_posterior(evidence, 40_000, np.random.default_rng(1), prior)


def test_chain_agrees_with_importance_sampling_from_the_prior():
    rng = np.random.default_rng(0)
    total = np.empty((len(QS), TYPES, 12))
    total[:, :FIRST_COMPLEX] = rng.random(12) * (1 - QS[:, None, None] / 4)
    total[:, FIRST_COMPLEX:] = rng.random((TYPES - FIRST_COMPLEX, 12))
    families = rng.dirichlet(PRIOR.family_shapes, 200_000)
    bins = rng.dirichlet(PRIOR.shapes[1:-1], len(families))
    weights = np.column_stack([families[:, 0], bins * families[:, 1:2], families[:, 2]])
    level = rng.integers(len(QS), size=len(families))
    by_ego = weights[:, :1] * total[level, 0] + weights[:, 1:] @ total[0, FIRST_COMPLEX:]
    importance = by_ego.prod(axis=1)

    chains = draws_of(evidence_of(total))
    found = np.concatenate([chain.weights for chain in chains]).mean(axis=0)
    found = [found[:FIRST_COMPLEX].sum(), *found[FIRST_COMPLEX:IMMUNE], found[IMMUNE]]
    assert found == pytest.approx(np.average(weights, axis=0, weights=importance), abs=0.025)
    q = np.mean([chain.q for chain in chains])
    assert q == pytest.approx(np.average(QS[level], weights=importance), abs=0.02)


@pytest.mark.parametrize("variance", [0.0, 1.0])
def test_outside_chance_agrees_with_direct_integration(variance):
    prior = PRIOR._replace(variances=np.array([variance]))
    quantiles = (np.arange(2000) + 0.5) / 2000
    factors = stats.gamma.ppf(quantiles, 1 / variance, scale=variance) if variance else [1.0]
    hazard = np.outer(prior.hazards, factors)
    chance = -np.expm1(-hazard)
    expected = np.average(chance, weights=chance * np.exp(-20 * hazard))

    chains = draws_of(evidence_of(np.ones((len(QS), TYPES, 1)), untagged_posts=20.0), prior)
    found = np.mean([chain.outside_chance[0] / len(chain.q) for chain in chains])
    assert found == pytest.approx(expected, rel=0.04)
