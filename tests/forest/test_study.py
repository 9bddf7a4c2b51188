from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from tagspread.forest import stored
from tagspread.forest.model import FEATURES
from tagspread.simulation.activity_driven import simulate
from tagspread.simulation.calibration import published_calibration
from tagspread.simulation.network import clustered_network
from tests.forest.studies import follows_of, posts_of, run_study

FOLLOWS = follows_of([(1, 2), (2, 3), (3, 4), (4, 1)])
POSTS = [
    (1, "hello"),
    (2, "#tea"),
    (1, "#tea", "repost"),
    (3, "#jam", "repost"),
    (4, "good morning"),
]
TABLES = (
    "graph_sample",
    "calibration",
    "calibration_trials",
    "training_adoptions",
    "forests",
    "forest_scores",
    "forest_classifications",
)


def labels(study):
    rows = study.table("forest_classifications").to_pylist()
    return {(row["user_id"], row["topic"]): row for row in rows}


def scores(study):
    return {(row["scope"], row["source"]): row for row in study.table("forest_scores").to_pylist()}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("tiny"), posts_of(*POSTS), FOLLOWS)


def test_repost_with_no_stimulus_is_undetermined_and_any_other_post_spontaneous(tiny):
    found = labels(tiny[0])
    assert (found["3", "jam"]["mechanism"], found["3", "jam"]["p_simple"]) == ("undetermined", None)
    assert found["2", "tea"]["mechanism"] == "spontaneous"
    assert found["1", "tea"]["certainty"] > 0


def test_tiny_study_falls_back_on_the_published_calibration_and_says_so(tiny):
    study, log = tiny
    found = scores(study)
    assert (found["*", "own"]["in_use"], found["*", "published"]["in_use"]) == (False, True)
    assert "too few adoptions" in found["*", "own"]["reason"]
    assert "published calibration stands in" in log.notes


def test_held_out_rows_share_no_run_with_the_training_rows(tiny):
    rows = tiny[0].sql(
        "select held_out, count(*) as size, list(run) as runs"
        " from training_adoptions group by all order by all"
    )
    training, held_out = rows.to_pylist()
    assert (training["size"], held_out["size"]) == (300, 100)
    assert not set(training["runs"]) & set(held_out["runs"])


def test_keyword_search_gets_no_labels(tmp_path):
    study, _ = run_study(tmp_path, posts_of((2, "#tea"), (1, "#tea")), FOLLOWS)
    assert [row["mechanism"] for row in labels(study).values()] == ["undetermined"] * 2


def test_study_with_no_adoption_by_an_ego_has_no_labels(tmp_path):
    study, _ = run_study(tmp_path, posts_of((1, "hello"), (2, "#tea")), follows_of([(1, 2)]))
    assert not labels(study)


def test_new_posts_are_labelled_without_training_again(tmp_path):
    run_study(tmp_path, posts_of(*POSTS), FOLLOWS)
    study, log = run_study(tmp_path, posts_of(*POSTS, (4, "#tea")), FOLLOWS)
    assert ("4", "tea") in labels(study)
    assert "calibration_windows" in log.rebuilt
    assert not log.rebuilt & {"graph_sample", "calibration", "training_adoptions", "forests"}


def test_forest_that_cannot_be_loaded_is_trained_again_to_the_same_labels(
    tiny, tmp_path, monkeypatch
):
    monkeypatch.setattr(stored, "save_forest", lambda _, path: path.write_bytes(b"outdated"))
    monkeypatch.setattr(stored, "_ROWS_PER_PART", 2)
    study, log = run_study(tmp_path, posts_of(*POSTS), FOLLOWS)
    assert "trained again" in log.notes
    assert labels(study) == labels(tiny[0])


@pytest.fixture(scope="module")
def timelines():
    """A simulated run of #slow, in which β is small enough for mechanisms to differ."""
    rng = np.random.default_rng(0)
    network = clustered_network(1200, rng)
    cascade = simulate(
        network, published_calibration(40).draw_traits(network.followee_counts, rng), rng
    )
    posts = cascade.posts().append_column("text", pa.array(np.where(cascade.tagged, "#slow", "hi")))
    in_2024 = pc.add(posts["posted_at"], pa.scalar(1_710_000_000, pa.duration("s")))
    return posts.set_column(2, "posted_at", in_2024), network.follows()


