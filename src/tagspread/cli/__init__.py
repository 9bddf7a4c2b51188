"""The `tagspread` command. Each imports what it needs when it runs, so that all start quickly."""

import importlib
import pkgutil
import sys

import duckdb
import typer

from tagspread.errors import TagspreadError


def application() -> typer.Typer:
    """The commands, each from the module of its name."""
    app = typer.Typer(
        help="Find out why people took up a hashtag, and through whom it travelled.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for found in pkgutil.iter_modules(__path__):
        command = getattr(importlib.import_module(f"{__name__}.{found.name}"), found.name, None)
        if callable(command):
            app.command()(command)
    return app


def main() -> None:
    """Run a command. What the user can mend, a full disk included, is one line and no traceback."""
    try:
        application()()
    except (TagspreadError, OSError, duckdb.IOException) as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(error.exit_code if isinstance(error, TagspreadError) else 1)
