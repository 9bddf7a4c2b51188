"""A collection as a study's input: through the command line and through Dagster."""

from datetime import UTC, datetime

import dagster as dg
import pytest

from benchmarks.invented_bluesky import FOLLOW, POST, at
from tagspread import open_study
from tagspread.cli.run import update_study
from tagspread.dagster_project.definitions import defs
from tagspread.errors import InputError
from tests.collect.studies import records_of


def rows(path, query):
    with open_study(path).connect() as connection:
        return sorted(connection.execute(query).fetchall())


def test_the_raw_files_become_the_tables_and_a_deleted_text_leaves_them(study, network, people):
    ana, bob, _, _, eve = people
    regret, repost = bob.post("a regret #oops", 4), ana.repost(eve.post("aside #owls", 1), 5)
    for odd in (
        {"text": 7},
        {"facets": "none", "tags": {}},
        {"text": "\0", "reply": [], "embed": 1},
    ):
        bob.put(POST, {"createdAt": at(6), **odd})
    uris = [(uri,) for uri, _ in records_of(*people[:4])]
    study.collect("ana.test")
    update_study(study.path, until="posts")
    assert any(path.suffix == ".parquet" for path in study.files_with("a regret"))

    bob.delete(regret)
    ana.delete(next(iter(ana.uris(FOLLOW))))
    study.collect()
    network.log.clear()
    update_study(study.path, until="posts")
    assert network.log == []
    assert study.files_with("a regret") == []
    assert rows(study.path, "select post_id from posts") == uris
    tags = rows(study.path, "select tag, post_id from post_tags where tag <> 'kites'")
    assert tags == [("oops", regret), ("owls", repost)]
    assert rows(study.path, "select user_id, followees from egos") == [(ana.did, 3)]
    assert (bob.did, "bob.test") in rows(study.path, "select user_id, handle from users")
    spells = "select followee_id, epoch(followed_at) from follows where unfollowed_at is not null"
    assert rows(study.path, spells) == [(bob.did, datetime(2025, 3, 3, tzinfo=UTC).timestamp())]


def test_the_schedule_collects_and_then_reads_what_is_new(study, people, monkeypatch):
    study.collect("ana.test")
    update_study(study.path, until="posts")
    people[1].post("overnight", 9)
    monkeypatch.setenv("TAGSPREAD_STUDY", str(study.path))
    definitions = defs()
    job = definitions.resolve_job_def(definitions.resolve_schedule_def("daily_update").job_name)
    job.execute_in_process(asset_selection=[dg.AssetKey("collected_files"), dg.AssetKey("posts")])
    assert ("overnight",) in rows(study.path, "select text from posts where text is not null")


def test_repository_files_are_an_input_format_and_a_cut_one_is_named(tmp_path, study, people):
    for account in people:
        (tmp_path / f"{account.handle}.car").write_bytes(account.car())
    study.set()
    cars = [str(tmp_path / "*.car")]
    update_study(study.path, posts=cars, follows=cars, until="posts")
    assert rows(study.path, "select post_id from posts") == [(u,) for u, _ in records_of(*people)]
    assert rows(study.path, "select count(followed_at) from follows") == [(4,)]
    (tmp_path / "cut.car").write_bytes(people[0].car()[:-9])
    with pytest.raises(InputError, match=r"cut\.car is cut off"):
        update_study(study.path, until="posts")