OWN = {"own_forests": ["#Slow", "absent"], "percentile": 40, "calibration": "published"}


@pytest.fixture(scope="module")
def with_own_forest(timelines, tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("own"), *timelines, **OWN)


def test_named_topic_gets_its_own_calibration_and_forest(with_own_forest, timelines, tmp_path):
    study, log = with_own_forest
    assert {key: row["in_use"] for key, row in scores(study).items()} == {
        ("*", "published"): True,
        ("absent", "own"): False,
        ("slow", "own"): True,
    }
    assert "#absent gets the study's forest" in log.notes
    shared, _ = run_study(tmp_path, *timelines, **OWN | {"own_forests": []})
    assert labels(shared).keys() == labels(study).keys()
    assert labels(shared) != labels(study)


def test_tables_do_not_depend_on_row_order_or_threads(with_own_forest, timelines, tmp_path):
    posts, follows = (table[::-1] for table in timelines)
    study, _ = run_study(tmp_path, posts, follows, threads=3, **OWN)
    for name in TABLES:
        assert study.table(name) == with_own_forest[0].table(name), name


def test_calibration_and_range_check_follow_from_the_windows(with_own_forest):
    study, _ = with_own_forest
    windows = study.sql("from ego_windows where stimuli_total > 0").to_pylist()
    training = study.sql("from training_adoptions where scope = 'slow' and not held_out")
    ranges = {name: pc.min_max(training[name]).as_py() for name in FEATURES}
    inside = [all(r["min"] <= w[name] <= r["max"] for name, r in ranges.items()) for w in windows]
    assert scores(study)["slow", "own"]["real_in_range"] == pytest.approx(np.mean(inside))

    so_far = (
        "select author_id from posts where posted_at <= (select max(adopted_at) from adoptions)"
    )
    posts = Counter(study.sql(so_far)["author_id"].to_pylist())
    windows = [w for w in windows if posts[w["user_id"]] >= 10]
    stimuli = study.sql("from stimuli order by posted_at").to_pylist()
    last = {row["user_id"]: (row["user_id"], row["followee_id"]) for row in stimuli}
    given = Counter((row["user_id"], row["followee_id"]) for row in stimuli)
    phi = [w["infected_share"] for w in windows if given[last[w["user_id"]]] == 1]
    own = study.sql("from calibration where scope = 'slow'").to_pylist()[0]
    assert own["beta_max"] == np.percentile([1 / w["stimuli_total"] for w in windows], 40)
    assert own["phi_percentiles"][-1] == max(p for p in phi if p <= np.percentile(phi, 40))


def test_own_calibration_near_chance_is_set_aside_with_its_score(tmp_path):
    """Where most users adopt at their first stimulus, simple and complex look alike."""
    rng = np.random.default_rng(0)
    network = clustered_network(300, rng)
    posts = [
        (int(user), f"#t{rng.integers(60)}" * (rng.random() < 0.8) or "hi")
        for user in rng.integers(0, 300, 4000)
    ]
    study, log = run_study(tmp_path, posts_of(*posts), network.follows())
    own = scores(study)["*", "own"]
    assert not own["in_use"]
    assert own["accuracy"] < own["chance_accuracy"] + 0.1
    assert "a trial forest scored" in log.notes


def test_calibration_is_renewed_only_when_the_adoptions_have_grown_by_half(tmp_path):
    rng = np.random.default_rng(0)
    follows = clustered_network(200, rng).follows()
    posts = [(int(user), f"#t{rng.integers(40)}") for user in rng.integers(0, 200, 5000)]

    def windows_of(count):
        study, _ = run_study(tmp_path, posts_of(*posts[:count]), follows, "calibration_windows")
        return study.table("ego_windows").num_rows, study.table("calibration_windows")

    (few, first), (more, second), (most, third) = map(windows_of, (2500, 3300, 5000))
    assert 2000 < few < more < 3000 < most
    assert first == second
    assert 1000 < len(first) <= 2000 < len(third) <= 3000
