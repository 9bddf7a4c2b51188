"""What holds of every fit, whatever its shares."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from tagspread.dictionary import declared_tables
from tagspread.posterior import convergence
from tagspread.posterior.in_memory import posterior_of
from tagspread.posterior.tables import FITTED_TABLES
from tagspread.settings import Settings
from tests.posterior.studies import FEW_DRAWS, QUICK, as_topic, of_topic, only_row, with_column


def first_uses(tagged):
    rows = tagged.group_by("author_id").aggregate([("posted_at", "min")]).to_pylist()
    return {str(row["author_id"]): row["posted_at_min"] for row in rows}


def users(table):
    return list(map(str, table["user_id"].to_pylist()))


def test_every_table_has_its_declared_columns(small_fit):
    for name, rows in small_fit.items():
        declared = [c.name for c in declared_tables()[name].columns if "forest" not in c.name]
        assert sorted(rows.column_names) == sorted(declared)
    assert all(len(small_fit[table.name]) for table in FITTED_TABLES)


def test_sources_are_earlier_users_among_the_followees_and_add_up_to_the_social_chance(
    small, small_fit
):
    used_at, totals = first_uses(small.tagged), Counter()
    follows = {(str(f["follower_id"]), str(f["followee_id"])) for f in small.follows.to_pylist()}
    for row in small_fit["adoption_sources"].to_pylist():
        user, source = str(row["user_id"]), str(row["source_id"])
        assert (user, source) in follows
        assert used_at[source] < used_at[user]
        totals[user] += row["probability"]
    assert len(totals) > 30
    for row in small_fit["classifications"].to_pylist():
        assert totals[str(row["user_id"])] == pytest.approx(row["p_simple"] + row["p_complex"])


def test_shares_are_the_means_of_the_probabilities_and_of_the_draws(small_fit):
    row = only_row(small_fit["topics"])
    for name in ("simple", "complex", "spontaneous"):
        assert row[name] == pytest.approx(np.mean(small_fit["classifications"][f"p_{name}"]))
        assert row[name] == pytest.approx(np.mean(small_fit["share_draws"][name]), abs=0.02)


def test_a_fit_depends_on_neither_row_order_nor_which_others_are_fitted(small):
    both = pa.concat_tables([small.tagged, as_topic(small.tagged, "b")])
    rng, tables = np.random.default_rng(0), small._replace(tagged=both)
    whole = posterior_of(*tables, QUICK)
    part = posterior_of(
        *(table.take(rng.permutation(len(table))) for table in tables),
        Settings(posterior=FEW_DRAWS | {"max_topics": 0}, topics={"b": []}),
    )
    for name, rows in part.items():
        if "topic" in rows.column_names:
            assert of_topic(rows, "b") == of_topic(whole[name], "b"), name
    assert only_row(of_topic(part["topics"], "a"))["reason"].startswith("Not fitted")


def test_a_fit_that_has_not_converged_is_undetermined_and_says_so(small, monkeypatch):
    monkeypatch.setattr(convergence, "GOOD_ESS", 10**6)
    row = only_row(posterior_of(*small, QUICK)["topic_fits"])
    assert row["verdict"] == "undetermined"
    assert "did not converge" in row["reason"]
    assert f"R-hat {row['rhat']:.2f}" in row["reason"]


def test_only_the_periods_adoptions_are_explained_and_earlier_users_are_still_sources(small):
    used_at = first_uses(small.tagged)
    moments = sorted(used_at.values())
    start, end = moments[15], moments[-10]
    settings = Settings(posterior=FEW_DRAWS, period={"start": start, "end": end})
    tables = posterior_of(*small, settings)
    inside = {user for user, moment in used_at.items() if start <= moment < end}
    assert set(users(tables["classifications"])) == inside
    assert (
        min(used_at[str(each)] for each in tables["adoption_sources"]["source_id"].to_pylist())
        < start
    )
    at_risk = sum(
        start <= post["posted_at"] < end
        and post["posted_at"] <= used_at.get(str(post["author_id"]), end)
        for post in small.posts.to_pylist()
    )
    assert pc.sum(tables["outside_rates"]["posts_at_risk"]).as_py() == at_risk


def test_follows_that_begin_after_the_topic_explain_nothing(small):
    later = pa.repeat(pc.max(small.posts["posted_at"]), len(small.follows))
    tables = posterior_of(
        *small._replace(follows=small.follows.append_column("followed_at", later)), QUICK
    )
    assert only_row(tables["topics"])["spontaneous"] == 1
    assert not len(tables["adoption_sources"])


def test_a_graph_in_which_no_two_egos_share_a_followee_is_fitted(small, small_fit):
    """Each follow gets an account of its own, which posts what the followee did."""
    mirrors = small.follows.append_column("mirror", pa.array(1000 + np.arange(len(small.follows))))

    def mirrored(table):
        table = with_column(table, "author_id", table["author_id"].cast(pa.int64()))
        followees = with_column(mirrors, "followee_id", mirrors["followee_id"].cast(pa.int64()))
        copies = table.join(followees, "author_id", "followee_id", join_type="inner")
        copies = with_column(copies, "author_id", copies["mirror"]).select(table.column_names)
        return pa.concat_tables([table, copies])

    follows = with_column(small.follows, "followee_id", mirrors["mirror"])
    tables = posterior_of(mirrored(small.posts), mirrored(small.tagged), follows, QUICK)
    assert tables["threshold_intervals"].to_pylist() == small_fit["threshold_intervals"].to_pylist()
    assert set(tables["user_communities"]["community"].to_pylist()) == {"1"}
    assert only_row(tables["topics"])["social"] > 0.2


def test_in_an_event_log_other_items_stand_for_untagged_posts(small, small_fit):
    others = small.posts.filter(
        pc.invert(pc.is_in(small.posts["post_id"], small.tagged["post_id"]))
    )
    others = others.append_column("topic", pa.repeat("other", len(others)))
    events = pa.concat_tables([small.tagged, others.select(small.tagged.column_names)])
    settings = Settings(posterior=FEW_DRAWS | {"max_topics": 0}, topics={"a": []})
    as_posts = posterior_of(small.posts, events, small.follows, settings)
    assert "no untagged posts" in only_row(of_topic(as_posts["topics"], "a"))["reason"]
    as_log = posterior_of(small.posts, events, small.follows, settings, is_event_log=True)
    assert as_log["threshold_intervals"] == small_fit["threshold_intervals"]


def by_day(table):
    return with_column(table, "posted_at", pc.floor_temporal(table["posted_at"], unit="day"))


def of_strangers(follows):
    return with_column(follows, "followee_id", pc.add(follows["followee_id"], 1000))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda posts, tagged, follows: (posts, tagged[:20], follows), "Too few adopters"),
        (lambda posts, tagged, follows: (tagged, tagged, follows), "no untagged posts"),
        (lambda posts, tagged, follows: (by_day(posts), by_day(tagged), follows), "too coarse"),
        (lambda posts, tagged, follows: (posts, tagged, of_strangers(follows)), "No timeline"),
    ],
)
def test_data_that_cannot_tell_are_undetermined_with_the_reason(small, spoil, reason):
    tables = posterior_of(*spoil(*small))
    row = only_row(tables["topics"])
    assert (row["verdict"], row["simple"], row["fitted"]) == ("undetermined", None, False)
    assert reason in row["reason"]
    assert not len(tables["classifications"])
