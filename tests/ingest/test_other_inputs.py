"""Event logs, users' attributes, links and excluded accounts."""

import json

import pytest

from tagspread.errors import InputError
from tagspread.ingest.links import normal_link
from tests.ingest.studies import PAIRS, json_lines, table, tweet

TWEETS = json_lines(tweet(1, 1), tweet(2, 2, tags=["a"]), tweet(3, 3))
FOLLOWS = "follower_id,followee_id\n1,2\n1,3\n2,1\n"


def test_an_event_log_keeps_every_row_and_its_items_as_written(ingest, write):
    rows = [("a>b", "Middle Class"), ("a>b", "Middle Class"), ("a>b", "#2"), ("c d", "")]
    events = [{"user_id": user, "item": item, "time": "2024-05-01 10:01"} for user, item in rows]
    write("in/log.csv", table(*(",".join(e.values()) for e in events), header="user_id,item,time"))
    write("in/again.json", json.dumps(events))
    result = ingest("in")
    items = "select author_id, coalesce(tag, '') from posts left join post_tags using (post_id)"
    assert sorted(result.rows(items)) == sorted(rows)
    assert result.counts == (4, 4, 0, 0)


def test_the_hashtag_game_loads_as_it_is(ingest, reference_data):
    folder = reference_data / "hashtag_game"
    result = ingest(folder / "events.csv.gz", folder / "follows.csv.gz")
    assert result.rows("select count(*), min(followee_coverage) from egos") == [(574, 1)]
    assert result.counts[1:] == (0, 0, 0)
    assert "keyword search" not in result.notes


def test_attributes_are_matched_by_id_or_handle_and_strangers_are_reported(ingest, write):
    write("t.jsonl", TWEETS)
    write("users/ids.csv", "Members\n\nid;Party\n1;Green\n2;NA\n3;green\n77;Red\n")
    write("users/handles.csv", ",member,age\n0,@USER2,40.0\n1,user3,\n")
    result = ingest("t.jsonl", users=["users"])
    assert result.rows("from user_attributes") == [
        ("1", "Party", "Green"),
        ("2", "age", "40"),
        ("3", "Party", "Green"),
    ]
    assert "ids.csv has 1 row about nobody in the posts or follows, such as line 7" in result.notes
    write("users/more.csv", "id,screen_name,Party\n3,user1,Red\n")
    with pytest.raises(InputError, match=r"ids.csv, line 4 and .*more.csv, line 2 .* of Party"):
        ingest("t.jsonl", users=["users"])


def test_an_excluded_account_is_neither_ego_nor_source(ingest, write):
    result = ingest(write("t.jsonl", TWEETS), write("f.csv", FOLLOWS), exclude=["@User2", "nobody"])
    assert result.rows(PAIRS) == [("1", "3")]
    assert result.rows("select user_id, followees from egos") == [("1", 1)]
    assert result.column("select author_id from posts") == ["1", "3"]
    assert result.rows("from post_tags") == []
    assert "inputs.exclude names nobody, which matches no account" in result.notes


@pytest.mark.parametrize(
    ("link", "normal"),
    [
        ("http://WWW.Example.org:80/a/?utm_source=x&b=2&a=1#top", "https://example.org/a?a=1&b=2"),
        ("example.org", "https://example.org"),
        ("https://example.org/Café", "https://example.org/Caf%C3%A9"),
        ("ftp://example.org/a", None),
        ("https://[broken", None),
    ],
)
def test_links_are_normalised(link, normal):
    assert normal_link(link) == (normal and (normal, "example.org"))


def test_links_are_the_expanded_ones_and_a_repost_has_its_originals(ingest, write):
    urls = {"hashtags": [], "urls": [{"expanded_url": "http://www.news.example/a?fbclid=1"}]}
    original = tweet(1, text="see https://t.co/x", entities=urls)
    write("in/v1.jsonl", json_lines(original, tweet(2, 2, retweeted_status=original)))
    v2 = {"id": "3", "author_id": "3", "created_at": "2024-05-01T10:00:00Z", "text": "x"}
    write("in/v2.jsonl", json_lines(v2 | {"entities": urls}))
    rows = ["4,4,2024-05-01,RT https://t.co/… ,1", "5,5,2024-05-01,(https://news.example/a).,"]
    write("in/t.csv", table(*rows, header="post_id,author_id,posted_at,text,reposted_post_id"))
    expected = [(post, "https://news.example/a", "news.example") for post in "12345"]
    assert ingest("in", links=True).rows("from post_links") == expected


def test_links_that_were_cut_short_or_have_no_domain_are_no_links(ingest, write):
    texts = ["http://t.…", "http://t.co/a-…", "see http://goo...", "“http://news.example/a”said"]
    rows = [f"{number},1,2024-05-01,{text}" for number, text in enumerate(texts)]
    found = ingest(write("t.csv", table(*rows)), links=True).rows("from post_links")
    assert found == [("3", "https://news.example/a", "news.example")]


def test_a_date_far_from_the_rest_draws_a_warning(ingest, write):
    rows = ["1,1,2024-05-01 10:00,x", "2,1,2024-09-01 10:00,x", "3,1,2042-05-01 10:00,x"]
    notes = ingest(write("t.csv", table(*rows))).notes
    assert "parts 1 post from all the rest, such as 3 on 2042-05-01" in notes
