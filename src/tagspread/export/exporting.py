"""One export, from one run's results."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tagspread.dictionary import declared_tables
from tagspread.errors import InputError
from tagspread.export.destination import Format, drafted
from tagspread.export.pseudonyms import Pseudonyms, pseudonymise
from tagspread.export.table_files import Sheet, write_database, write_file, write_folder
from tagspread.warehouse.database import Database
from tagspread.warehouse.reading import Study
from tagspread.warehouse.records import Row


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
    """Write the tables, by default every current one, or in GEXF the topics' cascades."""
    if tables if file_format is Format.GEXF else topics:
        raise InputError("--topic chooses cascades for GEXF, and --table tables for the rest.")
    study.require(*tables, *(["users"] if pseudonyms else []))
    one_table = len(set(tables)) == 1 and out.suffix.lower() == f".{file_format}"
    folder = file_format in (Format.PARQUET, Format.CSV) and not one_table
    with drafted(out, folder=folder) as draft, Database(study.connect()) as db:
        sheets = _chosen(_sheets(db, pseudonyms), tables)
        if file_format is Format.GEXF:
            # Only this format needs NetworkX and the charts' colours, which are slow to import.
            from tagspread.export.cascades import TABLES, write_cascades

            study.require(*TABLES)
            write_cascades(db, topics, draft, named=not pseudonyms)
            sheets = []
        elif file_format is Format.DUCKDB:
            write_database(db, sheets, draft)
        elif folder:
            write_folder(db, sheets, draft, file_format)
        else:
            write_file(db, sheets[0], draft, file_format)
        renamed = db.connection.table("naming_topics").fetchall() if pseudonyms else []
        return Exported([sheet.name for sheet in sheets], [topic for (topic,) in renamed])


def _sheets(db: Database, pseudonyms: Pseudonyms | None) -> list[Sheet]:
    described: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in db.fetch("export/dictionary").to_pylist():
        described[row["table_name"]][row["column_name"]] = row
    if not pseudonyms:
        return [Sheet(table, list(columns.values())) for table, columns in described.items()]
    shown = pseudonymise(db, {table: list(rows) for table, rows in described.items()}, pseudonyms)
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


def _chosen(sheets: list[Sheet], tables: Sequence[str]) -> list[Sheet]:
    if withheld := sorted(set(tables) - {sheet.name for sheet in sheets}):
        raise InputError(f"{withheld[0]} cannot be pseudonymised. Export the other tables.")
    return [sheet for sheet in sheets if not tables or sheet.name in tables]
