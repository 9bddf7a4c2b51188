"""The hashtag rules in SQL, against the same rules in plain Python."""

import html
import unicodedata
from itertools import takewhile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tagspread.ingest.parsing import add_rules
from tagspread.warehouse.database import Engine
from tests.ingest.studies import table

PIECES = [*"##＃＃ _&…'.-1٣aBéΣσİж日ि\u0301\n😀", "&amp;", "&#39;", "&eacute;", "&lt;"]


def is_a(character, *categories):
    return unicodedata.category(character).startswith(categories)


def plain_tags(text, is_repost):
    text, tags, last_end = html.unescape(text), set(), None
    for start, mark in enumerate(text):
        before = text[start - 1] if start else " "
        if mark not in "#＃" or before in "_&" or is_a(before, "L", "Nd") or start == last_end:
            continue
        tag = "".join(takewhile(lambda c: c == "_" or is_a(c, "L", "M", "Nd"), text[start + 1 :]))
        if any(is_a(letter, "L") for letter in tag):
            last_end = start + 1 + len(tag)
            if not (is_repost and text.startswith("…", last_end)):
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
            [tag_key(tag) for tag in uncut_tags(null::varchar[], text)]
        from texts
        """,
        {"texts": texts},
    ).fetchall()
    for text, (in_post, in_repost) in zip(texts, found, strict=True):
        assert set(in_post) == plain_tags(text, is_repost=False), text
        assert set(in_repost) == plain_tags(text, is_repost=True), text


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
