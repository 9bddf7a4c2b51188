"""`tagspread collect`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def collect(
    study: Annotated[Path, typer.Argument(help="The study's folder, which is made if need be.")],
    handles: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[HANDLE]...",
            help="The seeds: handles, DIDs, or addresses of profiles, lists and starter packs.",
        ),
    ] = None,
    seeds: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="More seeds, one to a line or in a column of a CSV file."
        ),
    ] = None,
    waves: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many times to add the last wave's followees (1)."),
    ] = None,
    max_accounts: Annotated[
        int | None,
        typer.Option(metavar="N", help="Take only as many egos as fit, with all their followees."),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Leave out posts before this day, such as 2025-01-31."),
    ] = None,
    service: Annotated[str | None, typer.Option(metavar="URL", help="Another AppView.")] = None,
    directory: Annotated[
        str | None, typer.Option(metavar="URL", help="Another PLC directory.")
    ] = None,
) -> None:
    """Start or update a Bluesky collection, which becomes the study's input.

    The arguments are remembered in study.toml, and a later call fetches only what is new. Accounts
    that could not be collected are listed at the end, and do not make the command fail.
    """
    from tagspread.cli.output import printable
    from tagspread.cli.terminal import TerminalProgress
    from tagspread.collect.study import collect as collect_into

    with TerminalProgress() as progress:
        summary = collect_into(
            study,
            handles or (),
            seed_files=seeds or (),
            waves=waves,
            max_accounts=max_accounts,
            since=since,
            service=service,
            directory=directory,
            progress=progress,
            say=progress.say,
        )
    for line in str(summary).split("\n"):
        print(printable(line))
    print(f"\nBring the results up to date: tagspread run {shlex.quote(str(study))}")
