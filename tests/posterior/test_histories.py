"""The arrays that a fit reads, against slow and plain oracles."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from benchmarks.written_model import twin_table
from tagspread.posterior.crowds import Ledger
from tagspread.posterior.descriptive import exposure_curve, threshold_intervals
from tagspread.posterior.evidence import gather_evidence
from tagspread.posterior.likelihood import fill_contagion
from tagspread.posterior.outside import causes_of
from tagspread.posterior.responses import HALF_LIVES, TWIN_FORMS
from tagspread.posterior.twin import fill_twin, twin_adopters
from tests.posterior import oracle
from tests.posterior.oracle import EGOS, histories

SINGLE_PRECISION = 2e-5


@given(histories)
def test_feeds_hold_the_posts_made_while_a_follow_held_and_count_each_episode_afresh(history):
    seen = history.replay()
    feeds, window = seen.feeds, history.stage.window
    for ego, own in enumerate(history.stage.own):
        first, expected = seen.audience.post_offsets[ego], history.stimuli(ego)
        part = slice(*feeds.offsets[ego : ego + 2])
        for name in ("post", "follow", "stimuli", "sources", "is_new", "ever", "degree"):
            assert getattr(feeds, name)[part].tolist() == [getattr(s, name) for s in expected]
        for places, delay in ((feeds.look, 0), (feeds.lapse, window)):
            passed = [sum(time <= each.time + delay for time in own) for each in expected]
            assert (places[part] - first).tolist() == passed
        assert feeds.stop[ego] - first == len(history.untagged(ego))
    for adoption, last in zip(history.adoptions, seen.last_stimulus, strict=True):
        assert (last >= 0) == bool(history.episode_at(adoption.ego, adoption.time))


def rows_of(history):
    """Three rounds of the egos who do not adopt, to pass the end of a block, and the adopters."""
    adopters = [each.ego for each in history.adoptions]
    egos = 3 * [ego for ego in range(EGOS) if ego not in adopters] + adopters
    return np.array(egos, np.int32), adopters


def table_of(chances, egos, adopters):
    return np.stack([chances[ego][0] for ego in egos] + [chances[ego][1] for ego in adopters], -1)


@settings(max_examples=40)
@given(histories)
def test_table_of_contagion_equals_the_post_by_post_recursion(history):
    seen, (egos, adopters) = history.replay(), rows_of(history)
    expected = table_of([oracle.contagion(history, ego) for ego in range(EGOS)], egos, adopters)
    adopts = np.append(np.zeros(len(egos) - len(adopters), bool), seen.last_stimulus >= 0)
    found = np.full(expected.shape, np.nan, np.float32)
    fill_contagion(found, seen.audience, seen.topic, seen.feeds, seen.boosts, egos, adopts)
    assert_allclose(found, expected, atol=SINGLE_PRECISION)


@settings(max_examples=40)
@given(histories)
def test_table_of_the_twin_equals_the_sum_over_the_posts_of_the_crowd(history):
    seen, (egos, adopters) = history.replay(), rows_of(history)
    shape = len(HALF_LIVES), len(seen.partitions), len(TWIN_FORMS), len(egos) + len(adopters)
    found = np.full(shape, np.nan, np.float32)
    fill_twin(found, seen.audience, seen.topic, seen.feeds, seen.partitions, egos)
    every_type = twin_table(found, len(adopters))
    for level, crowds in enumerate(seen.partitions):
        chances = [oracle.twin(history, ego, crowds) for ego in range(EGOS)]
        expected = table_of(chances, egos, adopters)
        assert_allclose(every_type[:, level], expected, atol=SINGLE_PRECISION)
    stands_for = np.arange(len(egos), dtype=float)
    stands_for[len(egos) - len(adopters) :] = 1
    untagged = every_type @ np.append(stands_for, [0.5] * len(adopters))
    assert_allclose(twin_adopters(found, stands_for), stands_for.sum() - untagged, atol=1e-3)


@settings(max_examples=15)
@given(histories)
def test_evidence_of_a_small_topic_counts_every_ego_once(history):
    seen, group = history.replay(), history.stage.labels[1].astype(np.int32)
    evidence = gather_evidence(seen, group, seen.modelled)
    untagged = [oracle.contagion(history, ego)[0] for ego in range(EGOS)]
    assert set(evidence.block_weight) == {1}
    for number in range(2):
        first, end = evidence.block_offsets[[2 * number, 2 * number + 2]]
        found = evidence.likelihood[..., first:end].prod(axis=-1)
        holdouts = [ego for ego in np.flatnonzero(group == number) if not history.adopted_at(ego)]
        expected = np.prod([untagged[ego] for ego in holdouts], axis=0)
        assert_allclose(found, expected, atol=EGOS * SINGLE_PRECISION)


@given(*[st.lists(st.integers(0, 30), max_size=most) for most in (40, 300)])
def test_ledger_counts_the_posts_between_any_edges(posted, edges):
    posted, edges = np.array(posted, np.int64), np.sort(np.array([0, 31, *edges]))
    ledger = Ledger.of(np.zeros(len(posted), np.int32), posted, posted)
    expected = [((start <= posted) & (posted < end)).sum() for start, end in pairwise(edges)]
    assert ledger.posts(np.zeros(1), edges).tolist() == expected


@given(histories)
def test_outside_doses_equal_sums_over_all_the_posts_at_risk(history):
    doses, expected = history.replay().doses, oracle.outside(history)
    assert set(doses.family[doses.cause]) == {key[1] for key in expected if expected[key]}
    for (adoption, family), causes in expected.items():
        pairs = (doses.adoption == adoption) & (doses.family[doses.cause] == family)
        found = sorted(
            (dose, doses.reach[cause], doses.scale[family])
            for dose, cause in zip(doses.dose[pairs], doses.cause[pairs], strict=True)
        )
        assert_allclose(found, causes, rtol=1e-9, err_msg=f"family {family}")


@settings(max_examples=30)
@given(histories)
def test_shared_and_lone_causes_together_give_each_adoption_its_whole_dose(history):
    doses, count = history.replay().doses, len(history.adoptions)
    causes = causes_of(doses, np.arange(count), count, 1.0)
    expected = np.zeros(causes.lone.shape)
    np.add.at(
        expected, (doses.adoption, doses.family[doses.cause]), doses.dose * doses.reach[doses.cause]
    )
    expected /= 1 + 1 / doses.scale
    by_adoption = np.repeat(np.arange(count), np.diff(causes.offsets)), causes.cause, causes.dose
    cause = np.repeat(np.arange(len(causes.reach)), np.diff(causes.cause_offsets))
    for adoption, shared, dose in (by_adoption, (causes.adoption, cause, causes.cause_dose)):
        found = causes.lone.copy()
        np.add.at(found, (adoption, causes.family[shared]), dose * causes.reach[shared])
        assert_allclose(found, expected, rtol=SINGLE_PRECISION)


@settings(max_examples=50)
@given(histories)
def test_threshold_interval_spans_the_last_untagged_post_and_the_adoption(history):
    rows = threshold_intervals(history.replay()).to_pylist()
    for adoption, row in zip(history.adoptions, rows, strict=True):
        untagged = history.untagged(adoption.ego)
        episode = history.episode_at(adoption.ego, adoption.time)
        before = [each for each in episode if untagged and each.time < untagged[-1]]
        assert (row["stimuli_before"], row["stimuli_at_adoption"]) == (len(before), len(episode))
        assert row["infected_before"] == sum(each.is_new for each in before)
        assert row["infected_at_adoption"] == sum(each.is_new for each in episode)
        assert (row["last_untagged_at"] is None) == (not untagged)


@settings(max_examples=50)
@given(histories)
def test_exposure_curve_counts_egos_who_never_adopt(history):
    reached = []
    for ego in range(EGOS):
        for until, adopts in oracle.posts_of(history, ego)[-1:]:
            counts = [each.ever for each in history.stimuli(ego) if each.time < until]
            reached.append((max(counts, default=0), adopts))
    rows = exposure_curve(history.replay()).to_pylist()
    assert len(rows) == max(reached)[0] + 1
    for row in rows:
        assert row["egos"] == sum(count >= row["infected_count"] for count, _ in reached)
        assert row["adopters"] == reached.count((row["infected_count"], True))
        assert row["chance"] == pytest.approx(row["adopters"] / row["egos"])
        assert 0 <= row["chance_low"] <= row["chance"] <= row["chance_high"] <= 1
