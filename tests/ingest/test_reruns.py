"""Files come, change and go, and only what is new is parsed."""

import hashlib
import os
import random
import shutil

import pyarrow.parquet as pq
import pytest

from tagspread.collect import COLLECTION_FOLDER
from tagspread.errors import InputError
from tagspread.ingest import cache, parsing, slices
from tagspread.ingest.discovery import find_inputs, inputs_version
from tagspread.settings import Settings
from tagspread.settings.inputs import InputSettings
from tests.ingest.studies import json_lines, run_ingest, table, tweet


@pytest.fixture
def opened(monkeypatch):
    """The labels of the files that are parsed."""
    labels, recognise = [], parsing.recognise

    def spy(source, *rest):
        labels.append(source.label)
        return recognise(source, *rest)

    monkeypatch.setattr(parsing, "recognise", spy)
    return labels


def entries(study):
    return list(study.glob("store/cache/ingest/*"))


def test_only_new_and_changed_files_are_parsed(ingest, write, opened):
    for day in range(5):
        write(f"in/{day}.jsonl", json_lines(tweet(day)))
    ingest("in")
    opened.clear()
    write("in/5.jsonl", json_lines(tweet(5)))
    write("in/0.jsonl", json_lines(tweet(6)))
    result = ingest("in", egos=["1"], max_rejected_share=0.5)
    assert sorted(opened) == ["in/0.jsonl", "in/5.jsonl"]
    assert result.column("select post_id from posts") == list("123456")


def test_a_change_is_seen_even_if_size_and_time_are_kept(ingest, write, tmp_path):
    path = tmp_path / write("t.jsonl", json_lines(tweet(1)))
    ingest("t.jsonl")
    before = path.stat()
    write("t.jsonl", json_lines(tweet(2)))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ingest("t.jsonl").column("select post_id from posts") == ["2"]


def test_a_file_that_is_still_being_written_loads_and_is_completed_later(ingest, write):
    write("in/old.jsonl", json_lines(tweet(1)))
    whole = json_lines(tweet(2), tweet(3))
    for size, posts in ((30, 1), (len(whole) - 30, 2), (len(whole), 3)):
        write("in/today.jsonl", whole[:size])
        assert ingest("in", max_rejected_share=0).counts[0] == posts


def test_bytes_appended_during_a_run_are_left_for_the_next(ingest, write, tmp_path, monkeypatch):
    first, parse_files = json_lines(tweet(1)), cache.parse_files

    def while_growing(*arguments):
        with (tmp_path / "t.jsonl").open("a") as file:
            file.write(json_lines(tweet(2)))
        return parse_files(*arguments)

    monkeypatch.setattr(cache, "parse_files", while_growing)
    files = ingest(write("t.jsonl", first)).rows("select records, bytes, sha256 from input_files")
    assert files == [(1, len(first), hashlib.sha256(first.encode()).hexdigest())]


def test_after_any_changes_the_results_are_those_of_a_fresh_study(tmp_path, write):
    rng, folder = random.Random(1), tmp_path / "in"
    write("in/first.jsonl", json_lines(tweet(0)))
    header = "post_id,author_id,posted_at,text,reposted_post_id"
    for _ in range(7):
        name = f"in/{rng.randrange(4)}.csv"
        if (tmp_path / name).exists() and rng.random() < 0.5:
            (tmp_path / name).unlink()
        else:
            ids = rng.sample(range(1, 12), 4)
            rows = (
                f"{n},{n % 3},2024-05-01 10:{n:02},#t{rng.random():.0%},{n // 8 or ''}" for n in ids
            )
            write(name, table(*rows, header=header))
        zone = rng.choice(["UTC", "UTC", "UTC", "Asia/Tokyo"])
        kept = run_ingest(tmp_path / "kept", folder, time_zone=zone)
        fresh = run_ingest(tmp_path / "fresh", folder, time_zone=zone)
        shutil.rmtree(tmp_path / "fresh")
        assert kept.versions(*kept.record["tables"]) == fresh.versions(*fresh.record["tables"])
        assert len(entries(tmp_path / "kept")) <= len(list(folder.iterdir()))


def test_what_a_killed_run_leaves_in_the_cache_is_discarded(ingest, write, tmp_path):
    before = ingest(write("t.jsonl", json_lines(tweet(1), tweet(2)))).versions()
    [entry] = entries(tmp_path)
    shutil.copytree(entry, entry.with_name("run-twice"))
    shutil.copytree(entry, entry.with_name("no-manifest"), ignore=shutil.ignore_patterns("*.json"))
    cut = shutil.copytree(entry, entry.with_name("0-half-deleted"))
    (cut / "0.parquet").write_bytes(b"")
    result = ingest("t.jsonl")
    assert (result.versions(), result.counts) == (before, (2, 0, 0, 0))
    assert len(entries(tmp_path)) == 1


def test_inputs_are_left_alone_and_the_studys_own_files_are_no_input(ingest, write, tmp_path):
    path = tmp_path / write("it's [é]/t.jsonl", json_lines(tweet(1)))
    for name in ("study.toml", "report.html", ".hidden.csv", "next.jsonl.part"):
        write(name, "x")
    before = path.stat().st_ctime_ns
    ingest(".")
    for pattern in (".", "**/*", "it's [é]"):
        files = find_inputs(InputSettings(posts=[pattern]), tmp_path)
        assert [file.label for file in files] == ["it's [é]/t.jsonl"]
    assert path.stat().st_ctime_ns == before


def test_the_version_of_the_inputs_follows_the_files(write, tmp_path):
    settings = Settings(inputs={"posts": ["in"]})
    with pytest.raises(InputError, match="in: no such file or folder"):
        inputs_version(settings, tmp_path)
    versions = []
    for name, content in (("in/a", "1"), ("in/b", "1"), ("in/a", "12"), ("elsewhere", "1")):
        write(name, content)
        versions.append(inputs_version(settings, tmp_path))
    assert len(set(versions)) == 3
    assert versions[-1] == versions[-2]


def test_tables_written_in_slices_have_the_same_rows(ingest, write, monkeypatch):
    write("t.jsonl", json_lines(*(tweet(n % 40, n % 40 % 7, tags=[f"t{n}"]) for n in range(50))))
    write("f.csv", table(*(f"{n % 7},{n}" for n in range(7, 40)), header="follower,followee"))
    queries = [f"from {name} order by all" for name in ("posts", "post_tags", "follows", "egos")]
    whole = ingest("t.jsonl", "f.csv")
    expected = list(map(whole.rows, queries))
    monkeypatch.setattr(slices, "ROWS_PER_SLICE", 15)
    sliced = ingest("t.jsonl", "f.csv", threads=2)
    assert len(sliced.engine.tables["posts"]) == 3
    assert list(map(sliced.rows, queries)) == expected


def test_what_the_collector_erases_from_its_files_leaves_the_cache(ingest, write, tmp_path):
    write(f"{COLLECTION_FOLDER}/1.jsonl", json_lines(tweet(1), tweet(2, text="secret")))
    write(f"{COLLECTION_FOLDER}/2.jsonl", json_lines(tweet(3)))
    ingest(COLLECTION_FOLDER)
    write(f"{COLLECTION_FOLDER}/1.jsonl", json_lines(tweet(1)))
    ingest(COLLECTION_FOLDER)
    files = [file for entry in entries(tmp_path) for file in entry.glob("*.parquet")]
    assert [text for file in files for text in pq.read_table(file)["text"].to_pylist()] == [
        "hello"
    ] * 2
