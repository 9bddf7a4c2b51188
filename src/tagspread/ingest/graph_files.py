"""GraphML, GEXF, GML and Pajek files, which NetworkX reads, as edge lists."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest.formats import GRAPH_FILE
from tagspread.ingest.readings import Reading
from tagspread.ingest.sources import Source

if TYPE_CHECKING:
    import networkx as nx

STARTS = {
    "graphml": re.compile(rb"\s*(<[?!][^>]*>\s*)*<graphml"),
    "gexf": re.compile(rb"\s*(<[?!][^>]*>\s*)*<gexf"),
    "gml": re.compile(rb"\s*((Creator|Version|#).*\s*)*graph\s*\["),
    "pajek": re.compile(rb"\s*(%.*\s*)*\*(network|vertices)\b", re.IGNORECASE),
}
PAJEK_SECTION = re.compile(r"(?im)^(?=\*(?:arcs|edges|matrix))")
# igraph and Gephi number the nodes, and keep the accounts in one of these attributes.
NAME_ATTRIBUTES = ("name", "label")


def recognise_graph(source: Source) -> Reading | None:
    """How to read the source, if it is a graph in one of these formats."""
    kind = next((kind for kind, start in STARTS.items() if start.match(source.head)), None)
    return Reading(GRAPH_FILE, partial(_read, source, kind)) if kind else None


def _read(source: Source, kind: str) -> Iterator[pa.Table]:
    import networkx as nx  # it takes a while to load, and most studies have no such file

    with source.blamed(nx.NetworkXError, ParseError, ValueError, LookupError, StopIteration):
        text = b"".join(source.blocks()).decode()
        # The text is UTF-8 by now, whatever its XML declaration says.
        xml = io.BytesIO(re.sub(r"^\s*<\?xml[^>]*>", "", text).encode())
        if kind == "pajek":
            graphs = [nx.parse_pajek(part) for part in _pajek_parts(source, text)]
        elif kind == "gml":
            graphs = [nx.parse_gml(text, label="id")]
        else:
            graphs = [(nx.read_graphml if kind == "graphml" else nx.read_gexf)(xml)]
    for graph in graphs:
        names = _names(graph)
        edges = list(graph.edges(data=True))
        relation = "" if graph.is_directed() else "undirected"
        columns = {
            "follower_id": [names[follower] for follower, _, _ in edges],
            "followee_id": [names[followee] for _, followee, _ in edges],
            "relation": [relation or str(data.get("Relationship", "")) for _, _, data in edges],
        }
        rows = pa.table(columns, pa.schema(dict.fromkeys(columns, pa.string())))
        yield rows.append_column("line", [np.arange(1, len(edges) + 1)])


def _pajek_parts(source: Source, text: str) -> list[list[str]]:
    """The vertices with each section of edges in turn, as NetworkX takes all for the first kind."""
    vertices, *sections = PAJEK_SECTION.split(text)
    if any(re.match(r"(?i)\*\w+list", section) for section in sections):
        raise InputError(f"{source.label} has lists of edges. Have Pajek save it with *Arcs.")
    parts = ((vertices + section).splitlines() for section in sections)
    return [[line.strip() for line in part if line.strip()[:1] not in ("", "%")] for part in parts]


def _names(graph: "nx.Graph[object]") -> dict[object, str]:
    """Each node's account: its id, unless the ids only number the nodes."""
    ids = {node: str(node) for node in graph}
    numbers = {name.removeprefix("n") for name in ids.values()}
    if any(numbers == {str(n + start) for n in range(len(ids))} for start in (0, 1)):
        for attribute in NAME_ATTRIBUTES:
            names = {
                n: str(data[attribute]) for n, data in graph.nodes.items() if attribute in data
            }
            if len(set(names.values())) == len(ids):
                return names
    return ids
