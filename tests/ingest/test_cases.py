"""Invented files in the shapes that collectors and researchers save, with the right values."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from tagspread.errors import InputError
from tests.ingest.studies import PAIRS
from tests.manual.pages import ROOT, blocks

CASES = Path(__file__).parent / "cases"
PLATFORMS = CASES / "platforms"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
ANA, BO = "did:plc:anaanaanaanaanaanaanaana", "did:plc:bobbobbobbobbobbobbobbob"
TOTALS = """
    select count(*), count(distinct author_id), count_if(kind = 'repost'),
        strftime(min(posted_at), '%Y-%m-%dT%H:%M:%SZ'), (select count(*) from post_tags),
        (select list(distinct tag order by tag) from post_tags)
    from posts
"""
POSTS = """
    select author_id, strftime(posted_at, '%Y-%m-%d %H:%M'), reposted_author_id,
        (select string_agg(tag, ' ') from post_tags t where t.post_id = p.post_id)
    from posts p order by posted_at, post_id
"""


def advised_settings(name):
    """What the file's error says to add, if it has one: an owner, or the manual's SELECT."""
    if name == "ana_x_tweets.csv":
        return {"owners": {name: "ana_x"}}
    examples = (b.text for b in blocks(ROOT / "docs" / "inputs.md") if b.language == "toml")
    selects = next(tomllib.loads(text) for text in examples if "[inputs.select]" in text)
    select = selects["inputs"]["select"].get(name)
    return {"select": {name: select}} if select else {}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_loads_right_as_it_is_or_with_the_advice_in_its_error(ingest, name):
    expected, settings = EXPECTED[name], advised_settings(name)
    given = {expected["role"]: CASES / name}
    for section in settings:
        with pytest.raises(InputError, match=rf"{name}.*\[inputs.{section}\]"):
            ingest(**given)
    result = ingest(**given, **settings)
    if expected["role"] == "posts":
        names = ("posts", "authors", "reposts", "earliest", "post_tags", "tags")
        found = dict(zip(names, result.rows(TOTALS)[0], strict=True))
    else:
        edge, pairs = expected["sample_edge"], result.rows(PAIRS)
        found = {"follows": len(pairs), "sample_edge": tuple(edge.values()) in pairs and edge}
    assert {key: found.get(key, expected["role"]) for key in expected} == expected
    assert result.counts[3] == 0


@pytest.mark.parametrize(
    ("name", "posts", "remark"),
    [
        (
            "minet_bluesky.csv",
            [
                (ANA, "2024-05-01 10:00", None, "kites"),
                (ANA, "2024-05-01 11:00", None, "kites"),
                (BO, "2024-05-01 13:00", ANA, "kites"),
            ],
            "user_did as author_id",
        ),
        (
            "bluesky_times.jsonl",
            [(ANA, "2024-05-01 10:00", None, "kites"), (BO, "2024-05-01 10:05", ANA, "kites")],
            "imported from elsewhere",
        ),
        (
            "bluesky_facets.jsonl",
            [(ANA, "2023-09-01 10:00", None, "kites"), (ANA, "2023-09-01 11:00", None, "kites")],
            "2 posts",
        ),
        ("minet_quote.csv", [("12", "2024-05-01 11:56", None, None)] * 2, "2 posts"),
        ("v2_edits.jsonl", [("11", "2024-05-01 10:01", None, "kites")], "2 duplicates"),
        ("v2_long_without_note.jsonl", [("11", "2024-05-01 10:00", None, None)], "cut short"),
        ("jetstream_v2.jsonl", [(ANA, "2026-09-01 10:00", None, "kites")], "1 notice"),
        ("gnip_activity.jsonl", [("11", "2016-05-01 10:00", None, "kites")], "0 notices"),
    ],
    ids=lambda value: value if str(value).endswith(("csv", "jsonl")) else "",
)
def test_what_the_platforms_allow_is_read_as_they_mean_it(ingest, name, posts, remark):
    result = ingest(PLATFORMS / name)
    assert result.rows(POSTS) == posts
    assert remark in result.notes


def test_hashtags_in_other_scripts_are_whole(ingest):
    tags = ingest(PLATFORMS / "text_tags.csv").column("select tag from post_tags order by post_id")
    lines = (PLATFORMS / "text_tags.csv").read_text(encoding="utf-8").splitlines()
    assert tags == [line.partition("#")[2] for line in lines[1:8]]


def test_mastodons_export_finds_followees_on_its_own_server(ingest):
    folder = PLATFORMS / "mastodon_csv"
    result = ingest(folder / "statuses.jsonl", folder / "ana_following_accounts.csv")
    assert result.rows(PAIRS) == [("1", "2"), ("1", "3")]


def test_two_mastodon_servers_are_refused_until_they_are_read_by_address(ingest, tmp_path):
    shutil.copytree(PLATFORMS / "mastodon_two_servers", tmp_path / "toots")
    with pytest.raises(InputError, match=r'several Mastodon servers.*author_id = "account.url"'):
        ingest("toots")
    result = ingest("toots", columns={"toots": {"post_id": "uri", "author_id": "account.url"}})
    assert result.rows(POSTS) == [
        ("https://one.example/@ana", "2024-05-01 10:00", None, "kites"),
        ("https://two.example/@zed", "2024-05-01 11:00", None, "kites"),
    ]
