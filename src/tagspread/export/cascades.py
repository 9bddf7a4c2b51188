"""Cascades as GEXF, for Gephi: who may have passed a topic to whom."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import networkx as nx

from tagspread.errors import InputError
from tagspread.report.style import MECHANISM_COLOURS
from tagspread.settings.section import topic_label
from tagspread.spreadsheets import as_cell
from tagspread.warehouse.database import Database

TABLES = ("adoptions", "adoption_sources", "classifications", "cascade_influence", "users")
LARGEST_TOPICS = 10
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_cascades(db: Database, topics: Sequence[str], path: Path, *, named: bool) -> None:
    """Write one graph in which each topic is a separate part. By default, take the largest."""
    db.view("export/handles" if named else "export/no_handles", "labels")
    if not named:
        db.make("export/adoptions_without_posts")
        db.define("adoptions", "select * from adoptions_without_posts")
    largest = db.fetch("export/largest_cascades", most=LARGEST_TOPICS)["topic"].to_pylist()
    graph: nx.DiGraph[int] = nx.DiGraph()
    for topic in dict.fromkeys(topics or largest):
        _add_cascade(db, graph, topic)
    nx.write_gexf(graph, path)


def _add_cascade(db: Database, graph: "nx.DiGraph[int]", topic: str) -> None:
    db.make("ranking/cascade_users", first=topic, last=topic)
    users = db.fetch("export/cascade_nodes").to_pylist()
    if not users:
        raise InputError(
            f"{topic_label(topic)} may name someone, so it has a pseudonym. Add --keep-topic to"
            " export its cascade under this name."
        )
    first = len(graph)
    graph.add_nodes_from((first + user.pop("turn"), _attributes(user)) for user in users)
    edges = db.fetch("ranking/parent_chances").to_pydict()
    graph.add_weighted_edges_from(
        (first + parent, first + child, chance)
        for parent, child, chance in zip(
            edges["parent"], edges["child"], edges["chance"], strict=True
        )
    )


def _attributes(user: dict[str, Any]) -> dict[str, Any]:
    """A node's attributes. Gephi's tables go on to spreadsheets, so no text may be a formula."""
    colour = MECHANISM_COLOURS[user["mechanism"] or "undetermined"]
    known = {
        name: as_cell(NOT_IN_XML.sub("\ufffd", value)) if isinstance(value, str) else value
        for name, value in user.items()
        if value is not None
    }
    return {**known, "viz": {"color": dict(zip("rgb", bytes.fromhex(colour[1:]), strict=True))}}
