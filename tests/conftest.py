import fcntl
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """Real timelines, graphs and format samples, which platform terms keep out of the project."""
    folder = os.environ.get("TAGSPREAD_REFERENCE_DATA")
    if not folder:
        pytest.skip(
            "the real reference data are absent; TAGSPREAD_REFERENCE_DATA names their folder"
        )
    return Path(folder)


@pytest.fixture(scope="session")
def tagspread():
    """Runs the command in a process of its own, and fails unless it exits with `code`."""

    def run(*arguments, code=0, **options):
        command = [sys.executable, "-m", "tagspread", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def demo_study(tagspread, tmp_path_factory, worker_id):
    """A finished demo, which all tests share and none may change."""
    base = tmp_path_factory.getbasetemp()
    folder = base if worker_id == "master" else base.parent
    with (folder / "demo.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "demo.out").exists():
            (folder / "demo.out").write_text(tagspread("demo", folder / "demo").stdout)
    return folder / "demo"
