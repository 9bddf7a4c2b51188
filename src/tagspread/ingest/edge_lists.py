"""An edge list on its own, outside any study."""

from pathlib import Path

import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest.parsing import add_rules, items_of
from tagspread.ingest.readings import Hints
from tagspread.ingest.recognition import recognise
from tagspread.ingest.saved_cells import columns_found, grids, rounded_id
from tagspread.ingest.sources import Source
from tagspread.settings.inputs import InputSettings
from tagspread.warehouse.database import Engine


def read_edges(path: Path | str) -> pa.Table:
    """`follower_id` and `followee_id` as text, in the file's order, with any repeats and loops.

    Unless the header says otherwise, the first column follows the second. A line that is neither an
    edge, blank nor a comment raises `InputError`.
    """
    source = Source.at(path)
    reading = recognise(source, ("follows",), Hints(named=True))
    if isinstance(reading, str) or reading.format.projection != "edge_list":
        raise InputError(
            f"{source.label} is not an edge list (columns: {columns_found(grids(source))})."
            " Give it the header follower_id,followee_id."
        )
    with Engine().connect() as db:
        add_rules(db)
        with items_of(db, reading.format, {0: reading}, InputSettings()) as items:
            db.define("items", items)
            edges = db.fetch("ingest/edges")
    for row in edges.filter(edges["reason"].is_valid()).slice(0, 1).to_pylist():
        if row["item"] == "rounded":
            raise rounded_id(source.label, row["line"], row["reason"])
        raise InputError(f"{source.label}, line {row['line']}: {row['reason']}. Correct that line.")
    return edges.select(["follower_id", "followee_id"])
