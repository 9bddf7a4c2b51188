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


def cascade_graph(db: Database, topic: str) -> "nx.DiGraph[int]":
    """A topic's users, numbered in order of adoption, and the probability of each possible source.

    `db` needs the view `labels`.
    """
    db.make("ranking/cascade_users", first=topic, last=topic)
    graph: nx.DiGraph[int] = nx.DiGraph(topic=topic)
    for user in db.fetch("export/cascade_nodes").to_pylist():
        known = {name: value for name, value in user.items() if value is not None}
        graph.add_node(known.pop("turn"), **known)
    for edge in db.fetch("ranking/parent_chances").to_pylist():
        graph.add_edge(edge["parent"], edge["child"], probability=edge["chance"])
    return graph


def _add_cascade(db: Database, graph: "nx.DiGraph[int]", topic: str) -> None:
    cascade, first = cascade_graph(db, topic), len(graph)
    if not cascade:
        raise InputError(
            f"{topic_label(topic)} may name someone, so it has a pseudonym. Add --keep-topic to"
            " export its cascade under this name."
        )
    graph.add_nodes_from((first + turn, _attributes(user)) for turn, user in cascade.nodes.items())
    graph.add_weighted_edges_from(
        (first + parent, first + child, edge["probability"])
        for (parent, child), edge in cascade.edges.items()
    )


def _attributes(user: dict[str, Any]) -> dict[str, Any]:
    """A node's attributes. Gephi's tables go on to spreadsheets, so no text may be a formula."""
    colour = MECHANISM_COLOURS[user.get("mechanism", "undetermined")]
    cells = {
        name: as_cell(NOT_IN_XML.sub("\ufffd", value)) if isinstance(value, str) else value
        for name, value in user.items()
    }
    return {**cells, "viz": {"color": dict(zip("rgb", bytes.fromhex(colour[1:]), strict=True))}}
