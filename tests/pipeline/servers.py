"""Starting servers on loopback for a test, and waiting for what they do."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, Request, build_opener


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*arguments):
    """A Python module in a process group of its own, which ends with the block."""
    process = subprocess.Popen([sys.executable, "-m", *map(str, arguments)], start_new_session=True)
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_until(condition, seconds=400):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.5)


def fetch(request):
    """The body of an answer from loopback, whatever proxy the environment names."""
    with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
        return response.read()


def graphql(port, query, **variables):
    body = json.dumps({"query": query, "variables": variables}).encode()
    headers = {"Content-Type": "application/json"}
    return json.loads(fetch(Request(f"http://127.0.0.1:{port}/graphql", body, headers)))["data"]


def is_up(port):
    with suppress(OSError):
        return bool(graphql(port, "{assetNodes {id}}")["assetNodes"])
