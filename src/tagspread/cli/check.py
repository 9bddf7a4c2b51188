"""`tagspread check`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from tagspread.cli.output import printable
from tagspread.errors import InputError

_LINE_LENGTH = 88


def check(
    study: Annotated[Path, typer.Argument(help="The study's folder.")],
    topic: Annotated[str, typer.Argument(help="A fitted topic. Quote it if it starts with #.")],
    worlds: Annotated[
        int | None,
        typer.Option(metavar="N", help="Topics to plant for each mechanism, in place of 20."),
    ] = None,
) -> None:
    """Test one topic's answer as a referee would: power, sensitivity, fit and placebos."""
    from tagspread.check.checking import check_here
    from tagspread.check.power import WORLDS
    from tagspread.cli.terminal import TerminalProgress

    try:
        with TerminalProgress() as progress:
            checked = check_here(study, topic, WORLDS if worlds is None else worlds, progress)
    except InputError as error:
        raise InputError(printable(str(error))) from None
    for heading, finding in checked.findings.items():
        typer.echo(f"{heading}\n{textwrap.fill(finding, _LINE_LENGTH)}\n")
    typer.echo(f"Read the page, with its tables and a methods paragraph: {checked.page}")
