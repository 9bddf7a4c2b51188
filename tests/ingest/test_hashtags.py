"""The hashtag rules in SQL, against the same rules in plain Python."""

import html
import unicodedata
from itertools import takewhile

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tagspread.ingest.parsing import add_rules
from tagspread.warehouse.database import Engine
from tests.ingest.studies import table

JOINERS = "_\u200c\u200d\ua67e\u05be\u05f3\u05f4～〜゛゜゠・〃\u0f0b\u0f0c·"
PIECES = [
    *"##＃＃ _&…'.-1٣aBéΣσİж日ि\u0301\n😀\u200c·・",
    "&amp;",
    "&#39;",
    "&eacute;",
    "&lt;",
    "://",
]


def is_a(character, *categories):
    return unicodedata.category(character).startswith(categories)


def is_in_tags(character):
    return character in JOINERS or is_a(character, "L", "M", "Nd")


def plain_tags(text, is_repost):
    text, tags = html.unescape(text), set()
    for start, mark in enumerate(text):
        before = text[start - 1] if start else " "
        if mark not in "#＃" or before == "&" or is_in_tags(before):
            continue
        tag = "".join(takewhile(is_in_tags, text[start + 1 :]))
        false_ends = ("#", "＃", "://", *["…"] * is_repost)
        is_whole = not text.startswith(false_ends, start + 1 + len(tag))
        if is_whole and any(is_a(letter, "L", "M") for letter in tag):
            tags.add(unicodedata.normalize("NFC", tag.replace("İ", "i").lower()))
    return tags


@pytest.fixture(scope="module")
def rules():
    with Engine().connect() as db:
        add_rules(db)
        yield db.connection


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=1, max_size=60)
)
@example(["#patent then #patent…", "#a#b #1 #_1 &#x #ΕΛΛΑΣ #Ελλας", "#Cafe\u0301 #Café", "#कि#ख"])
def test_tags_in_text_follow_the_rules(rules, texts):
    found = rules.execute(
        """
        with texts as (select unescaped(unnest($texts)) as text)
        select
            [tag_key(tag) for tag in tags_in(text)],
            [tag_key(tag) for tag in uncut_tags(tags_in(text), text)]
        from texts
        """,
        {"texts": texts},
    ).fetchall()
    for text, (in_post, in_repost) in zip(texts, found, strict=True):
        assert set(in_post) == plain_tags(text, is_repost=False), text
        assert set(in_repost) == plain_tags(text, is_repost=True), text


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("see https://example.org/guide/#setup #yes", ["yes"]),
        ("example.com/#no and this/#that", ["that"]),
        ("http://t.co/abc,#after", ["after"]),
        ("#\ufe0f\u20e3ring ✌\ufe0f#peace", ["peace"]),
        ("#one#two #three", ["three"]),
        ("#col·lecció #ソラ・ウミ", ["col·lecció", "ソラ・ウミ"]),
    ],
)
def test_links_and_emoji_give_no_tags_and_joiners_do_not_cut_one(rules, text, tags):
    assert rules.execute("select tags_in($text)", {"text": text}).fetchone() == (tags,)


def test_every_conformance_case_of_twitter_text_passes(rules, reference_data):
    tests = yaml.safe_load((reference_data / "twitter_text/extract.yml").read_text())["tests"]
    cases = tests["hashtags"] + tests["hashtags_from_astral"]
    texts = {"texts": [case["text"] for case in cases]}
    found = rules.execute("select tags_in(text) from unnest($texts) as t (text)", texts).fetchall()
    assert [tags for (tags,) in found] == [case["expected"] for case in cases]


def test_a_repost_has_the_tags_of_an_original_anywhere_in_the_input(ingest, write):
    header = "post_id,author_id,posted_at,text,reposted_post_id"
    reposts = [
        "3,30,2024-05-02 10:00,RT @a: #whole #cu…,1",
        "4,40,2024-05-02 10:00,RT @b: #added,2",
        "5,50,2024-05-02 10:00,RT @c: #kept #cu…,99",
    ]
    write("in/a.csv", table(*reposts, header=header))
    write("in/b.csv", table("1,10,2024-05-01 10:00,#whole #cut…", "2,20,2024-05-01 10:00,none"))
    result = ingest("in")
    tags = "select post_id, string_agg(tag, ' ' order by tag) from post_tags group by 1 order by 1"
    assert result.rows(tags) == [("1", "cut whole"), ("3", "cut whole"), ("5", "kept")]
    assert result.rows("select author_id, reposted_author_id from posts where post_id = '3'") == [
        ("30", "10")
    ]


def test_a_column_of_hashtags_is_read_however_it_lists_them(ingest, write):
    cells = [
        "a B",
        "#a #B",
        "a|B",
        '"a, B"',
        "\"['a', 'B']\"",
        '"c(""a"", ""B"")"',
        "\"[{'text': 'a', 'indices': [0, 2]}, {'text': 'B', 'indices': [3, 5]}]\"",
    ]
    rows = [f"{n},1,2024-05-01 10:00,{cell}" for n, cell in enumerate([*cells, "NA", "[]", ""])]
    write("posts.csv", table(*rows, header="post_id,author_id,posted_at,hashtags"))
    expected = [(str(n), tag) for n in range(len(cells)) for tag in "ab"]
    assert ingest("posts.csv").rows("from post_tags") == expected
