from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import vl_convert
from hypothesis import given, settings
from hypothesis import strategies as st

from tagspread.papers.andres2025.classifier_counts import (
    CountingTask,
    count_labels,
    synchronous_forest,
)
from tagspread.papers.andres2025.decile_tables import CLASSIFIER_COUNTS
from tagspread.report.forest_charts import decile_grid_chart, waiting_times_chart
from tagspread.report.render import specification
from tagspread.terms import MECHANISMS
from tagspread.warehouse.database import Engine
from tagspread.warehouse.parts import Part


def adoption(topic="tag", stimuli=1, share=0.5, mechanism="simple", certainty=0.5, **window):
    """A row of both `ego_windows` and `forest_classifications`, from one infected followee."""
    return {
        "topic": topic,
        "adopted_at": 0,
        "degree": 2,
        "infected_count": min(stimuli, 1),
        "infected_share": share if stimuli else 0.0,
        "stimuli_total": stimuli,
        "stimuli_mean": stimuli / 2,
        "stimuli_std": 0.0,
        "since_first": stimuli,
        "since_last": stimuli,
        "window_posts": 99,
        "is_repost": False,
        "mechanism": mechanism,
        "certainty": certainty,
    } | window


def tables(adoptions):
    rows = pa.Table.from_pylist([row | {"user_id": str(n)} for n, row in enumerate(adoptions)])
    return {
        "ego_windows": rows.drop_columns(["mechanism", "certainty"]),
        "forest_classifications": rows.select(["user_id", "topic", "mechanism", "certainty"]),
    }


def connect(**given_tables):
    db = Engine().connect()
    for name, rows in given_tables.items():
        db.register(name, rows)
    return db


def grid(adoptions, by_topic=False, named_topics=()):
    with connect(**tables(adoptions)) as db:
        db.make("papers/andres2025/deciles/labelled_estimates")
        return db.fetch(
            "papers/andres2025/deciles/decile_grid",
            by_topic=by_topic,
            named_topics=list(named_topics),
        )


