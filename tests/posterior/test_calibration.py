"""A small run of benchmarks/calibration.py, which can find only large faults."""

import numpy as np

from benchmarks.calibration import calibrate, uniformity
from tagspread.posterior.chains import Budget
from tagspread.posterior.prior import default_prior

BUDGET = Budget(1200, 1200)


def test_true_values_rank_uniformly_among_the_draws():
    result = calibrate(40, seed=0, budget=BUDGET)
    assert result.exposed.mean() > 0.5
    assert result.planted[:, :2].any()
    assert not result.failures


def test_a_fit_with_the_wrong_prior_fails_the_calibration():
    wrong = default_prior(True)._replace(
        presence_chances=np.tile([0.5, 0.5, 0.999], (5, 1)), kind_shape=20.0
    )
    assert "egos of the twin in all topics" in calibrate(14, 0, BUDGET, wrong).failures


def test_ranks_that_lean_or_gather_are_not_uniform():
    rng = np.random.default_rng(0)
    assert uniformity(rng.random(400)) > 0.01
    for shapes in ((1, 1.5), (0.6, 0.6), (1.7, 1.7)):
        assert uniformity(rng.beta(*shapes, 400)) < 0.001
