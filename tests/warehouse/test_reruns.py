import json
import multiprocessing
import os
import shutil
from dataclasses import replace

import duckdb
import pytest

from tagspread import open_study
from tagspread.errors import InputError, StudyBusyError
from tagspread.warehouse.database import literal
from tagspread.warehouse.locks import sole_writer
from tagspread.warehouse.step_runs import FailedCheckError
from tagspread.warehouse.store import Store
from tests.warehouse import toy

SUMS = "select (select sum(value) from numbers), (select sum(value) from shifted)"


def query(root, sql=SUMS):
    with open_study(root).connect() as connection:
        return connection.execute(sql).fetchall()


def query_catalogue(root, sql=SUMS):
    with duckdb.connect(root / "warehouse.duckdb", read_only=True) as connection:
        return connection.execute(sql).fetchall()


def test_rerun_redoes_only_what_has_changed(tmp_path):
    assert toy.run(tmp_path, "1 2") == toy.NAMES
    assert toy.run(tmp_path) == []
    assert toy.run(tmp_path, "2 1") == ["numbers"]
    (tmp_path / "study.toml").write_text("seed = 10\n[windows]\ndays = 3")
    assert toy.run(tmp_path) == ["shifted", "scaled", "page"]
    assert query(tmp_path) == query_catalogue(tmp_path) == [(3, 23)]


@pytest.mark.parametrize(
    ("numbers", "error", "message"),
    [
        ("x", InputError, "word"),
        ("-4", FailedCheckError, "positive"),
        ("5 5", FailedCheckError, "unique_key"),
    ],
)
def test_failed_run_keeps_the_last_results(tmp_path, numbers, error, message):
    toy.run(tmp_path, "1 2")
    with pytest.raises(error, match=message):
        toy.run(tmp_path, numbers)
    assert query(tmp_path) == query_catalogue(tmp_path) == [(3, 3)]


def test_partial_run_moves_what_it_outdates_to_the_stale_schema(tmp_path):
    toy.run(tmp_path, "1 2")
    toy.run(tmp_path, "7", steps=toy.STEPS[:1])
    assert query_catalogue(tmp_path, "select sum(value) from stale.shifted") == [(3,)]
    assert "shifted" not in open_study(tmp_path).tables
    assert toy.status(tmp_path) == {"numbers": True, "shifted": False, "scaled": False}
    toy.run(tmp_path)
    assert query(tmp_path) == [(7, 7)]


def test_step_builds_what_it_needs(tmp_path):
    assert toy.run(tmp_path, "1", steps=toy.STEPS[1:2]) == ["numbers", "shifted"]


def test_step_cannot_read_a_setting_that_its_fingerprint_lacks(tmp_path, monkeypatch):
    steps = [toy.STEPS[0], replace(toy.STEPS[1], settings=())]
    monkeypatch.setattr(toy, "STEPS", steps)
    with pytest.raises(AttributeError, match="seed"):
        toy.run(tmp_path, "1", steps)


def test_runs_record_their_settings_and_versions(tmp_path):
    toy.run(tmp_path, "1")
    (tmp_path / "study.toml").write_text("seed = 4")
    toy.run(tmp_path)
    first, second = open_study(tmp_path).table("runs").to_pylist()
    assert (first["seed"], second["seed"], second["steps"]) == (0, 4, ["shifted", "scaled", "page"])
    assert json.loads(second["settings"])["windows"] == {"days": 7}
    assert json.loads(second["versions"])["duckdb"] == duckdb.__version__


def test_descriptions_are_duckdb_comments(tmp_path):
    toy.run(tmp_path, "1")
    comment = "select comment from duckdb_columns() where table_name = 'numbers'"
    assert query(tmp_path, comment) == query_catalogue(tmp_path, comment) == [("A number.",)]


def test_number_of_files_is_flat_over_reruns(tmp_path):
    counts = []
    for number in range(1, 12):
        toy.run(tmp_path, str(number))
        counts.append(len(list(tmp_path.rglob("*"))))
    assert len(set(counts[3:])) == 1


def test_newer_format_is_refused_and_left_alone(tmp_path):
    toy.run(tmp_path, "1")
    manifest = tmp_path / "store" / "manifest.json"
    manifest.write_text(newer := json.dumps({"format": 99}))
    for use in (toy.run, open_study):
        with pytest.raises(InputError, match="format 99"):
            use(tmp_path)
    assert manifest.read_text() == newer


def test_second_writer_gives_up_with_a_message(tmp_path):
    toy.run(tmp_path, "1")
    (tmp_path / "study.toml").write_text("schedule.wait_minutes = 0")
    with sole_writer(Store.at(tmp_path)), pytest.raises(StudyBusyError, match="Another run"):
        toy.run(tmp_path)


@pytest.mark.parametrize("keep_links", [True, False])
def test_copied_study_never_reads_the_original(tmp_path, keep_links):
    original, copy = tmp_path / "a", tmp_path / 'l\'été "2" [x]*/value=9'
    toy.run(original, "1 2")
    shutil.copytree(original, copy, symlinks=keep_links)
    with duckdb.connect() as other, pytest.raises(duckdb.Error, match="moved or copied"):  # noqa: PT012
        other.execute(f"attach {literal(str(copy / 'warehouse.duckdb'))} as copied (read_only)")
        other.execute("from copied.numbers").fetchall()
    shutil.rmtree(original)
    assert query_catalogue(copy) == [(3, 3)], "nothing has written to it, as in an archive"
    assert query(copy) == query_catalogue(copy) == [(3, 3)]
    assert toy.run(copy) == []
    toy.run(copy, "5")
    assert query_catalogue(copy) == [(5, 5)]


def test_run_killed_at_any_moment_leaves_whole_results(tmp_path):
    for number in range(1, 5):
        toy.run(tmp_path, str(number))
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["tests.warehouse.toy", "tagspread.settings.file"])
    for operations in range(1, 1000, 7):
        old, new = number, number + 1
        process = processes.Process(
            target=toy.run_until_killed, args=(tmp_path, str(new), operations)
        )
        process.start()
        process.join()
        for read in (query_catalogue, query):
            assert read(tmp_path) in ([(old, old)], [(new, new)])
        toy.run(tmp_path, str(number := new))
        assert query_catalogue(tmp_path) == [(new, new)]
        if process.exitcode == 0:
            break
    assert operations > 30


def test_full_disk_leaves_whole_results(tmp_path, monkeypatch):
    toy.run(tmp_path, "1")

    def no_space(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        with pytest.raises(OSError, match="No space"):
            toy.run(tmp_path, "2")
    assert query_catalogue(tmp_path) == [(1, 1)]
    toy.run(tmp_path)
    assert query_catalogue(tmp_path) == [(2, 2)]
