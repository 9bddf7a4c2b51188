"""The `tagspread` command. Each imports what it needs when it runs, so that all start quickly."""

import gc
import importlib
import os
import pkgutil
import sys
import threading

import duckdb
import typer

from tagspread.errors import TagspreadError
from tagspread.warehouse.interrupts import interruptible

# The exit code that shells give to a command stopped by Ctrl-C.
INTERRUPTED = 130
# Compiled code cannot be interrupted, and nobody should wait for it after Ctrl-C.
SECONDS_TO_CLEAR_UP = 1.5
# At Python's defaults, a fifth of the time spent on imports goes to the garbage collector.
COLLECTION_THRESHOLDS = 100_000, 50
SHOW_CURSOR = "\x1b[?25h"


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
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    try:
        with interruptible(on_stop=_leave_soon):
            application()()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (TagspreadError, OSError, duckdb.IOException) as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(error.exit_code if isinstance(error, TagspreadError) else 1)
    finally:
        gc.freeze()  # spares the exit a last search for garbage


def _leave_soon() -> None:
    """End the process if it has not cleared up in time. A study is whole at every moment."""
    deadline = threading.Timer(SECONDS_TO_CLEAR_UP, _leave)
    deadline.daemon = True
    deadline.start()


def _leave() -> None:
    if sys.stderr.isatty():
        print(SHOW_CURSOR, file=sys.stderr, flush=True)
    os._exit(INTERRUPTED)
