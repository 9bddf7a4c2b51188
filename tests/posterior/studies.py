"""Small timelines to fit, and ways to change them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.planted.worlds import published_run
from tagspread.settings import Settings
from tagspread.simulation.network import clustered_network

FEW_DRAWS = {"draws": 200, "max_draws": 200}
QUICK = Settings(posterior=FEW_DRAWS)  # for tests that do not need the shares to be right


class Timelines(NamedTuple):
    """The first arguments of `posterior_of`."""

    posts: pa.Table
    tagged: pa.Table
    follows: pa.Table


def small_cascade():
    """Eighty egos, most of whom adopt the topic `a`."""
    rng = np.random.default_rng(0)
    network = clustered_network(80, rng, mean_degree=8)
    cascade = published_run(network, rng)
    return Timelines(cascade.posts(), cascade.topic_posts("a"), network.follows())


def with_column(table, name, values):
    return table.set_column(table.column_names.index(name), name, values)


def as_topic(tagged, name):
    return with_column(tagged, "topic", pa.repeat(name, len(tagged)))


def of_topic(table, name):
    return table.filter(pc.field("topic") == name)


def only_row(table):
    [row] = table.to_pylist()
    return row
