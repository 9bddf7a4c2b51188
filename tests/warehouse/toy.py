"""A pipeline of a few tiny steps, on which the storage is tested without the science."""

import os
import signal
import sys
import time
import uuid

import pyarrow as pa

from tagspread import open_study
from tagspread.assets.provenance import Provenance
from tagspread.errors import InputError
from tagspread.warehouse.creation import create_study
from tagspread.warehouse.declaration import Check, Column, Table
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.step import Step
from tagspread.warehouse.store import Store
from tagspread.warehouse.writer import open_writer

VALUE = Column("value", "integer", "A number.")
NUMBERS = Table("numbers", "What the file lists.", ("value",), (VALUE,))
SHIFTED = Table(
    "shifted",
    "Each number plus the seed.",
    ("value",),
    (VALUE,),
    (Check("positive", "Values are positive.", violation="value <= 0"),),
)
SCALED = Table("scaled", "Each shifted number times the window's days.", ("value",), (VALUE,))
TRIALS = Table("trials", "The seed.", ("value",), (VALUE,))


def read_numbers(build):
    words = (build.root / "numbers.txt").read_text().split()
    if not all(word.lstrip("-").isdigit() for word in words):
        raise InputError("numbers.txt holds a word")
    build.write(NUMBERS, pa.table({"value": [int(word) for word in words]}))


def shift(build):
    select = "select value + $seed as value from numbers"
    build.part(SHIFTED).write_select(build.db, select, {"seed": build.settings.seed})


def scale(build):
    while (build.root / "pause").exists():
        (build.root / "paused").touch()
        time.sleep(0.05)
    if (build.root / "fail").exists():
        raise InputError("scaling was made to fail")
    select = "select value * $days as value from shifted"
    build.part(SCALED).write_select(build.db, select, {"days": build.settings.windows.days})


def write_page(build):
    [(total,)] = build.db.connection.execute("select sum(value) from scaled").fetchall()
    (build.folder / "page.html").write_text(f"<h1>Total</h1><main>{total}</main>")


def experiment(build):
    build.write(TRIALS, pa.table({"value": [build.settings.seed]}))


def numbers_version(settings, root):
    return (root / "numbers.txt").read_text()


STEPS = [
    Step(read_numbers, "numbers", "toy", (NUMBERS,), watches=numbers_version),
    Step(shift, "shifted", "toy", (SHIFTED,), needs=(NUMBERS,), settings=("seed",)),
    Step(scale, "scaled", "toy", (SCALED,), needs=(SHIFTED,), settings=("windows",)),
    Step(write_page, "page", "toy", (), needs=(SCALED,), shows="page.html"),
]
PAPER = Step(experiment, "trials", "toy", (TRIALS,), settings=("seed",), daily=False)
NAMES = [step.name for step in STEPS]


class Built(Progress):
    def __init__(self):
        self.steps, self.warnings = [], []

    def warn(self, text):
        self.warnings.append(text)

    def finished(self, record, reused):
        self.steps += [] if reused else [record["step"]]


def writer_of(root, progress=None):
    return open_writer(Store.at(root), [*STEPS, PAPER], progress or Built(), Provenance())


def run(root, numbers=None, steps=STEPS, built=None):
    """Bring the study up to date, and say which steps were computed."""
    create_study(root)
    if numbers is not None:
        (root / "numbers.txt").write_text(numbers)
    built, run_id = built or Built(), str(uuid.uuid4())
    with writer_of(root, built) as writer:
        for step in steps:
            writer.build(step, run_id)
        writer.publish(run_id)
    return built.steps


def status(root):
    """Whether each table is current, as `table_status` says."""
    rows = open_study(root).table("table_status").to_pylist()
    return {row["table_name"]: row["is_current"] for row in rows}


def run_until_killed(root, numbers, operations):
    """Die, with no clean-up, just before that many changes to the file system have been made."""
    left = iter(range(operations, -1, -1))

    def count(event, arguments):
        changes = event in {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.symlink"}
        if changes and next(left) == 0:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)
    run(root, numbers)
