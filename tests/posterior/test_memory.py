"""A rerun fits only the topics whose evidence has changed, and gives what a fresh run would."""

import shutil
from datetime import timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from tagspread.posterior.in_memory import add_timelines
from tagspread.posterior.memory import Memory
from tagspread.posterior.topics import fit_topics, screening_parameters
from tagspread.warehouse.database import Engine
from tests.posterior.studies import QUICK, Timelines, as_topic, of_topic, with_column


def run(timelines, memory=None):
    """The fitted tables, and the topics that had to be fitted for them."""
    fitted = []

    def mapper(function, batches, label):
        fitted.extend(task.name for batch in batches for task, _ in batch)
        return list(map(function, batches))

    with Engine().connect() as db:
        add_timelines(db, *timelines, QUICK)
        db.make("posterior/topic_screening", **screening_parameters(QUICK, False))
        return fit_topics(db, QUICK, mapper, memory), sorted(fitted)


def a_year_later(table):
    table = with_column(table, "post_id", pc.add(table["post_id"], 10**6))
    return with_column(table, "posted_at", pc.add(table["posted_at"], timedelta(days=365)))


@pytest.fixture(scope="module")
def everything(small):
    """A topic that is long finished, and one that is still spreading."""
    ongoing = a_year_later(as_topic(small.tagged, "ongoing"))
    posts = pa.concat_tables([small.posts, a_year_later(small.posts)]).sort_by("posted_at")
    return Timelines(
        posts, pa.concat_tables([as_topic(small.tagged, "finished"), ongoing]), small.follows
    )


@pytest.fixture(scope="module")
def so_far(everything):
    """All but the last few posts: too few for what is pooled over the study to be learnt anew."""
    is_earlier = pc.field("posted_at") < everything.posts["posted_at"][-40]
    return everything._replace(
        posts=everything.posts.filter(is_earlier), tagged=everything.tagged.filter(is_earlier)
    )


@pytest.fixture(scope="module")
def first_run(so_far, tmp_path_factory):
    folder = tmp_path_factory.mktemp("memory")
    tables, fitted = run(so_far, Memory(folder, "1"))
    assert fitted == ["finished", "ongoing"]
    return tables, folder


@pytest.fixture
def memory(first_run, tmp_path):
    return Memory(shutil.copytree(first_run[1], tmp_path / "memory"), "1")


def test_a_rerun_on_the_same_posts_fits_nothing(so_far, first_run, memory):
    assert run(so_far, memory) == (first_run[0], [])


def test_later_posts_refit_only_the_ongoing_topic_and_give_a_fresh_runs_tables(
    everything, first_run, memory
):
    tables, fitted = run(everything, memory)
    assert fitted == ["ongoing"]
    assert tables == run(everything)[0]
    before, after = first_run[0]["classifications"], tables["classifications"]
    assert of_topic(after, "finished") == of_topic(before, "finished")
    assert of_topic(after, "ongoing") != of_topic(before, "ongoing")


def without_an_early_untagged_post(timelines):
    untagged = pc.invert(pc.is_in(timelines.posts["post_id"], timelines.tagged["post_id"]))
    place = np.flatnonzero(untagged)[500]
    return timelines._replace(posts=timelines.posts.filter(np.arange(len(untagged)) != place))


@pytest.mark.parametrize(
    "change", [without_an_early_untagged_post, lambda t: t._replace(follows=t.follows[1:])]
)
def test_a_change_to_the_past_refits_a_finished_topic(so_far, memory, change):
    assert "finished" in run(change(so_far), memory)[1]


def test_other_code_or_settings_refit_everything(so_far, memory):
    assert run(so_far, Memory(memory.folder, "2"))[1] == ["finished", "ongoing"]


def with_one_bit_changed(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize("damage", [lambda content: content[:-100], with_one_bit_changed])
def test_a_damaged_cache_changes_no_result(so_far, first_run, memory, damage):
    [stored] = memory.folder.iterdir()
    stored.write_bytes(damage(stored.read_bytes()))
    assert run(so_far, memory) == (first_run[0], ["finished", "ongoing"])
