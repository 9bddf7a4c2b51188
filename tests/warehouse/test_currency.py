"""Which tables count as current, and what the published page says of itself."""

from dataclasses import replace

import pytest

from tagspread import open_study
from tagspread.errors import InputError
from tagspread.warehouse.store import Store
from tests.warehouse import toy
from tests.warehouse.test_reruns import query, query_catalogue

NOT_CURRENT = "select table_name, outdated_because from table_status where not is_current"


def page(root):
    return (root / "page.html").read_text()


def test_changed_setting_outdates_tables_before_any_run_and_they_stay_readable(tmp_path):
    toy.run(tmp_path, "1 2")
    (tmp_path / "study.toml").write_text("windows.days = 3")
    reason = "the setting windows.days changed from 7.0 to 3.0"
    assert open_study(tmp_path).outdated() == {"scaled": reason}
    assert query(tmp_path, NOT_CURRENT) == [("scaled", reason)]
    assert query(tmp_path, "select sum(value) from scaled") == [(21,)]
    (tmp_path / "study.toml").write_text("")
    assert query(tmp_path, NOT_CURRENT) == []


def test_partial_run_that_gives_the_same_rows_still_outdates_what_reads_a_changed_setting(tmp_path):
    toy.run(tmp_path, "1 2")
    (tmp_path / "study.toml").write_text("windows.days = 3")
    toy.run(tmp_path, "2 1", steps=toy.STEPS[:1])
    assert [name for name, _ in query_catalogue(tmp_path, NOT_CURRENT)] == ["scaled"]
    assert query_catalogue(tmp_path, "select sum(value) from stale.scaled") == [(21,)]


def test_tables_come_back_when_the_change_is_undone(tmp_path):
    toy.run(tmp_path, "1 2")
    toy.run(tmp_path, "5", steps=toy.STEPS[:1])
    assert toy.run(tmp_path, "1 2", steps=toy.STEPS[:1]) == []
    assert all(toy.status(tmp_path).values())
    assert query_catalogue(tmp_path) == [(3, 3)]


def test_page_is_kept_and_says_when_it_is_outdated(tmp_path):
    toy.run(tmp_path, "1")
    assert f"Study <b>{tmp_path.name}</b>" in page(tmp_path)
    assert "outdated" not in page(tmp_path)
    toy.run(tmp_path, "2", steps=toy.STEPS[:1])
    assert "outdated:</b> the table numbers changed" in page(tmp_path)
    assert "<main>7</main>" in page(tmp_path)
    toy.run(tmp_path, steps=toy.STEPS[-1:])
    assert "outdated" not in page(tmp_path)
    assert "<main>14</main>" in page(tmp_path)
    with pytest.raises(InputError):
        toy.run(tmp_path, "x")
    assert "outdated:</b> the input files changed" in page(tmp_path)


def test_run_of_the_papers_leaves_outdated_tables_of_the_study_in_place(tmp_path):
    toy.run(tmp_path, "1 2")
    toy.run(tmp_path, "5", steps=[toy.PAPER])
    assert query_catalogue(tmp_path) == [(3, 3)]
    assert {name for name, current in toy.status(tmp_path).items() if current} == {"trials"}


def test_reworded_description_is_published_with_no_rebuild_and_no_run_in_the_history(
    tmp_path, monkeypatch
):
    toy.run(tmp_path, "1")
    first = replace(toy.STEPS[0], makes=(replace(toy.NUMBERS, description="Reworded."),))
    monkeypatch.setattr(toy, "STEPS", [first, *toy.STEPS[1:]])
    monkeypatch.setattr("tagspread.warehouse.writer.program_version", lambda: "edited")
    assert toy.run(tmp_path, steps=toy.STEPS) == []
    comment = "select comment from duckdb_views() where view_name = 'numbers'"
    assert query(tmp_path, comment) == [("Reworded.",)]
    assert open_study(tmp_path).table("runs").num_rows == 1


def test_reader_notices_that_the_code_has_changed(tmp_path, monkeypatch):
    toy.run(tmp_path, "1")
    monkeypatch.setattr("tagspread.warehouse.currency.program_version", lambda: "upgraded")
    assert all(toy.status(tmp_path).values())
    monkeypatch.setattr("tagspread.warehouse.versions.library_versions", lambda: {"numpy": "9"})
    assert not any(toy.status(tmp_path).values())


def test_manifest_cannot_make_a_reader_import_or_call_other_code(tmp_path):
    toy.run(tmp_path, "1")
    manifest = tmp_path / "store" / "manifest.json"
    manifest.write_text(manifest.read_text().replace(f"{toy.__name__}.numbers_version", "os.link"))
    assert "os.link is not a function that watches" in open_study(tmp_path).outdated()["numbers"]


def test_erasure_deletes_every_earlier_result(tmp_path):
    for numbers in ("1", "2"):
        toy.run(tmp_path, numbers)
    store = Store.at(tmp_path)
    store.request_erasure()
    toy.run(tmp_path, "3", steps=toy.STEPS[:1])
    toy.run(tmp_path)
    assert len(list(store.steps.glob("*/*"))) == len(store.manifest()["steps"])
    toy.run(tmp_path, "4")
    assert len(store.generation_folders()) == 2
