"""`tagspread demo`."""

from pathlib import Path
from typing import Annotated

import typer

_SEED = 0
# The forest is there for comparison, and at its full size would be the demo's longest part.
QUICK = {"simulation.training_rows": 6_000, "simulation.trees": 40}
_NOTE = "These data are generated, with known mechanisms. No account in them is real."


def demo(
    study: Annotated[Path, typer.Argument(help="A new folder, or an earlier demo.")] = Path("demo"),
) -> None:
    """Generate timelines with planted mechanisms, run a study on them, and compare."""
    from tagspread.demo.rehearsal import rehearsing

    # The imports take longer than a rehearsal that finds its kernels compiled, so it costs no time.
    with rehearsing():
        import numpy as np

        import tagspread.dagster_project.runner  # noqa: F401
        from tagspread.assets import all_steps
        from tagspread.cli.output import show
        from tagspread.cli.run import update_study
        from tagspread.cli.terminal import print_next_steps
        from tagspread.demo.comparison import found_beside_planted
        from tagspread.demo.folder import FOLLOWS, TWEETS, USERS, require_free_folder, write_inputs
        from tagspread.demo.tweets import collected_files
        from tagspread.demo.world import build_world, categories
        from tagspread.warehouse.creation import create_study

        require_free_folder(study)
        typer.echo(f"Generating tweets and follows in {(study / TWEETS).parent}", err=True)
        rng = np.random.default_rng(_SEED)
        world = build_world(rng)
        write_inputs(study, collected_files(world, rng))
        all_steps()
    create_study(study)
    update_study(
        study,
        posts=[str(study / TWEETS)],
        follows=[str(study / FOLLOWS)],
        users=[str(study / USERS)],
        changes={
            **QUICK,
            **{f"categories.{name}": tags for name, tags in categories().items()},
            "report.note": _NOTE,
        },
        accept_loss=True,
    )
    print("\nPercent of adoptions that are simple, complex and spontaneous:\n")
    show(found_beside_planted(study, world))
    print(
        "\n`found` and the verdict come from the posterior. `forest` counts the labels of the"
        "\npublished method, which leans toward an even mix and has no notion of news."
    )
    print_next_steps(study)
