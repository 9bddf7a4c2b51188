import numpy as np
import pytest

from tagspread.posterior.verdict import Estimate, judge, visible_share


def verdict_of(shares, margin, coverage=1.0, followees=20, censored=0.0):
    mean = np.array(shares)
    estimate = Estimate(mean, np.clip(mean - margin, 0, 1), np.clip(mean + margin, 0, 1))
    return judge(estimate, coverage, visible_share(coverage, followees), censored, 0.25)


@pytest.mark.parametrize(
    ("shares", "margin", "verdict"),
    [
        ((0.7, 0.2, 0.1), 0.15, "simple"),
        ((0.2, 0.7, 0.1), 0.15, "complex"),
        ((0.2, 0.2, 0.6), 0.05, "spontaneous"),
        ((0.52, 0.4, 0.08), 0.05, "mixed"),
        ((0.7, 0.2, 0.1), 0.25, "undetermined"),
        ((0.35, 0.3, 0.35), 0.2, "undetermined"),
    ],
)
def test_a_mechanism_is_named_only_when_its_interval_is_above_one_half(shares, margin, verdict):
    assert verdict_of(shares, margin).verdict == verdict


def test_low_coverage_alone_withholds_no_verdict_but_is_mentioned():
    verdict, reason = verdict_of((0.05, 0.05, 0.9), 0.08, coverage=0.07, followees=90)
    assert verdict == "spontaneous"
    assert "lower bounds" in reason
    assert "lower bounds" not in verdict_of((0.05, 0.05, 0.9), 0.08, coverage=0.5).reason


def test_a_little_contagion_among_a_few_observed_followees_rules_out_spontaneous():
    verdict, reason = verdict_of((0.05, 0.05, 0.9), 0.08, coverage=0.1, followees=2)
    assert verdict == "undetermined"
    assert "not observed" in reason


def test_a_topic_that_mostly_came_by_unseen_reposts_gets_no_verdict():
    assert verdict_of((0, 0, 1), 0.01, censored=0.8).verdict == "undetermined"
