import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagspread.posterior.estimates import MARGIN, SOCIAL, estimate_shares
from tagspread.posterior.verdict import Circumstances, judge, visible_share
from tagspread.terms import SPONTANEOUS


def verdict_of(shares, margin, coverage=1.0, followees=20, censored=0.0, seen=0.0):
    """The verdict where each share's interval reaches `margin` to either side."""
    mean = np.array(shares)
    draws = np.clip(mean + np.array([[-1], [1]]) * (margin - MARGIN), 0, 1)
    given = Circumstances(seen, censored, visible_share(coverage, followees), mixed_width=0.25)
    return judge(estimate_shares(draws, mean, seen, tails=(0, 1)), given)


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


def test_reason_tells_no_contagion_from_some_under_the_same_verdict():
    placebo, some = verdict_of((0.01, 0, 0.99), 0.03), verdict_of((0.3, 0.09, 0.61), 0.05)
    assert placebo.verdict == some.verdict == "spontaneous"
    assert "no clear sign of contagion" in placebo.reason
    assert "at most 4%" in placebo.reason
    assert "about 39% of adoptions (34 to 44%)" in some.reason


def test_reason_gives_the_share_that_was_seen_to_be_passed_on():
    assert "25% are seen" in verdict_of((0.3, 0.09, 0.61), 0.05, seen=0.25).reason


def test_contagion_of_an_unclear_kind_is_still_called_contagion():
    verdict, reason = verdict_of((0.45, 0.45, 0.1), 0.3)
    assert verdict == "undetermined"
    assert "There is contagion" in reason
    assert "simple from complex" in reason


def test_low_coverage_withholds_no_verdict_where_many_followees_are_observed():
    assert verdict_of((0.05, 0.05, 0.9), 0.08, coverage=0.07, followees=90).verdict == "spontaneous"


def test_a_little_contagion_among_a_few_observed_followees_rules_out_spontaneous():
    verdict, reason = verdict_of((0.05, 0.05, 0.9), 0.08, coverage=0.1, followees=2)
    assert verdict == "undetermined"
    assert "not observed" in reason


def test_fifteen_followees_do_not_stand_in_for_ten_times_as_many():
    assert verdict_of((0, 0.02, 0.98), 0.04, coverage=0.1, followees=15).verdict == "undetermined"


@pytest.mark.parametrize("shares", [(0, 0, 1), (1, 0, 0)])
def test_a_topic_that_mostly_came_by_unseen_reposts_gets_no_verdict(shares):
    verdict, reason = verdict_of(shares, 0.03, censored=0.6)
    assert verdict == "undetermined"
    assert "reposts" in reason


def test_a_topic_is_not_spontaneous_if_its_seen_and_unseen_reposts_are_most_of_it():
    assert verdict_of((0.3, 0, 0.7), 0.05, seen=0.3, censored=0.1).verdict == "spontaneous"
    assert verdict_of((0.3, 0, 0.7), 0.05, seen=0.3, censored=0.4).verdict == "undetermined"


@given(st.integers(0, 2**32), st.floats(0, 1))
def test_no_interval_contradicts_the_seen_transmissions(seed, seen):
    rng = np.random.default_rng(seed)
    draws = (1 - seen) * rng.dirichlet(rng.gamma(1, 1, 3) + 0.05, 50) + [seen, 0, 0]
    mean, low, high = estimate_shares(draws, draws.mean(axis=0), seen)
    assert np.all((low >= 0) & (low <= mean) & (mean <= high) & (high <= 1))
    assert low[SOCIAL] >= seen
    assert high[SPONTANEOUS] <= 1 - seen + 1e-12


def test_finding_no_contagion_through_very_few_followees_does_not_rule_it_out():
    assert verdict_of((0, 0, 1), 0.01, coverage=0.1, followees=2).verdict == "undetermined"
    assert verdict_of((0, 0, 1), 0.01, coverage=0.1, followees=20).verdict == "spontaneous"
