"""Clocks for the benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    """Seconds on the wall and on the processors. On a busy machine only the latter compare."""

    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:.1f} s ({self.cpu:.1f} s of processor time)"


def timed(work: Callable[[], object]) -> Timing:
    """Do the work once."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return Timing(time.perf_counter() - wall, time.process_time() - cpu)


def time_python(label: str, *arguments: object, **environment: str) -> float:
    """Run Python in a process of its own, print what it cost, and return processor seconds."""
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=log, env=os.environ | environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read())
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    print(
        f"  {label:<24}{time.perf_counter() - started:8.1f} s"
        f"{usage.ru_utime + usage.ru_stime:8.1f} s of processor{kilobytes * 1024 / 1e9:7.2f} GB",
        flush=True,
    )
    return usage.ru_utime + usage.ru_stime
