import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from tagspread import open_study
from tests.warehouse import toy
from tests.warehouse.test_reruns import SUMS, query, query_catalogue

READER = """
import pathlib, sys, duckdb, tagspread
root, sums, way = pathlib.Path(sys.argv[1]), sys.argv[2], sys.argv[3]
connect = {
    "api": lambda: tagspread.open_study(root).connect(),
    "file": lambda: duckdb.connect(root / "warehouse.duckdb", read_only=True),
}[way]
held, seen = connect(), set()
print("ready", flush=True)
while not (root / "stop").exists():
    assert held.execute(sums).fetchall() == [(1, 1)]
    with connect() as connection:
        [(numbers, shifted)] = connection.execute(sums).fetchall()
    assert numbers == shifted
    seen.add(numbers)
print(len(seen))
"""


def test_readers_see_no_error_and_no_mix_through_25_publishes(tmp_path):
    toy.run(tmp_path, "1")
    readers = [
        subprocess.Popen(
            [sys.executable, "-c", READER, tmp_path, SUMS, way], stdout=subprocess.PIPE, text=True
        )
        for way in ("api", "file")
    ]
    try:
        assert [reader.stdout.readline() for reader in readers] == ["ready\n"] * 2
        for number in range(2, 27):
            toy.run(tmp_path, str(number))
    finally:
        (tmp_path / "stop").touch()
        generations_seen = [reader.communicate()[0] for reader in readers]
    assert [reader.returncode for reader in readers] == [0, 0]
    assert min(map(int, generations_seen)) > 4


def test_analyst_who_writes_to_the_catalogue_blocks_and_spoils_nothing(tmp_path):
    toy.run(tmp_path, "1")
    with duckdb.connect(tmp_path / "warehouse.duckdb") as analyst:
        assert query(tmp_path) == [(1, 1)]
        toy.run(tmp_path, "2")
        analyst.execute("create or replace view numbers as select 99 as value")
        assert query_catalogue(tmp_path) == [(2, 2)]


def test_connection_keeps_its_run_while_the_study_shows_the_latest(tmp_path):
    toy.run(tmp_path, "1")
    study = open_study(tmp_path)
    connection = study.connect()
    for number in range(2, 8):
        toy.run(tmp_path, str(number))
    assert connection.execute(SUMS).fetchall() == [(1, 1)]
    assert study.table("numbers").to_pydict() == {"value": [7]}


def test_runs_started_together_take_turns(tmp_path):
    toy.run(tmp_path, "1")
    (tmp_path / "numbers.txt").write_text("2")
    with ThreadPoolExecutor(2) as threads:
        built = list(threads.map(toy.run, [tmp_path] * 2))
    assert sorted(built) == [[], toy.NAMES]


def test_folder_without_results_says_what_to_do(tmp_path):
    with pytest.raises(ValueError, match="not a study"):
        open_study(tmp_path)
    toy.create_study(tmp_path)
    with pytest.raises(ValueError, match="no results yet"):
        open_study(tmp_path)
