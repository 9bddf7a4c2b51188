"""A study that the first release stored opens whole, and goes on with its history."""

import json
import os
import shutil
import subprocess
import sys

import duckdb
import pytest

from tagspread import open_study
from tagspread.cli.run import update_study
from tagspread.provenance.tables import HISTORY_TABLES
from tagspread.warehouse.store import Store
from tests.pipeline.collector import write_day, write_study

SMALL = "[posterior]\nmax_topics = 1\ndraws = 200\nshuffles = 19\n"
MAKE = """
import json, sys, tagspread
from tagspread.cli.run import update_study
assert tagspread.__file__.startswith(sys.argv[2])
update_study(sys.argv[1])
study = tagspread.open_study(sys.argv[1])
print(json.dumps({name: repr(study.table(name).to_pylist()) for name in study.tables}))
"""


@pytest.fixture(scope="module")
def stored(first_release, tmp_path_factory):
    """The study, and every table's rows as the first release read them."""
    root, source = (
        write_study(tmp_path_factory.mktemp("old"), settings=SMALL),
        first_release / "src",
    )
    # Compiling the old kernels takes longer than running them uncompiled on so small a study.
    variables = os.environ | {"PYTHONPATH": str(source), "NUMBA_DISABLE_JIT": "1"}
    said = subprocess.check_output([sys.executable, "-c", MAKE, root, source], env=variables)
    return root, json.loads(said)


@pytest.fixture
def study(stored, tmp_path):
    return shutil.copytree(stored[0], tmp_path / "study", symlinks=True)


def test_every_table_reads_as_it_did(stored, study):
    opened = open_study(study)
    assert {name: repr(opened.table(name).to_pylist()) for name in opened.tables} == stored[1]
    with duckdb.connect(study / "warehouse.duckdb", read_only=True) as plain:
        assert {name for (name,) in plain.execute("show tables").fetchall()} == stored[1].keys()
    assert (study / "report.html").exists()


def test_rerun_keeps_the_history_and_a_partial_one_loses_no_table(stored, study):
    before = {table: open_study(study).table(table.name).to_pylist() for table in HISTORY_TABLES}
    write_day(study, 3)
    update_study(study, until="posts")
    published = Store.at(study).manifest()["steps"].values()
    assert {table for step in published for table in step["tables"]} >= stored[1].keys()
    update_study(study)
    opened = open_study(study)
    assert set(opened.tables) >= stored[1].keys()
    assert opened.outdated() == {}
    for table, rows in before.items():
        now = opened.table(table.name).select(list(rows[0])).to_pylist()
        assert len(now) > len(rows)
        assert all(row in now for row in rows), table.name
