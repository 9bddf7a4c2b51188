"""`tagspread run`."""

import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from tagspread.warehouse.creation import create_study
from tagspread.warehouse.records import Outline, needed_for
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
    accept_loss: Annotated[
        bool,
        typer.Option("--accept-loss", help="Go on although input that was read before is gone."),
    ] = False,
) -> None:
    """Create a study, or bring it up to date.

    Exits with 0 when the study is current, 2 for an input or setting that cannot be used, 3 if
    another run kept the study too long, and 1 for anything else.
    """
    from tagspread.cli.terminal import print_summary

    if posts or follows:
        create_study(study)
    update_study(
        study,
        posts=posts or (),
        follows=follows or (),
        users=users or (),
        until=until,
        accept_loss=accept_loss,
    )
    print_summary(study)


def update_study(
    path: Path,
    *,
    posts: Sequence[str] = (),
    follows: Sequence[str] = (),
    users: Sequence[str] = (),
    until: str | None = None,
    daily: bool = True,
    changes: Mapping[str, object] | None = None,
    accept_loss: bool = False,
) -> None:
    """Redo what is out of date: in the daily job, outside it, or on the way to one table."""
    store = Store.at(path)
    store.require_study()

    from tagspread.cli.terminal import TerminalProgress
    from tagspread.warehouse.holding import holding
    from tagspread.warehouse.versions import program_version

    new_inputs = {
        f"inputs.{kind}": [_remembered(path, store) for path in paths]
        for kind, paths in (("posts", posts), ("follows", follows), ("users", users))
        if paths
    }
    with (
        TerminalProgress() as progress,
        holding(store, progress, {**new_inputs, **(changes or {})}) as hold,
    ):
        # The stages take seconds to import, and the last run's outlines of them may suffice.
        last = hold.published
        is_same_program = last and last["program"] == program_version()
        if last and is_same_program and hold.is_settled(_wanted(last["outlines"], until, daily)):
            progress.say("Nothing has changed since the last run.")
            return

        from tagspread.assets import all_steps
        from tagspread.assets.provenance import Provenance
        from tagspread.warehouse.writer import Writer

        writer = Writer(hold, all_steps(), Provenance(accept_loss))
        wanted = _wanted(writer.outlines, until, daily)
        if outdated := writer.outdated(step for step in writer.steps if step.name in wanted):
            from tagspread.dagster_project.runner import materialise

            materialise(writer, outdated)
        else:
            writer.publish(str(uuid.uuid4()))  # for new descriptions, or a table's new status
            progress.say("No result has changed since the last run.")


def _wanted(steps: Sequence[Outline], until: str | None, daily: bool) -> set[str]:
    tables = [until] if until else [t for s in steps if s["daily"] == daily for t in s["outputs"]]
    return needed_for(tables, steps)


def _remembered(path: str, store: Store) -> str:
    """Relative inside the study, so that it can be moved, and absolute outside."""
    given = Path(path).expanduser()
    full = given.parent.resolve() / given.name
    return str(full.relative_to(store.root) if full.is_relative_to(store.root) else full)
