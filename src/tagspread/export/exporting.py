"""Exporting the results of one run: which tables and rows go out, and in what format."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tagspread.dictionary import declared_tables
from tagspread.errors import InputError
from tagspread.export.destination import Format, drafted
from tagspread.export.pseudonyms import Pseudonyms, pseudonymise
from tagspread.export.table_files import Sheet, write_database, write_file, write_folder
from tagspread.settings.file import read_settings
from tagspread.settings.section import topic_label
from tagspread.warehouse.database import Database, identifier, literal
from tagspread.warehouse.reading import Study
from tagspread.warehouse.records import Row
from tagspread.warehouse.store import SETTINGS
from tagspread.windows.lookup import find_topic


class Exported(NamedTuple):
    """The tables written, and the topics that lost their names, the most used first."""

    tables: list[str]
    renamed_topics: list[str]


def export_study(
    study: Study,
    out: Path,
    file_format: Format,
    *,
    tables: Sequence[str] = (),
    topics: Sequence[str] = (),
    pseudonyms: Pseudonyms | None = None,
) -> Exported:
    """Write the tables, by default every current one, or in GEXF the topics' cascades.

    `topics` are as a person types them. If any are given, only their rows are written.
    """
    if tables and file_format is Format.GEXF:
        raise InputError("GEXF holds cascades and no tables. Choose them with --topic.")
    study.require(*tables, *(["users", "posts"] if pseudonyms else []))
    one_table = len(set(tables)) == 1 and out.suffix.lower() == f".{file_format}"
    folder = file_format in (Format.PARQUET, Format.CSV) and not one_table
    with drafted(out, folder=folder) as draft, Database(study.connect()) as db:
        topics = _spelled(study, db, topics)
        _require_adopted(db, topics)
        if pseudonyms:
            kept_topics = _spelled(study, db, pseudonyms.kept_topics)
            pseudonyms = replace(pseudonyms, kept_topics=kept_topics)
        if file_format is Format.GEXF:
            # Only this format needs NetworkX and the charts' colours, which are slow to import.
            from tagspread.export.cascades import TABLES, write_cascades

            study.require(*TABLES)
            _sheets(db, (), (), pseudonyms)
            write_cascades(db, topics, draft, named=not pseudonyms)
            sheets = []
        else:
            sheets = _sheets(db, tables, topics, pseudonyms)
            if file_format is Format.DUCKDB:
                write_database(db, sheets, draft)
            elif folder:
                write_folder(db, sheets, draft, file_format)
            else:
                write_file(db, sheets[0], draft, file_format)
        renamed = db.connection.table("naming_topics").fetchall() if pseudonyms else []
        renamed_topics = [name for kind, name in renamed if kind == "topic"]
        return Exported([sheet.name for sheet in sheets], renamed_topics)


def _spelled(study: Study, db: Database, typed: Sequence[str]) -> list[str]:
    if not typed:
        return []
    study.require("adoptions")
    settings = read_settings(study.path / SETTINGS)
    return [find_topic(db.connection, name, settings) for name in typed]


def _require_adopted(db: Database, topics: Sequence[str]) -> None:
    for topic in topics:
        if not db.fetch("windows/topics_like", spellings=[topic]).num_rows:
            raise InputError(f"Nobody adopted {topic_label(topic)}.")


def _sheets(
    db: Database, tables: Sequence[str], topics: Sequence[str], pseudonyms: Pseudonyms | None
) -> list[Sheet]:
    """Hide each table to be written behind a view of just the rows and columns that go out."""
    described: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in db.fetch("export/dictionary").to_pylist():
        described[row["table_name"]][row["column_name"]] = row
    columns = {table: list(rows) for table, rows in described.items()}
    selects = {
        table: select
        for table, names in columns.items()
        if (not tables or table in tables) and (select := _rows_of(table, names, topics))
    }
    if general := sorted(set(tables) - set(selects)):
        raise InputError(f"{general[0]} has no rows by topic. Export it without --topic.")
    if not pseudonyms:
        for table, select in selects.items():
            db.define(table, select)
        return [Sheet(table, list(described[table].values())) for table in selects]
    shown = pseudonymise(db, columns, selects, pseudonyms)
    if withheld := sorted(set(tables) - set(shown)):
        raise InputError(f"{withheld[0]} cannot be pseudonymised. Export the other tables.")
    declared = declared_tables()
    return [
        Sheet(
            table,
            [described[table][name] for name in names],
            # Stored rows are in the order of the real ids, so no tie may be left to it.
            sort_by=sorted(names, key=lambda name: name not in declared[table].key),
        )
        for table, names in shown.items()
    ]


def _rows_of(table: str, columns: Sequence[str], topics: Sequence[str]) -> str | None:
    """A SELECT of the table's rows about the topics, or None if it has none by topic or post."""
    everything = f"select * from memory.main.{identifier(table)}"
    if not topics:
        return everything
    is_chosen = f"topic in ({', '.join(map(literal, topics))})"
    if "topic" in columns:
        return f"{everything} where {is_chosen}"
    posts = f"select post_id from memory.main.topic_posts where {is_chosen}"
    return f"{everything} where post_id in ({posts})" if "post_id" in columns else None
