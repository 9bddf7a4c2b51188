"""Checking what a notebook hands over: tables, data frames, graphs and settings."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import networkx as nx
import pyarrow as pa
from pydantic import ValidationError

from tagspread.errors import InputError
from tagspread.settings import Settings
from tagspread.settings.file import explain

# An Arrow table, or anything that converts to one, such as a pandas or Polars data frame.
Rows: TypeAlias = Any
FOLLOW_TIMES = ("followed_at", "unfollowed_at")


def as_settings(given: Settings | Mapping[str, Any] | None) -> Settings:
    """Settings from a dict that has the sections of `study.toml`."""
    try:
        return Settings.model_validate({} if given is None else given)
    except ValidationError as error:
        raise InputError(f"settings: {explain(error.errors()[0])}") from None


def as_table(rows: Rows, name: str, required: Sequence[str] = ()) -> pa.Table:
    """The rows as an Arrow table, which must have the required columns, filled in every row."""
    try:
        table = pa.table(rows)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be an Arrow table or a data frame: {error}") from None
    for column in required:
        if column not in table.column_names:
            raise InputError(f"{name} has no column {column}. It needs {', '.join(required)}.")
        if table[column].null_count:
            raise InputError(f"{name} has rows with no {column}. Fill them in, or drop them.")
    return table


def only_columns(table: pa.Table, name: str, columns: Sequence[str]) -> pa.Table:
    """Just these columns. One that the table lacks, or that is empty, is given as nulls."""
    kept = {}
    for column in columns:
        is_filled = column in table.column_names and table[column].null_count < len(table)
        kept[column] = table[column] if is_filled else pa.nulls(len(table))
        if column.endswith("_id") and pa.types.is_floating(kept[column].type):
            raise InputError(f"{name}.{column} is floating point, which rounds ids. Give text.")
    return pa.table(kept)


def node_ids(graph: "nx.Graph[Any]") -> list[str]:
    """Each node as text, in the graph's order."""
    ids = list(map(str, graph))
    if len(set(ids)) < len(ids):
        raise InputError("Two nodes are the same as text, as 1 and '1' are. Relabel one of them.")
    return ids


def edges_of(graph: "nx.Graph[Any]") -> dict[str, list[Any]]:
    """The columns of a graph's follows. An undirected edge is a follow in each direction."""
    ids = dict(zip(graph, node_ids(graph), strict=True))
    edges = list(graph.to_directed(as_view=True).edges(data=True))
    return {
        "follower_id": [ids[follower] for follower, _, _ in edges],
        "followee_id": [ids[followee] for _, followee, _ in edges],
        **{name: [known.get(name) for _, _, known in edges] for name in FOLLOW_TIMES},
    }
