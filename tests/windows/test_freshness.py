"""Which first uses pass for fresh adoptions, in generated timelines whose past is known."""

from datetime import UTC, datetime

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import tagspread
from tagspread.settings.windows import PeriodSettings
from tagspread.warehouse.database import Engine
from tagspread.windows.adoptions import set_period

START = np.datetime64("2021-03-01", "us")
USERS, DAYS, POSTS = 150, 90, 25_000
RNG = np.random.default_rng(0)
AUTHOR, DAY = RNG.integers(USERS, size=POSTS), np.sort(RNG.uniform(0, DAYS, POSTS))
CHANCE = RNG.random(POSTS)
HABIT = (AUTHOR < 100) & (CHANCE < 0.05)


def freshness(posts, tagged, **period):
    """Whether each user's first tagged post is a fresh adoption, by user."""
    with Engine().connect() as db:
        db.register("posts", posts)
        topic_posts = posts.filter(tagged)
        topic_posts = topic_posts.append_column("topic", pa.repeat("x", len(topic_posts)))
        db.register("given_topic_posts", topic_posts)
        db.view("windows/plain_topic_posts", "topic_posts")
        set_period(db, PeriodSettings(**period))
        rows = db.fetch("windows/adoptions").to_pylist()
    return {row["user_id"]: row["is_fresh"] for row in rows}


def generated(tagged, held=DAY >= 0, day_us=86_400e6, **period):
    times = pa.array(START + (DAY * day_us).astype("timedelta64[us]"), pa.timestamp("us", "UTC"))
    posts = pa.table({"post_id": np.arange(POSTS), "author_id": AUTHOR, "posted_at": times})
    return freshness(posts.filter(held), tagged[held], **period)


def test_users_with_an_old_habit_are_not_fresh_and_later_newcomers_are():
    fresh = generated(HABIT | ((AUTHOR >= 100) & (DAY > 40) & (CHANCE < 0.05)))
    assert np.mean([is_fresh for user, is_fresh in fresh.items() if user < 100]) < 0.2
    assert {is_fresh for user, is_fresh in fresh.items() if user >= 100} == {True}


@pytest.mark.parametrize(
    "tagged",
    [
        pytest.param(HABIT & (DAY > 3), id="born on the fourth day"),
        pytest.param(DAY > AUTHOR / 10 - 0.5, id="seeded at the start, and growing"),
        pytest.param((DAY < 5) & (CHANCE < 0.2), id="news of the first days"),
        pytest.param((abs(DAY - AUTHOR / 2) < 1) & (CHANCE < 0.7), id="a steady flow of newcomers"),
    ],
)
def test_adopters_of_a_topic_that_starts_inside_the_data_are_fresh(tagged):
    assert set(generated(tagged).values()) == {True}


def test_first_rounds_of_a_short_experiment_are_fresh():
    assert set(generated(HABIT, day_us=60e6).values()) == {True}


def test_whole_histories_make_every_first_use_fresh():
    assert set(generated(HABIT, whole_histories=True).values()) == {True}


def test_timeline_that_starts_late_does_not_turn_a_habit_into_an_adoption():
    born_inside = (DAY > 10) & (AUTHOR < 100) & (CHANCE < 0.2)
    waits_long = (AUTHOR == 100) & (DAY > 65)
    is_late = (AUTHOR < 20) | (AUTHOR == 100)
    fresh = generated(born_inside | waits_long, held=~is_late | (DAY > 50))
    stale = {user for user, is_fresh in fresh.items() if not is_fresh}
    assert stale <= set(range(20))
    assert len(stale) >= 17


def test_later_posts_leave_older_adoptions_as_they_are():
    tagged = HABIT | (DAY > 60)
    early, whole = generated(tagged, held=DAY < 58), generated(tagged)
    assert False in early.values()
    assert early == {user: whole[user] for user in early}


def test_period_holds_its_start_and_not_its_end_and_keeps_earlier_history():
    days = {"before": [1, 3], "at start": [2], "inside": [3], "at end": [4]}
    rows = [
        {
            "post_id": f"{user}{day}",
            "author_id": user,
            "posted_at": datetime(2021, 3, day, tzinfo=UTC),
        }
        for user, own in days.items()
        for day in own
    ]
    fresh = freshness(pa.Table.from_pylist(rows), [True] * 5, start="2021-03-02", end="2021-03-04")
    assert fresh == {"before": False, "at start": True, "inside": True, "at end": False}


@pytest.mark.parametrize("beta", [0.5, 0.001])
def test_every_adopter_in_a_simulation_is_fresh(beta):
    graph = nx.powerlaw_cluster_graph(300, 4, 0.3, seed=1)
    posts = tagspread.simulate(graph, complex_share=0, beta=beta, stop_share=0.99).posts
    assert set(
        freshness(posts, pc.greater(pc.list_value_length(posts["hashtags"]), 0)).values()
    ) == {True}
