"""`tagspread ui`."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from tagspread.warehouse.locks import sole_writer
from tagspread.warehouse.store import DEFAULT_STUDY, STUDY_VARIABLE, Store

LOOPBACK = "127.0.0.1"
WORKSPACE = """\
load_from:
  - python_module:
      module_name: tagspread.dagster_project.definitions
      location_name: tagspread
"""


def ui(
    study: Annotated[Path, typer.Argument(help="The study's folder.")] = Path(DEFAULT_STUDY),
    port: Annotated[int, typer.Option(min=1, max=65535, help="Port on this machine.")] = 3000,
) -> None:
    """Serve the Dagster UI for a study, and keep the study current for as long as it runs."""
    store = Store.at(study)
    store.require_study()
    store.manifest()  # refuses a newer format

    from tagspread.dagster_project.instance import open_instance
    from tagspread.settings.file import read_settings

    read_settings(store.settings_file)  # a mistake is one line here, and a stack trace in the UI
    if not store.dagster_home.exists():
        with sole_writer(store, wait_seconds=60):
            open_instance(store).dispose()
    workspace = store.dagster_home / "workspace.yaml"
    workspace.write_text(WORKSPACE)
    typer.echo(f"Starting the Dagster UI at http://{LOOPBACK}:{port}. Ctrl-C stops it.", err=True)
    # `dagster dev` suggests `dg dev` in a warning, which is no use to someone who runs neither.
    command = [
        "-W",
        "ignore",
        "-m",
        "dagster",
        "dev",
        "--workspace",
        str(workspace),
        "--log-level",
        "warning",
    ]
    # Dagster stops on SIGTERM only if it can be interrupted, which a background job cannot.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.chdir(store.dagster_home)
    os.execve(
        sys.executable,
        [sys.executable, *command, "--host", LOOPBACK, "--port", str(port)],
        os.environ | {"DAGSTER_HOME": str(store.dagster_home), STUDY_VARIABLE: str(store.root)},
    )
