import pytest

from tagspread import open_study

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
