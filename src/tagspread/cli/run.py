"""`tagspread run`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from tagspread.errors import InputError
from tagspread.warehouse.store import Store

PATHS = "A file, folder or glob. It is remembered, and the option can be repeated."


def run(
    study: Annotated[Path, typer.Argument(help="The study's folder, which is made if need be.")],
    posts: Annotated[list[str] | None, typer.Option(metavar="PATH", help=PATHS)] = None,
    follows: Annotated[list[str] | None, typer.Option(metavar="PATH", help=PATHS)] = None,
    users: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A table of users' attributes, such as their party."),
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="TABLE", help="Build only this table and what it needs.")
    ] = None,
) -> None:
    """Create a study, or bring it up to date.

    Exits with 0 when the study is current, 2 for an input or setting that cannot be used, 3 if
    another run kept the study too long, and 1 for anything else.
    """
    from tagspread.cli.terminal import print_largest_topics, print_next_steps

    if posts or follows:
        create_study(study)
    update_study(study, posts=posts or (), follows=follows or (), users=users or (), until=until)
    print_largest_topics(study)
    print_next_steps(study)


def create_study(path: Path) -> None:
    """Give the folder a `study.toml`, unless it has one."""
    from tagspread.settings.file import TEMPLATE

    store = Store.at(path)
    if store.settings_file.exists():
        return
    for name in (store.catalogue, store.root / "report.html"):
        if name.exists() and not store.manifest():
            raise InputError(f"{name} is not tagspread's, and a study here would replace it.")
    store.root.mkdir(parents=True, exist_ok=True)
    draft = store.root / f".study.{os.getpid()}.toml"
    draft.write_text(TEMPLATE, encoding="utf-8")
    draft.replace(store.settings_file)


def update_study(
    path: Path,
    *,
    posts: Sequence[str] = (),
    follows: Sequence[str] = (),
    users: Sequence[str] = (),
    until: str | None = None,
    daily: bool = True,
    changes: Mapping[str, object] | None = None,
) -> None:
    """Redo what is out of date: in the daily job, outside it, or on the way to one table."""
    store = Store.at(path)
    store.require_study()

    from tagspread.assets import all_steps
    from tagspread.cli.terminal import TerminalProgress
    from tagspread.warehouse.step import leading_to
    from tagspread.warehouse.writer import open_writer

    steps = all_steps()
    wanted = leading_to(until, steps) if until else [s for s in steps if s.daily == daily]
    new_inputs = {
        f"inputs.{kind}": [_remembered(path, store) for path in paths]
        for kind, paths in (("posts", posts), ("follows", follows), ("users", users))
        if paths
    }
    with (
        TerminalProgress() as progress,
        open_writer(store, steps, progress, changes={**new_inputs, **(changes or {})}) as writer,
    ):
        if outdated := writer.outdated(wanted):
            from tagspread.dagster_project.runner import materialise

            materialise(writer, outdated)
        else:
            progress.say("Nothing has changed since the last run.")


def _remembered(path: str, store: Store) -> str:
    """Relative inside the study, so that it can be moved, and absolute outside."""
    given = Path(path).expanduser()
    full = given.parent.resolve() / given.name
    return str(full.relative_to(store.root) if full.is_relative_to(store.root) else full)
