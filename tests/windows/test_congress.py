import pytest

from tagspread import open_study
from tagspread.warehouse.database import Engine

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


def test_counts_are_those_of_an_independent_implementation(congress):
    counts = """
        select count(*), count(distinct topic), count_if(stimuli_total > 0), sum(stimuli_total),
            (select count(*) from stimuli), (select count(*) from posts),
            (select count(*) from follows)
        from ego_windows
    """
    assert congress.execute(counts).fetchall() == [
        (76_781, 23_431, 35_477, 598_243, 598_243, 230_739, 865_504)
    ]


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
