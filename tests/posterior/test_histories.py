import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagspread.posterior.descriptive import exposure_curve, threshold_intervals
from tagspread.posterior.evidence import gather_evidence, observe
from tagspread.posterior.likelihood import QS, TYPES
from tagspread.posterior.outside import sample_evenly
from tests.posterior import oracle

USERS = 6
users = st.integers(0, USERS - 1)
follow_sets = st.sets(st.tuples(users, users).filter(lambda f: f[0] != f[1]), min_size=8)
post_lists = st.lists(
    st.tuples(st.integers(0, 40), users, st.sampled_from([False, False, True])),
    min_size=15,
    max_size=60,
).filter(lambda posts: any(tagged for *_, tagged in posts))
windows = st.sampled_from([2, 5, 100])


def plain_history(ego, follows, posts):
    adopted_at = min((t for t, author, tagged in posts if author == ego and tagged), default=None)
    own = sorted(t for t, author, _ in posts if author == ego)
    untagged = [t for t in own if adopted_at is None or t < adopted_at]
    stimuli = [(t, author) for t, author, tagged in posts if tagged and (ego, author) in follows]
    return untagged, adopted_at, stimuli


@settings(max_examples=60)
@given(follow_sets, post_lists, windows)
def test_compressed_likelihood_equals_the_post_by_post_recursion(follows, posts, window):
    audience, topic = oracle.arrays_of(USERS, follows, posts)
    rng = np.random.default_rng(0)
    observed = observe(audience, topic, window, rng)
    found = gather_evidence(audience, topic, observed, np.ones(USERS, bool), rng).likelihood
    exposed = list(topic.adopter[observed.exposed])
    for level in (0, 5, len(QS) - 1):
        product = np.ones(TYPES)
        for ego in np.flatnonzero(audience.degree):
            history = plain_history(ego, follows, posts)
            aware, unaware = np.transpose(
                [
                    oracle.likelihood(kind, QS[level], *history, audience.degree[ego], window)
                    for kind in range(TYPES)
                ]
            )
            if ego in exposed:
                place = exposed.index(ego)
                assert found.aware[level, :, place] == pytest.approx(aware, abs=1e-6)
                assert found.total[level, :, place] == pytest.approx(aware + unaware, abs=1e-6)
            else:
                product *= aware + unaware
        holdouts = found.total[level, :, len(exposed) :]
        assert holdouts.prod(axis=1) == pytest.approx(product, abs=1e-6)


@given(follow_sets, post_lists, windows)
def test_threshold_interval_spans_the_last_untagged_post_and_the_adoption(follows, posts, window):
    audience, topic = oracle.arrays_of(USERS, follows, posts)
    observed = observe(audience, topic, window, np.random.default_rng(0))
    rows = threshold_intervals(audience, topic, observed).to_pylist()
    for ego, row in zip(topic.adopter, rows, strict=True):
        untagged, adopted_at, stimuli = plain_history(ego, follows, posts)
        episode = oracle.episode_at(adopted_at, stimuli, window)
        before = [stimulus for stimulus in episode if untagged and stimulus[0] < untagged[-1]]
        assert (row["stimuli_before"], row["stimuli_at_adoption"]) == (len(before), len(episode))
        assert row["infected_before"] == len({followee for _, followee in before})
        assert row["infected_at_adoption"] == len({followee for _, followee in episode})
        assert (row["last_untagged_at"] is None) == (not untagged)


@given(follow_sets, post_lists)
def test_exposure_curve_counts_egos_who_never_adopt(follows, posts):
    audience, topic = oracle.arrays_of(USERS, follows, posts)
    observed = observe(audience, topic, 5, np.random.default_rng(0))
    reached = []
    for ego in np.flatnonzero(audience.posts):
        untagged, adopted_at, stimuli = plain_history(ego, follows, posts)
        until = untagged[-1] if adopted_at is None else adopted_at
        seen = {followee for t, followee in stimuli if t < until}
        reached.append((len(seen), adopted_at is not None))
    rows = exposure_curve(audience, topic, observed.history.exposure).to_pylist()
    assert len(rows) == max(reached)[0] + 1
    for row in rows:
        assert row["egos"] == sum(count >= row["infected_count"] for count, _ in reached)
        assert row["adopters"] == reached.count((row["infected_count"], True))
        assert 0 <= row["chance_low"] <= row["chance"] <= row["chance_high"] <= 1


@given(st.lists(st.integers(0, 5000), min_size=1, max_size=8))
def test_sampled_posts_stand_for_exactly_the_posts_of_their_period(counts):
    positions, stride = sample_evenly(np.array(counts), 100, np.random.default_rng(0))
    period = np.searchsorted(np.cumsum(counts), positions, "right")
    assert np.all(np.diff(positions) > 0)
    assert np.bincount(period, minlength=len(counts)) * stride == pytest.approx(counts)
