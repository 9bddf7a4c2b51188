import numpy as np
import pyarrow as pa
import pytest
from pyarrow import csv

from tagspread import open_study
from tagspread.check.checking import read_subject
from tagspread.cli.run import update_study
from tagspread.settings import Settings
from tagspread.simulation.activity_driven import spread
from tagspread.simulation.network import Network
from tagspread.simulation.timelines import Timelines
from tagspread.simulation.traits import Traits
from tagspread.terms import DAY
from tagspread.warehouse.creation import create_study
from tagspread.warehouse.database import Database

USERS, EGOS = 240, 200
START = 19_800 * DAY


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """#viral spreads along one-way follows, #news from outside, and #tiny hardly at all."""
    rng, root = np.random.default_rng(0), tmp_path_factory.mktemp("checked")
    follows = rng.integers(EGOS, size=8 * EGOS), rng.integers(USERS, size=8 * EGOS)
    network, ones = Network.from_edges(*follows, size=USERS), np.ones(USERS)
    timelines = Timelines.draw(14 * ones, 80 * USERS, rng, start=START)
    days = (timelines.times - START) / DAY
    texts = np.full(len(timelines), "hello", object)
    for tag, beta, outside in (("viral", 0.1, 0.003), ("news", 0, 0.005), ("tiny", 0, 0.0003)):
        traits = Traits(ones, ones < 0, beta * ones, ones)
        rate = outside * (days > 10)
        cascade = spread(network, traits, timelines, rng, outside_rate=rate, repeat=0.05)
        texts[cascade.tagged] += f" #{tag}"
    csv.write_csv(timelines.posts().append_column("text", pa.array(texts)), root / "posts.csv")
    csv.write_csv(network.follows(), root / "follows.csv")
    create_study(root / "study")
    inputs = {kind: [str(root / f"{kind}.csv")] for kind in ("posts", "follows")}
    update_study(root / "study", **inputs, until="topic_fits")
    return root / "study"


@pytest.fixture(scope="session")
def db(study):
    with Database(open_study(study).connect()) as db:
        yield db


@pytest.fixture(scope="session")
def viral(db):
    return read_subject(db, Settings(), "viral")


@pytest.fixture(scope="session")
def answer(viral):
    return viral.answer()
