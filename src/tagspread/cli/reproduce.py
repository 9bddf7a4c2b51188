"""`tagspread reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from tagspread.cli.output import show
from tagspread.cli.run import update_study
from tagspread.warehouse.creation import create_study
from tagspread.warehouse.database import sql_text
from tagspread.warehouse.reading import open_study

FULL = "Run the paper's sizes and all its supplements, or go back to the quick ones. Remembered."


def reproduce(
    study: Annotated[Path, typer.Argument(help="The study's folder, which is made if need be.")],
    full: Annotated[
        bool | None, typer.Option("--full/--quick", help=FULL, show_default=False)
    ] = None,
) -> None:
    """Run the published experiments, which need no input files."""
    create_study(study)
    update_study(study, daily=False, changes={} if full is None else {"replication.full": full})
    print()
    show(open_study(study).sql(sql_text("papers/andres2025/headlines")))
    print(f"\nSee the charts: {study / 'replication.html'}")
