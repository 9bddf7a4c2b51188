"""Small worlds whose mechanisms are known. benchmarks/validation.py has the large ones."""

import numpy as np
import pyarrow as pa
import pytest

from benchmarks.planted.confounders import NO_CONTAGION, plant_outside
from benchmarks.planted.online import WORLDS, plant_online
from benchmarks.planted.worlds import block_setting, published_run
from tagspread.posterior import pooling
from tagspread.posterior.in_memory import posterior_of
from tagspread.settings import Settings
from tagspread.simulation.activity_driven import simulate
from tagspread.simulation.network import clustered_network
from tagspread.simulation.traits import Traits
from tagspread.terms import MECHANISMS
from tests.posterior.studies import only_row

# The tests look at the shares, which need fewer draws than a verdict does.
SHORT = Settings(posterior={"max_draws": 30_000})


@pytest.fixture(scope="module")
def network():
    return clustered_network(400, np.random.default_rng(0))


@pytest.fixture(scope="module")
def setting():
    return block_setting(np.random.default_rng(0), blocks=6, size=50)


def fit(network, cascade):
    return posterior_of(cascade.posts(), cascade.topic_posts("a"), network.follows(), SHORT)


def alike(network, is_complex, beta, q=1.0):
    rng, ones = np.random.default_rng(1), np.ones(network.size)
    traits = Traits(
        rng.lognormal(2, 0.8, network.size), is_complex * ones > 0, beta * ones, ones / 4
    )
    return simulate(network, traits, rng, q=q)


@pytest.mark.parametrize(("mechanism", "q"), [("simple", 1), ("complex", 0.3)])
def test_pure_contagion_is_found_with_its_q(network, mechanism, q):
    tables = fit(network, alike(network, mechanism == "complex", 0.02, q))
    row = only_row(tables["topic_fits"])
    assert row[mechanism] > 0.7
    assert row["q"] == pytest.approx(q, abs=0.15)
    assert only_row(tables["shuffle_tests"])["p_value"] < 0.05


def test_adopting_at_the_first_stimulus_is_not_called_complex(network):
    row = only_row(fit(network, alike(network, False, beta=1.0))["topics"])
    assert row["verdict"] != "complex"
    assert row["social"] > 0.9


def test_contagion_in_a_small_dense_graph_is_not_taken_for_talk_in_the_crowd():
    rng, social = np.random.default_rng(5), []
    for _ in range(4):
        small = clustered_network(60, rng)
        social.append(only_row(fit(small, published_run(small, rng))["topics"])["social"])
    assert np.mean(social) > 0.75


def test_an_even_mix_is_found(network):
    cascade = published_run(network, np.random.default_rng(2))
    row, labels = only_row(fit(network, cascade)["topics"]), cascade.labels()["mechanism"]
    for name in MECHANISMS:
        assert row[name] == pytest.approx(np.mean(labels.to_numpy() == name), abs=0.15)


@pytest.mark.parametrize(
    "world", ["news heard over days", "homophily: each community has its own day"]
)
def test_news_and_homophily_are_spontaneous(setting, world):
    cascade = plant_outside(setting, NO_CONTAGION[world], np.random.default_rng(3))
    assert only_row(fit(setting.network, cascade)["topics"])["spontaneous"] > 0.85


def test_outside_rate_follows_a_planted_burst(setting):
    cascade = plant_outside(setting, NO_CONTAGION["a burst of news"], np.random.default_rng(4))
    tables = fit(setting.network, cascade)
    assert only_row(tables["topics"])["verdict"] == "spontaneous"
    rates = tables["outside_rates"]
    age = (rates["starts_at"].cast(pa.int64()).to_numpy() - setting.start) / setting.pace
    rate, posts = rates["rate"].to_numpy(), rates["posts_at_risk"].to_numpy()
    during = (age > 0) & (age < 0.9)
    assert np.average(rate[during], weights=posts[during]) == pytest.approx(0.3, abs=0.08)
    assert np.average(rate[~during], weights=posts[~during]) < 0.01


def test_follows_made_after_adopting_are_no_contagion_where_their_times_are_known():
    rule = WORLDS["none, adopters follow each other afterwards"]
    posts, tagged, follows = plant_online(rule, 300, np.random.default_rng(0)).tables()
    timed, untimed = (
        only_row(posterior_of(posts, tagged, each, SHORT)["topics"])["social"]
        for each in (follows, follows.drop_columns("followed_at"))
    )
    assert timed < 0.2 < 0.5 < untimed


def test_news_that_egos_show_a_post_or_two_late_is_no_contagion_within_niches():
    rule = WORLDS["none, news reaches each niche on its own day"]
    for seed in range(3):
        tables = plant_online(rule, 1200, np.random.default_rng(seed)).tables()
        assert only_row(posterior_of(*tables, SHORT)["topics"])["social"] < 0.04


def test_a_topic_fitted_in_parts_gives_every_adopter_nearly_the_same_answer(network, monkeypatch):
    cascade = alike(network, np.arange(network.size) % 2, beta=0.02)
    whole = fit(network, cascade)
    monkeypatch.setattr(pooling, "MOST_ADOPTERS", 250)
    parts = fit(network, cascade)
    one, other = (each["classifications"]["p_complex"].to_numpy() for each in (whole, parts))
    assert len(one) > 250
    assert 0 < np.abs(one - other).mean() < 0.12
    assert np.corrcoef(one, other)[0, 1] > 0.8
    assert np.mean(parts["share_draws"]["complex"]) == pytest.approx(other.mean(), abs=0.03)
