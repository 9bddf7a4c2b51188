"""Which reposts are seen transmissions, and what the fit makes of them."""

from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from tagspread.posterior.in_memory import posterior_of
from tagspread.settings import Settings
from tests.posterior.studies import FEW_DRAWS, QUICK, only_row

OLD, ORIGINAL, RELAY, ADOPTION = 24, 500, 501, 503  # hours; the window is 168
ALWAYS = (None, None)
# For each ego: whom they follow and from when until when, and the post and author that they repost.
EGOS = {
    "follows the author": ({"author": ALWAYS, "relay": ALWAYS}, "original", "author"),
    "follows a reposter": ({"relay": ALWAYS, "bystander": ALWAYS}, "original", "author"),
    "follows two reposters": ({"relay": ALWAYS, "later relay": ALWAYS}, "original", "author"),
    "follows a later reposter": ({"last relay": ALWAYS}, "original", "author"),
    "follows a reposter of the same instant": ({"twin relay": ALWAYS}, "original", "author"),
    "follows only a bystander": ({"bystander": ALWAYS}, "original", "author"),
    "follows a reposter of another post": ({"relay": ALWAYS}, "other", "stranger"),
    "follows an unobserved author": ({"ghost": ALWAYS, "bystander": ALWAYS}, "lost", "ghost"),
    "follows the author afterwards": ({"author": (ADOPTION + 1, None)}, "original", "author"),
    "had left the author": ({"author": (None, ORIGINAL - 1)}, "original", "author"),
    "follows a reposter too late": ({"relay": (RELAY + 1, None)}, "original", "author"),
    "reposts an old post": ({"elder": ALWAYS}, "old", "elder"),
    **{f"writer {n}": ({"author": ALWAYS, "bystander": ALWAYS}, None, None) for n in range(3)},
    "unexposed writer": ({"elder": ALWAYS}, None, None),
}
USE = ("post_id", "author_id", "posted_at", "reposted_post_id", "reposted_author_id")
OTHERS = [
    ("old", "elder", OLD, None, None),
    ("original", "author", ORIGINAL, None, None),
    ("aside", "bystander", ORIGINAL, None, None),
    ("relayed", "relay", RELAY, "original", "author"),
    ("relayed later", "later relay", RELAY + 1, "original", "author"),
    ("relayed at once", "twin relay", ADOPTION, "original", "author"),
    ("relayed last", "last relay", ADOPTION + 1, "original", "author"),
]
SOURCES = {
    "follows the author": "author",
    "follows a reposter": "relay",
    "follows two reposters": "later relay",
    "reposts an old post": "elder",
}
UNSEEN = [ego for ego, (_, post, _) in EGOS.items() if post and ego not in SOURCES]


def at(hours):
    return (
        None if hours is None else datetime(2024, 1, 1, 0, 7, tzinfo=UTC) + timedelta(hours=hours)
    )


def table(names, rows):
    return pa.table(dict(zip(names, zip(*rows, strict=True), strict=True)))


@pytest.fixture(scope="module")
def fit():
    uses = [*OTHERS, *((ego, ego, ADOPTION, *reposted) for ego, (_, *reposted) in EGOS.items())]
    tagged = table(
        ("topic", "is_repost", *USE),
        [("a", bool(of), post, author, at(hour), of, by) for post, author, hour, of, by in uses],
    )
    posts = table(
        ("author_id", "posted_at", "reposted_author_id"),
        [(author, at(hour), by) for _, author, hour, _, by in uses]
        + [(author, at(hour), None) for _, author, *_ in uses for hour in range(0, 490, 20)],
    )
    follows = table(
        ("follower_id", "followee_id", "followed_at", "unfollowed_at"),
        [
            (ego, followee, *map(at, spell))
            for ego, (followees, *_) in EGOS.items()
            for followee, spell in followees.items()
        ],
    )
    return posterior_of(
        posts, tagged, follows, Settings(posterior=FEW_DRAWS | {"min_adopters": 10})
    )


def rows_of(fit, name, ego):
    return fit[name].filter(pc.field("user_id") == ego)


@pytest.mark.parametrize("ego", SOURCES)
def test_repost_of_what_a_followee_posted_or_reposted_is_social_and_has_one_source(fit, ego):
    row = only_row(rows_of(fit, "classifications", ego))
    assert row["reposted_from_followee"]
    assert row["p_spontaneous"] == 0
    assert row["p_simple"] + row["p_complex"] == pytest.approx(1)
    source = only_row(rows_of(fit, "adoption_sources", ego))
    assert (source["source_id"], source["probability"]) == (SOURCES[ego], 1)


@pytest.mark.parametrize("ego", UNSEEN)
def test_any_other_repost_is_undetermined_whatever_was_in_its_window(fit, ego):
    row = only_row(rows_of(fit, "classifications", ego))
    assert (row["mechanism"], row["reposted_from_followee"]) == ("undetermined", False)
    assert row["p_simple"] is row["p_complex"] is row["p_spontaneous"] is None
    assert not len(rows_of(fit, "adoption_sources", ego))


def test_repost_of_a_post_older_than_the_window_is_simple_contagion(fit):
    assert only_row(rows_of(fit, "classifications", "reposts an old post"))["p_simple"] == 1


def test_own_words_with_no_stimulus_in_the_window_are_spontaneous(fit):
    assert only_row(rows_of(fit, "classifications", "unexposed writer"))["p_spontaneous"] == 1
    assert not len(rows_of(fit, "adoption_sources", "unexposed writer"))


def test_shares_leave_out_unseen_reposts_and_stay_above_the_seen_ones(fit):
    row, explained = only_row(fit["topic_fits"]), len(EGOS) - len(UNSEEN)
    assert (row["explained"], row["censored"]) == (explained, len(UNSEEN))
    assert row["reposted_from_followee"] == len(SOURCES) / explained <= row["social_low"]
    assert row["simple"] == pytest.approx(pc.mean(fit["classifications"]["p_simple"]).as_py())
    assert pc.max(fit["share_draws"]["spontaneous"]).as_py() <= 1 - len(SOURCES) / explained


def test_topic_of_nothing_but_unseen_reposts_has_no_shares(small):
    reposts = small.tagged.append_column("is_repost", pa.repeat(True, len(small.tagged)))
    tables = posterior_of(small.posts, reposts, small.follows, QUICK)
    row = only_row(tables["topics"])
    assert (row["verdict"], row["simple"]) == ("undetermined", None)
    assert "reposts" in row["reason"]
    assert set(tables["classifications"]["mechanism"].to_pylist()) == {"undetermined"}
