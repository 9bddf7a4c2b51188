"""Ctrl-C ends work that would otherwise never end, with no traceback."""

import signal
import subprocess
import sys

import pytest

from tests.warehouse import toy

ENDLESS_QUERY = "select sum(hash(range)) from range(1000000000000000)"
# Each prints a line once it is at work. Only the last needs the command line's deadline.
SCRIPT = f"""
import hashlib, sys, threading
from tagspread import cli
from tagspread.settings.operations import ComputeSettings
from tagspread.warehouse.database import Engine
from tagspread.warehouse.workers import run_tasks

def query(_):
    Engine(threads=2).connect().connection.execute({ENDLESS_QUERY!r}).fetchall()

def loop(_):
    while True:
        pass

def compiled(_):
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)

def tasks(task):
    return lambda: run_tasks(ComputeSettings(threads=2), task, range(4), lambda *_: None)

case = sys.argv.pop(1)
if case != "compiled":
    cli.SECONDS_TO_CLEAR_UP = 3600
if case != "sql":
    cli.application = lambda: tasks(globals()[case])
threading.Timer(1, print, ["at work"], {{"flush": True}}).start()
cli.main()
"""


@pytest.mark.parametrize("case", ["query", "loop", "compiled", "sql"])
def test_ctrl_c_ends_the_command_quietly(case, tmp_path):
    toy.run(tmp_path, "1")
    command = [sys.executable, "-c", SCRIPT, case, "sql", tmp_path, ENDLESS_QUERY]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A background job would inherit that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            _, said = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, said.strip()) == (130, b"")
