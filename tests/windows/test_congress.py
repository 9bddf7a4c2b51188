from collections import defaultdict

import pytest

from tagspread import open_study
from tagspread.warehouse.database import Engine

WEEK = 7 * 86_400
FEATURES = (
    "degree, infected_count, infected_share, stimuli_total, stimuli_mean, stimuli_std,"
    " since_first, since_last"
)


@pytest.fixture(scope="module")
def congress(reference_data, tagspread, tmp_path_factory):
    study, data = tmp_path_factory.mktemp("congress"), reference_data / "congress_2015"
    inputs = ["--posts", data / "tweets.csv.gz", "--follows", data / "follows.csv.gz"]
    tagspread("run", study, *inputs, "--until", "ego_windows")
    return open_study(study).connect()


def plain_counts(congress):
    """The stimuli of each adoption by an ego, counted in plain Python from the tagged posts."""
    uses, followees = defaultdict(lambda: defaultdict(list)), defaultdict(set)
    tagged = "select tag, author_id, epoch(posted_at) from post_tags join posts using (post_id)"
    for tag, author, time in congress.execute(tagged).fetchall():
        uses[tag][author].append(time)
    for follower, followee in congress.execute(
        "select follower_id, followee_id from follows semi join posts on followee_id = author_id"
        " union select user_id, null from egos"
    ).fetchall():
        followees[follower].add(followee)
    return {
        (ego, tag): sum(
            adopted - WEEK <= time < adopted
            for followee in followees[ego] & times.keys()
            for time in times[followee]
        )
        for tag, times in uses.items()
        for ego in times.keys() & followees.keys()
        for adopted in [min(times[ego])]
    }


def test_counts_are_those_of_plain_python(congress):
    found = congress.execute("select user_id, topic, stimuli_total from ego_windows").fetchall()
    expected = plain_counts(congress)
    assert len(expected) == 76_765
    assert {(ego, topic): stimuli for ego, topic, stimuli in found} == expected
    listed = congress.execute("select count(*) from stimuli").fetchall()
    assert listed == [(sum(expected.values()),)]


def test_features_are_those_of_an_independent_implementation(congress, reference_data):
    path = reference_data / "congress_2015" / "expected_ego_windows.csv"
    congress.read_csv(str(path), dtype={"user_id": "varchar"}).create_view("expected")
    found, expected = (
        congress.execute(
            f"select user_id, topic, {FEATURES} from {table}"
            " where topic in (select topic from expected) order by all"
        ).fetchall()
        for table in ("ego_windows", "expected")
    )
    assert found == [pytest.approx(row, abs=1e-6) for row in expected]


def test_most_earlier_users_of_an_old_topic_are_found_in_timelines_cut_at_1_july(congress):
    with Engine().connect() as db:
        for table in ("posts", "topic_posts"):
            later = congress.sql(f"from {table} where posted_at >= '2015-07-01'")
            db.register(table, later.to_arrow_table())
        db.register("whole", congress.table("adoptions").to_arrow_table())
        db.make("windows/adoptions")
        db.define(
            "judged",
            "select topic, adoptions.is_fresh, whole.adopted_at < '2015-07-01' as used_before,"
            " count(*) over (partition by topic) as adopters"
            " from adoptions inner join whole using (user_id, topic)",
        )

        def share(of, among):
            query = f"select avg(({of})::integer) from judged where {among}"
            return db.connection.execute(query).fetchall()[0][0]

        figures = {
            "obamacare found": share("not is_fresh", "used_before and topic = 'obamacare'"),
            "all found": share("not is_fresh", "used_before and adopters >= 30"),
            "newcomers lost": share("not is_fresh", "not used_before and adopters >= 30"),
            "marked rightly": share("used_before", "not is_fresh and adopters >= 30"),
        }
        print(figures)
        assert figures["obamacare found"] > 0.8
        assert figures["newcomers lost"] < 0.06
        born_in_july = "topic in ('fixovertime', 'sanctuarycities', 'july4th')"
        assert share("is_fresh", born_in_july) > 0.99
