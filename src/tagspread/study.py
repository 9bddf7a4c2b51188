"""A study as a notebook sees it: its tables, the report's charts, and each topic's cascade.

Each method imports its libraries when it is called, so that a script that only reads tables starts
quickly.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

import duckdb

from tagspread.errors import InputError
from tagspread.warehouse import reading
from tagspread.warehouse.database import Database

if TYPE_CHECKING:
    import altair as alt
    import networkx as nx

    from tagspread.check.checking import Checked


class Study(reading.Study):
    """A study's results. Each call sees the latest complete run."""

    def chart(
        self, name: str, topic: str | None = None, *, attribute: str | None = None
    ) -> alt.LayerChart | alt.FacetChart:
        """One of the report's charts as an Altair object, which holds its own rows.

        Of a topic: `timeline`, `shares`, `mechanisms`, `outside_rate`, `fading`, `reinforcement`,
        `groups`, `group_contrasts`, `cascade`, `route`, `topic_grid` or `exposure`. Of the study:
        `all_topics`, `largest_topics`, `categories`, `category_contrasts`, `study_grid` or `waits`.
        A chart of groups or categories divides the users by `attribute`, and by default as the
        report first does.
        """
        import altair as alt

        from tagspread.report.notebook import chart_with_rows

        with self._database() as db:
            found = None if topic is None else self._find(db, topic)
            chart = chart_with_rows(db, name, found, attribute)
        return (alt.FacetChart if "facet" in chart else alt.LayerChart).from_dict(chart)

    def cascade(self, topic: str) -> nx.DiGraph[str]:
        """Who may have passed the topic to whom, as a graph without cycles over users' ids.

        An edge runs from a possible source to an adopter, and has the `probability` that the topic
        came that way. A node has its `label` and, where they are known, its `adopted_at`,
        `adoption_order`, `mechanism`, `reposted_by` and `adoptions_lost`.
        """
        import networkx as nx

        from tagspread.export.cascades import cascade_graph

        with self._database() as db:
            db.view("export/handles", "labels")
            graph = cascade_graph(db, self._find(db, topic))
        ids = {turn: user.pop("user_id") for turn, user in graph.nodes.items()}
        return cast("nx.DiGraph[str]", nx.relabel_nodes(graph, ids))

    def check(self, topic: str) -> Checked:
        """Test a topic's answer as a referee would, and write a page and tables under `checks/`."""
        from tagspread.check.checking import check_here

        return check_here(self.path, topic)

    @contextmanager
    def _database(self) -> Iterator[Database]:
        with Database(self.connect_for("")) as db:
            try:
                yield db
            except duckdb.CatalogException as error:
                raise InputError(
                    f"{self.path} lacks a current table that this needs."
                    f" `tagspread run {self.path}` brings the study up to date."
                ) from error

    def _find(self, db: Database, typed: str) -> str:
        from tagspread.settings.file import read_settings
        from tagspread.settings.section import topic_label
        from tagspread.windows.lookup import find_topic

        topic = find_topic(db.connection, typed, read_settings(self._store.settings_file))
        if topic not in db.fetch("windows/topics_like", spellings=[topic])["topic"].to_pylist():
            raise InputError(f"Nobody in {self.path} adopted {topic_label(topic)}.")
        return topic


def open_study(path: str | os.PathLike[str]) -> Study:
    """Open the study in this folder, for reading."""
    return Study.open(path)
