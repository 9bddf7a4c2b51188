import os
import signal
import time
from contextlib import ExitStack

import pytest

from tagspread.cli.run import update_study
from tagspread.cli.terminal import TerminalProgress
from tagspread.errors import TagspreadError
from tests.manual.pages import ROOT, commands
from tests.pipeline.collector import differing_tables, results, write_study
from tests.pipeline.servers import free_port, serving

pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def test_cluster_gives_the_local_tables_though_a_worker_is_killed(tmp_path, monkeypatch):
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = write_study(tmp_path / "local")
    remote = write_study(tmp_path / "remote", settings=f'[compute]\nscheduler = "{address}"')
    with ExitStack() as servers:
        servers.enter_context(serving("dask", "scheduler", "--port", port, *LOOPBACK))
        worker = ["dask", "worker", address, "--nthreads", 1, "--no-nanny", *LOOPBACK]
        victim, _ = (servers.enter_context(serving(*worker)) for _ in range(2))
        update_study(local)

        def kill_amid_the_windows(self, label, done, total):
            if label == "Building windows" and victim.poll() is None:
                time.sleep(0.05)  # for its task to begin
                os.kill(victim.pid, signal.SIGKILL)

        monkeypatch.setattr(TerminalProgress, "advanced", kill_amid_the_windows)
        update_study(remote)
        assert victim.wait() == -signal.SIGKILL
    assert differing_tables(results(local), results(remote)) == []


def test_unreachable_scheduler_is_named(tmp_path):
    address = f"tcp://127.0.0.1:{free_port()}"
    write_study(tmp_path, settings=f'[compute]\nscheduler = "{address}"')
    with pytest.raises(TagspreadError, match=f"No Dask scheduler answers at {address}"):
        update_study(tmp_path)


def test_documented_commands_serve_http_on_loopback_only():
    shown = [words for words in commands(ROOT / "docs" / "operations.md") if words[0] == "dask"]
    assert [words[words.index("--dashboard-address") + 1] for words in shown] == ["127.0.0.1:0"] * 2
