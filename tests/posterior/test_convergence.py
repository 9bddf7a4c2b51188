import numpy as np
import pytest
from scipy.signal import lfilter

from tagspread.posterior.convergence import convergence, has_converged

CHAINS, DRAWS, SPREAD = 4, 10_000, 0.2


def autoregressive(correlation, draws=DRAWS, seed=0):
    """Chains of one quantity, each of whose draws has this correlation with the last."""
    noise = np.random.default_rng(seed).normal(0, SPREAD, (CHAINS, draws + 1000, 1))
    return lfilter([(1 - correlation**2) ** 0.5], [1, -correlation], noise, axis=1)[:, 1000:]


@pytest.mark.parametrize("correlation", [0, 0.5, 0.9])
def test_effective_sample_size_and_error_are_those_of_the_known_autocorrelation(correlation):
    checks = convergence(autoregressive(correlation))
    expected = CHAINS * DRAWS * (1 - correlation) / (1 + correlation)
    assert checks.ess == pytest.approx(expected, rel=0.15)
    assert checks.error == pytest.approx(SPREAD / expected**0.5, rel=0.1)
    assert checks.rhat == pytest.approx(1, abs=0.005)
    assert has_converged(checks.rhat, checks.ess)


def test_the_worst_share_decides():
    slow = autoregressive(0.9)
    assert convergence(np.dstack([autoregressive(0, seed=1), slow])) == pytest.approx(
        convergence(slow)
    )


def test_a_chain_that_sits_apart_has_not_converged():
    chains = autoregressive(0)
    chains[0] += 2 * SPREAD
    checks = convergence(chains)
    # Two of the eight halves lie two standard deviations from the rest.
    assert checks.rhat == pytest.approx((1 + np.var([2, 2, *[0] * 6], ddof=1)) ** 0.5, abs=0.01)
    assert checks.gap == pytest.approx(2 * SPREAD, abs=0.01)
    assert not has_converged(checks.rhat, checks.ess)


def test_chains_that_drift_together_have_not_converged():
    checks = convergence(autoregressive(0) + np.linspace(0, 3 * SPREAD, DRAWS)[:, None])
    assert checks.gap < 0.01
    assert checks.rhat > 1.1


def test_too_few_effective_draws_have_not_converged():
    checks = convergence(autoregressive(0, draws=20))
    assert checks.rhat < 1.05
    assert not has_converged(checks.rhat, checks.ess)


def test_a_share_that_is_always_zero_has_converged():
    checks = convergence(np.zeros((CHAINS, 300, 3)))
    assert has_converged(checks.rhat, checks.ess)
