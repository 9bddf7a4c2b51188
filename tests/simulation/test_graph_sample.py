import numpy as np
import pyarrow as pa
import pytest

from tagspread.errors import InputError
from tagspread.settings.simulation import SimulationSettings
from tagspread.simulation.graph_sample import sample_follows
from tagspread.warehouse.database import Engine


def sample(follows, **settings):
    """The sample's edges and the notes, with users named by one letter each."""
    notes = []
    with Engine().connect() as db:
        followers, followees = zip(*follows.split(), strict=True)
        db.register("follows", pa.table({"follower_id": followers, "followee_id": followees}))
        rows = sample_follows(
            db, SimulationSettings(**settings), np.random.default_rng(0), notes.append
        )
    return {row["user_id"] + row["neighbour_id"] for row in rows.to_pylist()}, notes


def test_sample_is_the_largest_component_of_mutual_follows():
    assert sample("ab ba bc cb ac ad xy yx") == ({"ab", "bc"}, [])


def test_graph_with_no_mutual_follows_is_taken_as_undirected_and_says_so():
    edges, notes = sample("ab cb cd xy")
    assert edges == {"ab", "bc", "cd"}
    assert "every follow" in notes[0]


def test_seeds_choose_where_the_sample_lies():
    assert sample("ab ba bc cb xy yx", sample_seeds=["x"])[0] == {"xy"}


@pytest.mark.parametrize("seed", ["d", "nobody"])
def test_seed_outside_the_graph_is_refused_by_name(seed):
    with pytest.raises(InputError, match=f"user {seed} in simulation.sample_seeds"):
        sample("ab ba ad", sample_seeds=[seed])


def test_seeds_must_leave_room_for_their_neighbours():
    with pytest.raises(ValueError, match="fill the sample"):
        SimulationSettings(sample_size=10, sample_seeds=list(range(10)))
