"""`tagspread blind`."""

from pathlib import Path
from typing import Annotated

import typer


def blind(study: Annotated[Path, typer.Argument(help="The study's folder.")]) -> None:
    """Hide the marks of reposts, fit again, and score how well the model finds them.

    It takes as long as the study's first fit, and changes nothing in the study.
    """
    from tagspread.cli.terminal import TerminalProgress
    from tagspread.posterior.blind import blind_test
    from tagspread.settings.file import read_settings
    from tagspread.warehouse.reading import open_study
    from tagspread.warehouse.store import SETTINGS
    from tagspread.warehouse.workers import mapper_of

    opened = open_study(study)
    settings = read_settings(opened.path / SETTINGS)
    with TerminalProgress() as progress:
        progress.started("blind test")
        scores = blind_test(opened, settings, mapper_of(settings.compute, progress))
    typer.echo(
        f"The model told {scores.transmissions:,} hidden reposts of a followee from"
        f" {scores.originals:,} original posts with an AUC of {scores.auc:.3f}, where a coin has"
        " 0.5.\n"
        f"It gave the reposted account a mean probability of {scores.source_probability:.3f} of"
        " being the source.\n"
        f"In {scores.topics_below_floor:,} of {scores.topics:,} topics, the interval of the social"
        " share lies below the share that was reposted."
    )
