from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagspread.warehouse.database import Engine
from tagspread.windows import buckets, in_memory
from tagspread.windows.in_memory import windows_of
from tests.windows.oracle import build_naive_windows, differences

POSTS = pa.schema(
    {
        "post_id": pa.string(),
        "author_id": pa.string(),
        "posted_at": pa.timestamp("us", "UTC"),
        "topic": pa.string(),
    }
)
FOLLOWS = pa.schema(
    {
        "follower_id": pa.string(),
        "followee_id": pa.string(),
        "followed_at": pa.timestamp("us", "UTC"),
        "unfollowed_at": pa.timestamp("us", "UTC"),
    }
)


def tables(timeline, follows):
    """From (author, day, topics) and (follower, followee, first day, day after the last)."""
    start = datetime(2020, 3, 1, tzinfo=UTC)

    def rows(topics_of):
        return [
            dict(zip(POSTS.names, (str(n), author, start + timedelta(day), topic), strict=True))
            for n, (author, day, topics) in enumerate(timeline)
            for topic in topics_of(topics)
        ]

    def follow(follower, followee, *days):
        times = [None if day is None else start + timedelta(day) for day in days]
        return dict(zip(FOLLOWS.names, (follower, followee, *times), strict=False))

    return (
        pa.Table.from_pylist(rows(lambda topics: [None]), POSTS),
        pa.Table.from_pylist(rows(lambda topics: topics), POSTS),
        pa.Table.from_pylist([follow(*row) for row in follows], FOLLOWS),
    )


def window_of_ego(timeline):
    followees = {author for author, _, _ in timeline} - {"ego"}
    _, windows = windows_of(*tables(timeline, [("ego", name) for name in followees]))
    [window] = windows.to_pylist()
    return window


def test_post_at_the_instant_of_adoption_is_no_stimulus():
    window = window_of_ego([("a", 9, "x"), ("ego", 9, "x")])
    assert (window["degree"], window["stimuli_total"]) == (0, 0)


def test_window_holds_its_first_instant_and_nothing_earlier():
    window = window_of_ego([("a", 2, "x"), ("b", 2 - 1e-9, "x"), ("ego", 9, "x")])
    assert (window["degree"], window["stimuli_total"], window["cut_short"]) == (1, 1, False)


def test_features_of_a_worked_window():
    timeline = [
        ("a", 1, "x"),
        ("c", 2, ""),
        ("b", 3, "x"),
        ("a", 4, "x"),
        ("a", 4, "x"),
        ("d", 5, ""),
    ]
    window = window_of_ego([*timeline, ("ego", 6, "x"), ("ego", 7, "x")])
    expected = {
        "degree": 4,
        "infected_count": 2,
        "infected_share": 0.5,
        "stimuli_total": 4,
        "stimuli_mean": 1,
        "stimuli_std": 1,
        "since_first": 6,
        "since_last": 4,
        "window_posts": 6,
        "cut_short": True,
    }
    assert {name: window[name] for name in expected} == expected


def test_prolific_followee_is_counted_once():
    window = window_of_ego([("a", n / 1000, "") for n in range(3000)] + [("ego", 5, "x")])
    assert (window["degree"], window["window_posts"]) == (1, 3000)


def test_follow_holds_from_its_first_instant_until_just_before_its_end():
    timeline = [("a", day, "x") for day in (1, 2, 3, 4, 5)] + [("b", 1, "x"), ("ego", 6, "x")]
    follows = [("ego", "a", 2, 4), ("ego", "a", 5, None), ("ego", "b", 7, None)]
    stimuli, windows = windows_of(*tables(timeline, follows))
    assert [time.as_py().day - 1 for time in stimuli["posted_at"]] == [2, 3, 5]
    [window] = windows.to_pylist()
    assert (window["degree"], window["window_posts"], window["since_first"]) == (1, 3, 3)


def test_flood_is_counted_in_full_and_listed_by_its_first_and_latest_posts():
    timeline = [("bot", n / 500, "x") for n in range(5000)] + [("ego", 9, "x")]
    stimuli, windows = windows_of(*tables(timeline, [("ego", "bot")]))
    assert sorted(stimuli["event_time"].to_pylist()) == [*range(1, 500), 3500]
    [window] = windows.to_pylist()
    assert (window["stimuli_total"], window["since_first"]) == (3500, 3500)


users = st.sampled_from("abcde")


@st.composite
def spells(draw):
    """Spells of one pair that do not overlap. The first may have no start, the last no end."""
    days = sorted(draw(st.sets(st.integers(-1, 26), max_size=5)))
    edges = [None] * draw(st.booleans()) + days + [None]
    return list(zip(edges[::2], edges[1::2], strict=False))


@settings(max_examples=50)
@given(
    timeline=st.lists(
        st.tuples(users, st.integers(0, 25), st.sets(st.sampled_from("xyz"))),
        min_size=25,
        max_size=70,
    ),
    follows=st.dictionaries(
        st.tuples(users, users).filter(lambda pair: pair[0] != pair[1]), spells(), min_size=5
    ),
    days=st.sampled_from([1, 3, 7]),
    feed_rows_per_mb=st.sampled_from([0.3, 1000]),
    most_listed=st.sampled_from([2, 500]),
)
def test_windows_equal_the_naive_join(timeline, follows, days, feed_rows_per_mb, most_listed):
    follows = [(*pair, *spell) for pair, own in follows.items() for spell in own]
    posts, topic_posts, follows = tables(timeline, follows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(in_memory, "FEED_ROWS_PER_MB", feed_rows_per_mb)
        patch.setattr(buckets, "MOST_LISTED_STIMULI", most_listed)
        stimuli, ego_windows = windows_of(posts, topic_posts, follows, days)
    with Engine().connect() as db:
        given = {
            "posts": posts,
            "topic_posts": topic_posts,
            "follows": follows,
            "stimuli": stimuli,
            "ego_windows": ego_windows,
        }
        for name, rows in given.items():
            db.register(name, rows)
        db.define("egos", "select distinct follower_id as user_id from follows")
        db.define(
            "adoptions",
            "select author_id as user_id, topic, min(posted_at) as adopted_at"
            " from topic_posts group by all",
        )
        build_naive_windows(db.connection, days)
        assert differences(db.connection, most_listed) == []
