"""A store that has lost files is mended from what is whole."""

import shutil

import pytest

from tagspread import open_study
from tagspread.cli.sql import sql
from tagspread.errors import InputError
from tagspread.warehouse.store import Store
from tests.warehouse import toy
from tests.warehouse.test_reruns import query, query_catalogue


def delete(path):
    path.unlink()


def empty(path):
    path.write_bytes(b"")


def truncate(path):
    path.write_bytes(path.read_bytes()[:-20])


def overwrite(path):
    content = path.read_bytes()
    path.write_bytes(content[:10] + bytes(20) + content[30:])


@pytest.fixture
def study(tmp_path):
    for numbers in ("1", "2", "3 4"):
        toy.run(tmp_path, numbers)
    return tmp_path


def stored(root, step, name):
    return root / "store" / Store.at(root).manifest()["steps"][step]["folder"] / name


def mend(root):
    """Run again, and give what was rebuilt and said. The history must be whole afterwards."""
    built = toy.Built()
    toy.run(root, built=built)
    assert query(root) == query_catalogue(root) == [(7, 7)]
    runs = open_study(root).table("runs")["steps"].to_pylist()
    assert runs[:3] == [toy.NAMES] * 3
    again = toy.Built()
    assert (toy.run(root, built=again), again.warnings) == ([], [])
    return built.steps, " ".join(built.warnings)


@pytest.mark.parametrize("damage", [delete, empty, truncate])
def test_lost_manifest_is_restored(study, damage):
    damage(study / "store" / "manifest.json")
    rebuilt, said = mend(study)
    assert rebuilt == []
    assert "manifest.json was missing or damaged" in said


def test_reader_needs_no_manifest(study):
    empty(study / "store" / "manifest.json")
    assert query(study) == [(7, 7)]


def test_history_outlives_every_manifest(study):
    delete(study / "store" / "manifest.json")
    shutil.rmtree(study / "store" / "generations")
    rebuilt, said = mend(study)
    assert rebuilt == []
    assert "history is put together" in said


@pytest.mark.parametrize("damage", [delete, truncate])
def test_history_outlives_the_loss_of_one_of_its_files(study, damage):
    damage(stored(study, "provenance", "runs/part-00000.parquet"))
    assert query(study) == [(7, 7)]
    assert "history is put together" in mend(study)[1]
    assert open_study(study).table("runs").num_rows == 3


@pytest.mark.parametrize("damage", [delete, empty, truncate, overwrite])
def test_damaged_table_is_made_again(study, damage):
    damage(stored(study, "shifted", "shifted/part-00000.parquet"))
    rebuilt, said = mend(study)
    assert rebuilt == ["shifted"]
    assert "shifted are missing or damaged" in said


def test_reader_is_told_of_a_damaged_table_and_can_read_the_others(study, capsys):
    truncate(stored(study, "shifted", "shifted/part-00000.parquet"))
    assert open_study(study).table("numbers").num_rows == 2
    assert toy.status(study) == {"numbers": True, "shifted": False, "scaled": False}
    with pytest.raises(InputError):
        sql(study, "from shifted")
    assert "shifted are missing or damaged" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["page.html", "warehouse.duckdb"])
def test_deleted_page_or_catalogue_comes_back(study, name):
    delete(study / name)
    assert mend(study)[0] == []
    assert (study / name).exists()
