"""A pipeline of three tiny steps, on which the storage is tested without the science."""

import os
import signal
import sys
import uuid

import pyarrow as pa

from tagspread.cli.run import create_study
from tagspread.errors import InputError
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


def read_numbers(build):
    words = (build.root / "numbers.txt").read_text().split()
    if not all(word.lstrip("-").isdigit() for word in words):
        raise InputError("numbers.txt holds a word")
    build.write(NUMBERS, pa.table({"value": [int(word) for word in words]}))


def shift(build):
    select = "select value + $seed as value from numbers"
    build.part(SHIFTED).write_select(build.db, select, {"seed": build.settings.seed})


def write_page(build):
    (build.folder / "page.html").write_text(str(build.db.count("shifted")))


STEPS = [
    Step(
        read_numbers,
        "numbers",
        "toy",
        (NUMBERS,),
        watches=lambda _, root: (root / "numbers.txt").read_text(),
    ),
    Step(shift, "shifted", "toy", (SHIFTED,), needs=(NUMBERS,), settings=("seed",)),
    Step(write_page, "page", "toy", (), needs=(SHIFTED,), shows="page.html"),
]


class Built(Progress):
    def __init__(self):
        self.steps = []

    def finished(self, record, reused):
        self.steps += [] if reused else [record["step"]]


def run(root, numbers=None, steps=STEPS):
    """Bring the study up to date, and say which steps were computed."""
    create_study(root)
    if numbers is not None:
        (root / "numbers.txt").write_text(numbers)
    built, run_id = Built(), str(uuid.uuid4())
    with open_writer(Store.at(root), STEPS, built) as writer:
        for step in writer.outdated(steps):
            writer.build(step, run_id)
        writer.publish(run_id)
    return built.steps


def run_until_killed(root, numbers, operations):
    """Die, with no clean-up, just before that many changes to the file system have been made."""
    left = iter(range(operations, -1, -1))

    def count(event, arguments):
        changes = event in {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.symlink"}
        if changes and next(left) == 0:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)
    run(root, numbers)
