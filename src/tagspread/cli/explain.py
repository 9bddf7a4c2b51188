"""`tagspread explain`."""

from pathlib import Path
from typing import Annotated

import typer

from tagspread.cli.output import printable, show
from tagspread.errors import InputError
from tagspread.warehouse.reading import open_study


def explain(
    study: Annotated[Path, typer.Argument(help="The study's folder.")],
    user: Annotated[str, typer.Argument(help="The adopter's id or handle.")],
    topic: Annotated[str, typer.Argument(help="The hashtag. Quote it if it starts with #.")],
) -> None:
    """Show why one adoption got its label."""
    from tagspread.posterior.explanation import explain_adoption

    try:
        explanation = explain_adoption(open_study(study), user, topic)
    except InputError as error:
        raise InputError(printable(str(error))) from None
    typer.echo("\n".join(map(printable, explanation.summary)))
    typer.echo("\nThe window")
    show(explanation.window)
    typer.echo("\nThe last posts before the adoption, with counts from the window's start")
    show(explanation.story)
    if explanation.evidence:
        typer.echo("\nThe evidence\n" + "\n".join(explanation.evidence))
