import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from benchmarks.planted.confounders import NO_CONTAGION, plant_outside
from benchmarks.planted.worlds import block_setting, fit_blind, outcomes, published_run
from tagspread.dictionary import declared_tables
from tagspread.posterior import pooling
from tagspread.posterior.in_memory import posterior_of
from tagspread.settings import Settings
from tagspread.simulation.activity_driven import simulate
from tagspread.simulation.network import clustered_network
from tagspread.simulation.traits import Traits


@pytest.fixture(scope="module")
def network():
    return clustered_network(600, np.random.default_rng(0))


@pytest.fixture(scope="module")
def setting():
    return block_setting(np.random.default_rng(0), blocks=8, size=60)


@pytest.fixture(scope="module")
def small():
    """Posts, topic posts and follows of one small cascade."""
    rng = np.random.default_rng(0)
    network = clustered_network(80, rng, mean_degree=8)
    cascade = published_run(network, rng)
    return cascade.posts(), cascade.topic_posts("a"), network.follows()


def only_topic(tables):
    [row] = tables["topics"].to_pylist()
    return row


def alike(network, is_complex, beta, q=1.0):
    rng, ones = np.random.default_rng(1), np.ones(network.size)
    traits = Traits(
        rng.lognormal(2, 0.8, network.size), is_complex * ones > 0, beta * ones, ones / 4
    )
    return simulate(network, traits, rng, q=q)


def test_adopting_at_the_first_stimulus_is_not_called_complex(network):
    [outcome] = outcomes(network, [alike(network, False, beta=1.0)])
    assert outcome.verdict != "complex"
    assert outcome.covered.all()


@pytest.mark.parametrize("verdict", ["simple", "complex"])
@pytest.mark.parametrize("q", [1, 0.3])
def test_pure_contagion_is_named_and_its_q_found(network, verdict, q):
    tables = fit_blind(network, [alike(network, verdict == "complex", 0.02, q)])
    [fit] = tables["topic_fits"].to_pylist()
    assert fit["verdict"] == verdict
    assert fit["q"] == pytest.approx(q, abs=0.1)
    assert tables["shuffle_tests"]["p_value"][0].as_py() < 0.05


def test_an_even_mix_is_found_within_its_intervals(network):
    [outcome] = outcomes(network, [published_run(network, np.random.default_rng(2))])
    assert outcome.covered.all()
    assert outcome.error < 8


def test_a_topic_fitted_in_groups_of_egos_gives_each_their_own_answer(network, monkeypatch):
    cascade = alike(network, np.arange(network.size) % 2, beta=0.02)
    whole = fit_blind(network, [cascade])
    monkeypatch.setattr(pooling, "MOST_ADOPTERS", 300)
    grouped = fit_blind(network, [cascade])
    for table, column in [("classifications", "p_complex"), ("outside_rates", "rate")]:
        one, other = (tables[table][column].to_numpy() for tables in (whole, grouped))
        assert 0 < np.abs(one - other).mean() < 0.5 * one.mean()


@pytest.mark.parametrize("world", NO_CONTAGION)
def test_news_and_homophily_are_spontaneous(setting, world):
    cascade = plant_outside(setting, NO_CONTAGION[world], np.random.default_rng(3))
    [outcome] = outcomes(setting.network, [cascade])
    assert outcome.verdict == "spontaneous"
    assert outcome.found[2] > 0.9


def test_outside_rate_follows_a_planted_burst(setting):
    cascade = plant_outside(setting, NO_CONTAGION["a burst of news"], np.random.default_rng(4))
    tables = fit_blind(setting.network, [cascade])
    rates = tables["outside_rates"]
    age = (rates["starts_at"].cast(pa.int64()).to_numpy() - setting.start) / setting.pace
    rate, posts = rates["rate"].to_numpy(), rates["posts_at_risk"].to_numpy()
    during = (age > 0) & (age < 0.9)
    assert np.average(rate[during], weights=posts[during]) == pytest.approx(0.3, abs=0.06)
    assert np.average(rate[~during], weights=posts[~during]) < 0.005
    assert tables["shuffle_tests"]["p_value"][0].as_py() > 0.01


