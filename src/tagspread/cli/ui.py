"""`tagspread ui`."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from tagspread.errors import InputError
from tagspread.warehouse.locks import sole_writer
from tagspread.warehouse.store import DEFAULT_STUDY, PAGES_VARIABLE, STUDY_VARIABLE, Store

LOOPBACK = "127.0.0.1"
DEFINITIONS = "tagspread.dagster_project.definitions"
# Long enough for a first run from the command line to have made the instance itself.
INSTANCE_WAIT_SECONDS = 60


def ui(
    study: Annotated[Path, typer.Argument(help="The study's folder.")] = Path(DEFAULT_STUDY),
    port: Annotated[int, typer.Option(min=1, max=65535, help="Port on this machine.")] = 3000,
) -> None:
    """Serve the Dagster UI for a study, and keep the study current for as long as it runs."""
    store = Store.at(study)
    store.require_study()
    store.manifest()  # refuses a newer format
    _require_free(port)

    from tagspread.cli.page_server import serving_pages
    from tagspread.dagster_project.instance import home_of, open_instance
    from tagspread.settings.file import read_settings

    home = home_of(store, read_settings(store.settings_file))
    if not home.exists():
        with sole_writer(store, INSTANCE_WAIT_SECONDS):
            open_instance(home).dispose()
    typer.echo(f"Starting the Dagster UI at http://{LOOPBACK}:{port}. Ctrl-C stops it.", err=True)
    # `dagster dev` suggests `dg dev` in a warning, which is no use to someone who runs neither.
    command = [sys.executable, "-W", "ignore", "-m", "dagster", "dev", "--log-level", "warning"]
    command += [
        "--workspace",
        str(_name_study(store, home)),
        "--host",
        LOOPBACK,
        "--port",
        str(port),
    ]
    with serving_pages(store, LOOPBACK) as pages_url:
        variables = {
            "DAGSTER_HOME": str(home),
            STUDY_VARIABLE: str(store.root),
            PAGES_VARIABLE: pages_url,
        }
        raise typer.Exit(_supervise(command, home, os.environ | variables))


def _require_free(port: int) -> None:
    """On a busy port Dagster's daemon would go on running the study, with no UI to show it."""
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise InputError(f"Port {port} cannot be used ({reason}). Give another --port.") from None


def _name_study(store: Store, home: Path) -> Path:
    """A workspace in which the definitions go by the study's name, as the UI then shows."""
    location = {"module_name": DEFINITIONS, "location_name": re.sub(r"\W+", "_", store.root.name)}
    workspace = home / "workspace.json"
    workspace.write_text(json.dumps({"load_from": [{"python_module": location}]}))
    return workspace


def _supervise(command: list[str], folder: Path, variables: dict[str, str]) -> int:
    """Run Dagster until it ends, and pass on any request to stop."""
    # A background job ignores interrupts, and Dagster would inherit that and never stop.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.set_wakeup_fd(-1)  # Dagster may take longer to stop than other commands are given.
    with subprocess.Popen(command, cwd=folder, env=variables) as dagster:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: dagster.terminate())
        return dagster.wait()
