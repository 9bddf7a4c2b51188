"""From the study's follows to the graph on which training runs are simulated."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagspread.errors import InputError
from tagspread.settings.simulation import SimulationSettings
from tagspread.simulation.network import Network
from tagspread.simulation.snowball import snowball_walk, snowball_waves
from tagspread.warehouse.database import Database

# Mutual follows suffice if they connect this many users, or half of all who follow anyone.
_ENOUGH_USERS = 1_000


def sample_follows(
    db: Database,
    settings: SimulationSettings,
    rng: np.random.Generator,
    note: Callable[[str], None],
) -> pa.Table:
    """The rows of `graph_sample`, from the table `follows`."""
    ids, follows = _read_network(db, "simulation/follow_edges")
    network = follows.mutual()
    connected, followers = (
        len(network.largest_component()),
        np.count_nonzero(follows.followee_counts),
    )
    mutual = bool(connected >= max(2, min(_ENOUGH_USERS, followers / 2)))
    if not mutual:
        note("Mutual follows connect too few users, so the sample takes every follow as mutual.")
        network = follows.undirected()
    if settings.sample_seeds:
        seeds = _seed_numbers(settings.sample_seeds, ids, network)
        users = snowball_waves(network, seeds, settings.sample_size, rng)
    else:
        users = snowball_walk(network, settings.sample_size, rng)
    sample = network.among(users)
    first, second = users[sample.followees], users[sample.followers]
    once = first < second
    return pa.table(
        {
            "user_id": ids.take(first[once]),
            "neighbour_id": ids.take(second[once]),
            "mutual_only": pa.repeat(mutual, int(once.sum())),
        }
    )


def sampled_network(db: Database) -> Network:
    """The table `graph_sample`, with users numbered in the order of their ids."""
    return _read_network(db, "simulation/sample_edges")[1].undirected()


def _read_network(db: Database, query: str) -> tuple[pa.ChunkedArray, Network]:
    db.view(query, "edges")
    users = db.fetch("simulation/numbered_users")
    db.register("numbered_users", users)
    edges = db.fetch("simulation/numbered_edges")
    return users["user_id"], Network.from_edges(edges["follower"], edges["followee"])


def _seed_numbers(seeds: list[str], ids: pa.ChunkedArray, network: Network) -> list[int]:
    numbers: list[int] = pc.index_in(pa.array(seeds), ids).fill_null(-1).to_pylist()
    for seed, number in zip(seeds, numbers, strict=True):
        if number < 0 or not network.followee_counts[number]:
            raise InputError(
                f"study.toml: user {seed} in simulation.sample_seeds has no mutual follow. "
                "Name ids from the follows table, or remove the setting."
            )
    return numbers
