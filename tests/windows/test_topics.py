"""What is a topic: hashtags, items, links, domains, phrases and families."""

import pyarrow as pa
import pytest
from pydantic import ValidationError

from tagspread.settings import Settings
from tagspread.settings.section import topic_key, topic_label
from tagspread.warehouse.database import Engine
from tagspread.windows.lookup import find_topic
from tagspread.windows.topics import list_categories, match_topics, unmatched_note

TEXTS = {
    "plain": "For the Middle\u00a0 Class!",
    "longer word": "middle classes",
    "tagged": "#obamacare @obamacare https://a.org/obamacare",
    "word": "(Obamacare’s end)",
    "accents": "Un cafe\u0301 d’été",
    "unspaced": "今日は地震がありました",
    "signs": "c++ or 100% (a.b)",
    "repost": "RT @a: For the…",
}
TAGS = {
    "plain": ["iran", "irandeal"],
    "word": ["noirandeal", "gj"],
    "signs": ["Item A", "item a", "Quake", "a_b", "axb"],
}
LINKS = {
    "plain": ("https://nytimes.com/a?id=1", "nytimes.com"),
    "word": ("https://blogs.nytimes.com/B", "blogs.nytimes.com"),
    "signs": ("https://notnytimes.com", "notnytimes.com"),
    "tagged": ("https://a.house.gov/iran", "a.house.gov"),
}


def matched(**given):
    """A database with the topics of these settings."""
    settings, db = Settings(**given), Engine().connect()
    db.register("texts", pa.table({"post_id": list(TEXTS), "text": list(TEXTS.values())}))
    db.define(
        "posts",
        "select *, 'u' as author_id, now() as posted_at, post_id as kind,"
        " if(post_id = 'repost', 'plain', null) as reposted_post_id, null as reposted_author_id"
        " from texts",
    )
    tags = [{"post_id": post, "tag": tag} for post, own in TAGS.items() for tag in own]
    links = [{"post_id": post, "url": url, "domain": host} for post, (url, host) in LINKS.items()]
    db.register("post_tags", pa.Table.from_pylist(tags))
    db.register("post_links", pa.Table.from_pylist(links))
    match_topics(db, settings)
    db.make("windows/topic_posts", **settings.topic_kinds.model_dump())
    db.define("adoptions", "select topic from topic_posts")
    list_categories(db, settings)
    db.make("windows/topic_definitions")
    return db


def posts_by_topic(**given):
    with matched(**given) as db:
        rows = db.connection.sql("select topic, list(post_id) from topic_posts group by topic")
        return {topic: sorted(posts) for topic, posts in rows.fetchall()}


def test_by_default_the_topics_are_the_hashtags_and_items_as_written():
    assert posts_by_topic() == {tag: [post] for post, own in TAGS.items() for tag in own}


def test_links_and_domains_are_topics_when_asked_for():
    usual = set(posts_by_topic())
    for place, kind in enumerate(["links", "domains"]):
        added = set(posts_by_topic(topic_kinds={kind: True})) - usual
        assert added == {link[place] for link in LINKS.values()}


@pytest.mark.parametrize(
    ("entry", "posts"),
    [
        ("Middle Class", ["plain", "repost"]),
        ('"obamacare"', ["word"]),
        ("café d'été", ["accents"]),
        ("“地震”", ["unspaced"]),
        ("c++ or 100% (a.b", ["signs"]),
        ("www.NYTimes.com", ["plain", "word"]),
        ("http://www.nytimes.com/a/?utm_source=x&id=1#top", ["plain"]),
        ("*.gov", ["tagged"]),
        ("*IRAN*", ["plain", "word"]),
        ("quake", ["signs"]),
    ],
)
def test_entry_of_each_kind_finds_its_posts(entry, posts):
    assert posts_by_topic(topics={"named": [entry]})["named"] == posts


def test_links_are_read_only_if_a_topic_needs_them():
    needing = [{"topic_kinds": {"domains": True}}, {"topics": {"a": ["*.gov"]}}]
    others = [{}, {"topics": {"*iran*": ["u.s. jobs"]}}]
    assert [Settings(**given).inputs.links for given in needing + others] == [1, 1, 0, 0]


def test_hashtag_may_be_in_several_families_and_stays_a_topic_unless_it_is_merged():
    found = posts_by_topic(topics={"*iran*": [], "deals": ["*deal"], "giletsjaunes": ["GJ"]})
    assert found["*iran*"] == found["deals"] == ["plain", "word"]
    assert {"iran", "irandeal", "noirandeal", "giletsjaunes"} <= set(found)
    assert "gj" not in found


def test_entries_that_match_nothing_are_reported():
    topics = {"deals": ["*deal", "*_deal"], "absent": [], "upper class": []}
    categories = {"news": ["iran*", "Quake", "irna"], "other": ["deals", "z*"]}
    with matched(topics=topics, categories=categories) as db:
        assert unmatched_note(db).startswith(
            'No post matches #absent (in topics.absent), *_deal (in topics.deals), "upper class"'
            " (in topics.upper class), #irna (in categories.news), z* (in categories.other)."
        )
    with matched(topics={"deals": ["*deal"]}) as db:
        assert unmatched_note(db) is None


def test_what_is_typed_leads_to_its_topic():
    given = {
        "topics": {"giletsjaunes": ["gj"], "middle class": [], "*iran*": [], "w": ['"obamacare"']},
        "topic_kinds": {"links": True, "domains": True},
    }
    expected = {
        " #IranDeal": "irandeal",
        "#GJ": "giletsjaunes",
        "Item A": "Item A",
        "item a": "item a",
        "quake": "Quake",
        "WWW.nytimes.com": "nytimes.com",
        "https://www.nytimes.com/": "nytimes.com",
        "blogs.nytimes.com/B?utm_medium=x": "https://blogs.nytimes.com/B",
        "“Middle class”": "middle class",
        '"Obamacare"': "w",
        "*Iran*": "*iran*",
        "#Absent": "absent",
    }
    with matched(**given) as db:
        found = {typed: find_topic(db.connection, typed, Settings(**given)) for typed in expected}
    assert found == expected


@pytest.mark.parametrize(
    "label",
    ["#sotu", "#हिन्दी", "nytimes.com", "https://a.org/B", '"middle class"', '"aca"', "*iran*"],
)
def test_label_of_a_topic_can_be_typed_back(label):
    assert topic_label(topic_key(label)) == label


def test_listed_topic_beats_a_pattern_and_a_longer_pattern_a_shorter():
    settings = Settings(
        topics={"*deal": [], "giletsjaunes": ["gj"]},
        categories={"a": ["*iran*", "gj"], "b": ["*irandeal*", "*deal"], "c": ["#NoIranDeal"]},
    )
    topics = ["iran", "irandeal", "noirandeal", "giletsjaunes", "*deal", "newdeal"]
    assert [settings.category_of(topic) for topic in topics] == ["a", "b", "c", "a", "b", None]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"categories": {"a": ["x"], "b": ["#X"]}}, "#x is in both a and b"),
        ({"topics": {"a": ["#"]}}, "empty entry"),
        ({"period": {"start": "2020-02-01", "end": "2020-01-01"}}, "start before it ends"),
        ({"period": {"start": 2020}}, "write a date"),
    ],
)
def test_settings_that_make_no_sense_are_refused(given, message):
    with pytest.raises(ValidationError, match=message):
        Settings(**given)