@settings(max_examples=30)
@given(
    st.lists(
        st.builds(
            adoption,
            stimuli=st.integers(0, 6),
            share=st.sampled_from([0.1, 0.25, 0.5, 1.0]),
            mechanism=st.sampled_from([*MECHANISMS, "undetermined"]),
            certainty=st.sampled_from([0.4, 0.75, 1.0]),
        ),
        min_size=1,
        max_size=40,
    )
)
def test_grid_shows_the_commonest_label_of_each_pair_of_deciles(adoptions):
    exposed = [row for row in adoptions if row["stimuli_total"] and row["mechanism"] in MECHANISMS]
    cells = {}
    for row in exposed:
        lower_beta = sum(other["stimuli_total"] > row["stimuli_total"] for other in exposed)
        lower_phi = sum(other["infected_share"] < row["infected_share"] for other in exposed)
        cell = tuple(1 + 10 * lower // len(exposed) for lower in (lower_beta, lower_phi))
        cells.setdefault(cell, []).append(row)

    found = {(row["beta_decile"], row["phi_decile"]): row for row in grid(adoptions).to_pylist()}
    assert found.keys() == cells.keys()
    for cell, rows in cells.items():
        counts = Counter(row["mechanism"] for row in rows)
        leaders = [name for name, count in counts.items() if count == max(counts.values())]
        votes = [row["certainty"] for row in rows if row["mechanism"] in leaders]
        assert found[cell]["mechanism"] == (leaders[0] if len(leaders) == 1 else "mixed")
        assert found[cell]["adoptions"] == len(rows)
        assert found[cell]["share"] == pytest.approx(counts[leaders[0]] / len(rows))
        assert found[cell]["certainty"] == pytest.approx(np.mean(votes))
        for row in rows:
            assert found[cell]["beta_low"] <= 1 / row["stimuli_total"] <= found[cell]["beta_high"]
            assert found[cell]["phi_low"] <= row["infected_share"] <= found[cell]["phi_high"]


def test_large_and_named_topics_get_grids_with_their_own_deciles():
    adoptions = [adoption("large", stimuli=n) for n in range(1, 101)]
    adoptions += [adoption("named", stimuli=1), *[adoption("small")] * 99]
    rows = grid(adoptions, by_topic=True, named_topics=["named"]).to_pylist()
    assert [(row["topic"], row["beta_decile"], row["adoptions"]) for row in rows] == [
        *(("large", decile, 10) for decile in range(1, 11)),
        ("named", 1, 1),
    ]


@pytest.fixture
def waits():
    stimuli = pa.table(
        {"user_id": list("00123"), "topic": ["tag"] * 5, "event_time": [90, 3, 2, 8, 1]}
    )
    training = pa.table(
        {
            "scope": ["*", "*", "tag"],
            "mechanism": ["complex", "spontaneous", "complex"],
            "waiting_time": [7, None, 500],
        }
    )
    adoptions = [*[adoption()] * 3, adoption(mechanism="complex")]
    with connect(**tables(adoptions), stimuli=stimuli, training_adoptions=training) as db:
        db.make("papers/andres2025/deciles/waits", scope="*")
        return db.fetch("papers/andres2025/deciles/waiting_times")


def test_real_wait_runs_from_the_last_stimulus(waits):
    columns = ["source", "mechanism", "wait_from", "wait_to", "adoptions", "share"]
    assert [tuple(row.values()) for row in waits.select(columns).to_pylist()] == [
        ("real", "complex", 1, 1, 1, 1),
        ("real", "simple", 2, 3, 2, 2 / 3),
        ("real", "simple", 8, 15, 1, 1 / 3),
        ("simulated", "complex", 4, 7, 1, 1),
    ]


def test_charts_draw_the_tables(waits):
    cells = decile_grid_chart(grid([adoption(certainty=0.87)]))
    assert ">0.87<" in vl_convert.vegalite_to_svg(specification(cells))
    assert ">simulated<" in vl_convert.vegalite_to_svg(specification(waiting_times_chart(waits)))


def test_each_classifier_counts_every_adoption_of_a_topic_in_any_bucket(tmp_path):
    adoptions = [
        adoption(stimuli=0, mechanism="spontaneous"),
        adoption(stimuli=0, mechanism="undetermined", is_repost=True),
        adoption(stimuli=3, mechanism="complex"),
        adoption("other", stimuli=900, mechanism="simple"),
    ]
    engine = Engine()
    for name, rows in tables(adoptions).items():
        pq.write_table(rows, tmp_path / name)
        engine = engine.with_tables(**{name: (tmp_path / name,)})
    with engine.connect() as db:
        [study] = db.fetch("papers/andres2025/deciles/spontaneous_rate").to_pylist()
    assert study["spontaneous_rate"] == 1 / 300

    forest = synchronous_forest(np.random.default_rng(0))
    for number in range(4):
        part = Part(CLASSIFIER_COUNTS, tmp_path, number)
        count_labels(CountingTask(engine, part, 4, forest, study["spontaneous_rate"], seed=0))
    counts = pq.read_table(tmp_path / "classifier_counts")
    assert sorted(tuple(row.values()) for row in counts.to_pylist()) == [
        ("other", 3, "forest", 0, 0, 1, 0),
        ("other", 3, "likelihood", 0, 0, 1, 0),
        ("other", 4, "forest", 1, 0, 0, 0),
        ("tag", 3, "forest", 1, 0, 1, 1),
        ("tag", 3, "likelihood", 1, 0, 1, 1),
        ("tag", 4, "forest", 0, 1, 1, 1),
    ]
    with connect(**tables(adoptions), classifier_counts=counts) as db:
        assert not db.fetch("papers/andres2025/deciles/unequal_counts")
    with connect(**tables([*adoptions, adoption("other")]), classifier_counts=counts) as db:
        assert set(db.fetch("papers/andres2025/deciles/unequal_counts")["topic"].to_pylist()) == {
            "other"
        }
