from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagspread.errors import InputError
from tagspread.simulation.activity_driven import simulate, spread
from tagspread.simulation.calibration import published_calibration
from tagspread.simulation.network import Network, clustered_network
from tagspread.simulation.timelines import Timelines
from tagspread.simulation.traits import Traits
from tagspread.terms import DAY, WEEK
from tests.simulation.oracle import plain_spread


def same_traits(users, *, is_complex=False, beta=0.0, phi=0.5):
    return Traits(*(np.full(users, value) for value in (10.0, is_complex, beta, phi)))


def daily_posts(*authors):
    return Timelines(np.array(authors), DAY * np.arange(len(authors)))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    seed=st.integers(0, 10_000),
    q=st.sampled_from([1, 0.3]),
    repeat=st.sampled_from([1, 0.2, 0]),
    window_days=st.sampled_from([None, 1, 5]),
)
def test_kernel_agrees_step_by_step_with_a_plain_model(seed, q, repeat, window_days):
    rng = np.random.default_rng(seed)
    graph = nx.gnp_random_graph(30, 0.2, seed, directed=True)
    traits = Traits(
        np.ones(30), rng.random(30) < 0.5, rng.random(30) / 3, rng.integers(0, 8, 30) / 10
    )
    timelines = Timelines(rng.integers(0, 30, 400), np.sort(rng.integers(0, 40, 400)) * DAY)
    rates = rng.random(400) * 0.06
    window = window_days * DAY if window_days else np.inf

    cascade = spread(
        Network.from_networkx(graph),
        traits,
        timelines,
        np.random.default_rng(seed),
        outside_rate=rates,
        q=q,
        repeat=repeat,
        window_days=window_days,
    )

    tagged, causes = plain_spread(
        graph, traits, timelines, rates, q, repeat, window, np.random.default_rng(seed)
    )
    assert cascade.tagged.tolist() == tagged
    assert causes == {
        user: (cascade.adoption_post[user], cascade.aware_post[user]) for user in cascade.adopters
    }


def test_run_drawn_in_parts_is_one_cascade():
    """With β of 0 or 1 and no outside influence, the posts alone decide the outcome."""
    rng = np.random.default_rng(1)
    network = Network.from_networkx(nx.watts_strogatz_graph(300, 6, 0.02, 1))
    traits = replace(same_traits(300, beta=1.0, phi=0.3), is_complex=np.arange(300) % 2 == 0)
    run = simulate(network, traits, rng, outside_rate=0)
    assert len(run.timelines) > 300 + 8 * 300
    seed_only = (run.timelines.times == 0).astype(float)

    replay = spread(network, traits, run.timelines, rng, outside_rate=seed_only)

    assert replay.labels().equals(run.labels())


@pytest.mark.parametrize(("infected", "adopts"), [(2, False), (3, True)])
def test_three_of_ten_meets_a_threshold_of_three_tenths(infected, adopts):
    cascade = spread(
        Network.from_edges([0] * 10, range(1, 11)),
        same_traits(11, is_complex=True, phi=0.3),
        daily_posts(*range(1, infected + 1), 1, 0),
        np.random.default_rng(0),
        outside_rate=np.array([1.0] * infected + [0, 0]),
    )
    assert cascade.tagged[-1] == adopts


def test_labels_name_the_cause_and_the_wait():
    cascade = spread(
        Network.from_edges([1], [0]),
        same_traits(2, beta=1.0),
        daily_posts(1, 0, 0, 1),
        np.random.default_rng(0),
        outside_rate=np.array([0, 1.0, 0, 0]),
    )
    assert cascade.labels().select(["mechanism", "beta", "phi", "waiting_days"]).to_pylist() == [
        {"mechanism": "spontaneous", "beta": 1, "phi": None, "waiting_days": None},
        {"mechanism": "simple", "beta": 1, "phi": None, "waiting_days": 2},
    ]
    assert cascade.topic_posts()["post_id"].to_pylist() == [1, 2, 3]


def test_run_opens_with_everyones_untagged_post_and_stops_at_ninety_percent():
    rng = np.random.default_rng(2)
    network = clustered_network(500, rng)
    cascade = simulate(
        network, published_calibration().draw_traits(network.followee_counts, rng), rng
    )

    assert sorted(cascade.timelines.authors[:500]) == list(range(500))
    assert np.flatnonzero(cascade.tagged)[0] == 500
    assert np.all(np.diff(cascade.timelines.times) >= 0)
    assert len(cascade.adopters) == 450
    assert cascade.adoption_post.max() == len(cascade.timelines) - 1


def test_run_that_cannot_spread_stops_at_the_step_limit():
    network, rng = Network.from_edges([0, 1], [1, 2]), np.random.default_rng(0)
    cascade = simulate(network, same_traits(3), rng, outside_rate=0, max_steps=700)
    assert (len(cascade.adopters), len(cascade.timelines)) == (1, 3 + 1 + 700)


def test_users_post_at_their_weekly_rates():
    timelines = Timelines.draw(np.array([100.0, 300.0]), 40_000, np.random.default_rng(0))
    first_half = np.bincount(timelines.authors[:20_000]) / (timelines.times[19_999] / WEEK)
    assert first_half == pytest.approx([100, 300], rel=0.03)


@pytest.mark.parametrize(
    ("timelines", "options", "message"),
    [
        (daily_posts(0, 1), {"q": 1.5}, "q is out of range"),
        (daily_posts(0, 1), {"outside_rate": np.nan}, "outside_rate is out of range"),
        (daily_posts(0, 1), {"window_days": 0}, "positive"),
        (daily_posts(0, 2), {}, "from 0 to 1"),
        (Timelines(np.array([0, 1]), np.array([5, 4])), {}, "sort"),
    ],
)
def test_bad_arguments_are_refused(timelines, options, message):
    network, rng = Network.from_edges([0], [1]), np.random.default_rng(0)
    with pytest.raises(InputError, match=message):
        spread(network, same_traits(2), timelines, rng, **options)
