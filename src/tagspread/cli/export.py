"""`tagspread export`."""

from pathlib import Path
from typing import Annotated

import typer

from tagspread.cli.output import printable
from tagspread.errors import InputError
from tagspread.export.destination import Format
from tagspread.warehouse.reading import open_study


def export(
    study: Annotated[Path, typer.Argument(help="The study's folder.")],
    out: Annotated[Path, typer.Argument(help="The file or folder to make.")],
    file_format: Annotated[
        Format | None,
        typer.Option("--format", help="By default OUT's suffix, or Parquet if it has none."),
    ] = None,
    table: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this table. Can be repeated.")
    ] = None,
    topic: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Only this topic's rows, or in GEXF its cascade in place of the ten largest."
            " Can be repeated.",
        ),
    ] = None,
    pseudonymise: Annotated[
        bool,
        typer.Option(
            "--pseudonymise",
            "--pseudonymize",
            help="Replace user ids by keyed pseudonyms. Leave out text, handles and post ids.",
        ),
    ] = False,
    key: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Pseudonymise with the key in this file, which is made if need be, so that"
            " several exports agree. Otherwise the key is used once and forgotten.",
        ),
    ] = None,
    keep_topic: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Pseudonymise, but keep this topic's name even if it may name someone.",
        ),
    ] = None,
) -> None:
    """Write results as DuckDB, Parquet, CSV or GEXF.

    Parquet and CSV make a folder with a file for each table, unless OUT has that suffix and there
    is one --table. Nothing is ever overwritten.
    """
    from tagspread.export.exporting import export_study
    from tagspread.export.keys import kept_key, new_key
    from tagspread.export.pseudonyms import Pseudonyms

    opened, file_format, pseudonyms = open_study(study), file_format or Format.of(out), None
    if key and key.resolve().is_relative_to(out.resolve()):
        raise InputError(f"{key} would be part of the export. Keep the key somewhere else.")
    if pseudonymise or key or keep_topic:
        pseudonyms = Pseudonyms(kept_key(key) if key else new_key(), keep_topic or ())
    tables, renamed_topics = export_study(
        opened,
        out,
        file_format,
        tables=table or (),
        topics=topic or (),
        pseudonyms=pseudonyms,
    )
    what = f"{len(tables)} tables" if len(tables) > 1 else "".join(tables) or "the cascades"
    print(f"Wrote {what} to {out}{', with pseudonyms' if pseudonyms else ''}.")
    if renamed_topics:
        print(
            f"Topics renamed because they may name someone: {len(renamed_topics):,}, such as"
            f" {printable(', '.join(renamed_topics[:10]))}. --keep-topic keeps a name."
        )
