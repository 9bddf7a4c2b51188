"""The real graph that the settings may name for experiments 2 and 3."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagspread.errors import InputError
from tagspread.ingest.edge_lists import read_edges
from tagspread.settings import Settings
from tagspread.simulation.network import Network
from tagspread.warehouse.named_files import named_file

# A smaller graph gives too few different adoptions to train a forest on.
LEAST_NODES = 100


def read_graph(settings: Settings, root: Path) -> Network | None:
    """The giant component, with every edge taken as undirected."""
    if not settings.replication.graph:
        return None
    path = named_file(root, settings.replication.graph)
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give an edge list as replication.graph.")
    edges = read_edges(path)
    edges = edges.filter(pc.field("follower_id") != pc.field("followee_id"))
    if not len(edges):
        raise InputError(f"{path} has no edges. Give a graph of {LEAST_NODES} nodes or more.")
    # Numbered by id, so that the order of the file changes nothing.
    ends = pa.chunked_array([*edges["follower_id"].chunks, *edges["followee_id"].chunks])
    numbers = np.asarray(pc.rank(ends, tiebreaker="dense")).reshape(2, -1) - 1
    network = Network.from_edges(numbers[0], numbers[1], undirected=True)
    giant = network.largest_component()
    if len(giant) < LEAST_NODES:
        raise InputError(
            f"{path} joins at most {len(giant)} nodes. Give a graph of {LEAST_NODES} or more."
        )
    return network.among(giant)