def test_contagion_seen_through_a_tenth_of_followees_is_not_spontaneous(network):
    rng = np.random.default_rng(5)
    [outcome] = outcomes(network, [published_run(network, rng)], rng.permutation(600)[:60])
    assert outcome.found[2] > 0.5
    assert outcome.verdict == "undetermined"


def test_a_fit_depends_on_neither_row_order_nor_which_others_are_fitted(small):
    posts, tagged, follows = small
    both = pa.concat_tables([tagged, tagged.set_column(0, "topic", pa.repeat("b", len(tagged)))])
    rng = np.random.default_rng(0)
    shuffled = [table.take(rng.permutation(len(table))) for table in (posts, both, follows)]
    whole = posterior_of(posts, both, follows)
    part = posterior_of(*shuffled, Settings(posterior={"max_topics": 0}, topics={"b": []}))
    for name, rows in part.items():
        assert rows.filter(pc.field("topic") == "b") == whole[name].filter(pc.field("topic") == "b")
    assert part["topics"]["reason"][0].as_py().startswith("Not fitted")


def test_every_table_has_its_declared_columns(small):
    for name, rows in posterior_of(*small).items():
        declared = [c.name for c in declared_tables()[name].columns if "forest" not in c.name]
        assert sorted(rows.column_names) == sorted(declared)
        assert len(rows)


def test_repost_with_no_stimulus_is_undetermined_and_outside_the_shares(small):
    posts, tagged, follows = small
    reposts = tagged.append_column("is_repost", pa.repeat(True, len(tagged)))
    tables = posterior_of(posts, reposts, follows)
    rows = tables["classifications"]
    unexposed = pc.equal(tables["threshold_intervals"]["stimuli_at_adoption"], 0)
    assert set(rows.filter(unexposed)["mechanism"].to_pylist()) == {"undetermined"}
    assert rows["p_simple"].is_null() == unexposed
    assert only_topic(tables)["simple"] == pytest.approx(pc.mean(rows["p_simple"]).as_py())


def test_topic_of_nothing_but_unseen_reposts_has_no_shares(small):
    posts, tagged, follows = small
    at_once = pa.repeat(pc.max(posts["posted_at"]), len(tagged))
    tagged = tagged.set_column(3, "posted_at", at_once)
    reposts = tagged.append_column("is_repost", pa.repeat(True, len(tagged)))
    posts = pa.concat_tables([posts, tagged.drop_columns("topic")])
    row = only_topic(posterior_of(posts, reposts, follows))
    assert (row["verdict"], row["simple"]) == ("undetermined", None)
    assert "reposts" in row["reason"]


def by_day(table):
    days = pc.floor_temporal(table["posted_at"], unit="day")
    return table.set_column(table.column_names.index("posted_at"), "posted_at", days)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda posts, tagged, follows: (posts, tagged[:20], follows), "Too few adopters"),
        (lambda posts, tagged, follows: (tagged, tagged, follows), "no untagged posts"),
        (lambda posts, tagged, follows: (by_day(posts), by_day(tagged), follows), "too coarse"),
        (
            lambda posts, tagged, follows: (
                posts,
                tagged,
                follows.set_column(1, "followee_id", pc.add(follows["followee_id"], 1000)),
            ),
            "No timeline",
        ),
    ],
)
def test_data_that_cannot_tell_are_undetermined_with_the_reason(small, spoil, reason):
    tables = posterior_of(*spoil(*small))
    row = only_topic(tables)
    assert (row["verdict"], row["simple"]) == ("undetermined", None)
    assert reason in row["reason"]
    assert not len(tables["classifications"])
