"""Edge lists, lists of accounts, and who counts as an ego."""

import json

import pytest

from tagspread.errors import InputError
from tagspread.ingest.edge_lists import read_edges
from tagspread.ingest.owners import lists_followers, owner_in_name
from tagspread.ingest.saved_cells import read_table
from tests.ingest.studies import PAIRS, json_lines, tweet


@pytest.mark.parametrize(
    "text",
    [
        "follower_id,followee_id\n1,2\n1,3\n",
        "Followee;Follower\n2;1\n3;1",
        "user_id,follower_id\n2,1\n3,1\n",
        "user_id,friend_id,since\n1,2,2020\n1,3,2021\n",
        "# Directed graph\n# FromNodeId\tToNodeId\n1\t2\n# a remark\n1\t3\n",
        "% weighted\n 1  2 0.5\n1 3   1\n",
        "Target,Source,Weight\n2,1,1\n3,1,1\n",
        "who,whom\n1,2\nwho,whom\n1,3\n",
    ],
)
def test_an_edge_list_is_read_in_the_direction_that_its_header_gives(tmp_path, write, text):
    edges = read_edges(tmp_path / write("edges.txt", text))
    assert edges.to_pydict() == {"follower_id": ["1", "1"], "followee_id": ["2", "3"]}


def test_a_damaged_first_edge_is_not_taken_for_a_header(tmp_path, write):
    with pytest.raises(InputError, match="line 1: an end of the follow is missing"):
        read_edges(tmp_path / write("edges.csv", "NaN,2\n1,3\n1,4\n"))


def test_an_assumed_direction_is_said_and_unrelated_files_are_skipped(ingest, write):
    write("in/net.txt", "1 2\n1 2\n1 1\n")
    write("in/ages.csv", "member,age\n1,40\n2,50\n")
    write("in/notes.txt", "collected yesterday\n")
    write("in/README.md", "1 2\n")
    result = ingest(follows="in")
    assert result.rows(PAIRS) == [("1", "2")]
    assert result.counts == (1, 1, 1, 0)
    assert "first follows second" in result.notes
    skipped = result.column("select path from input_files where format = 'skipped'")
    assert skipped == ["in/README.md", "in/ages.csv", "in/notes.txt"]


def test_a_lists_owner_comes_from_its_metadata_the_settings_or_its_name(ingest, write):
    write("t.jsonl", json_lines(tweet(1, 2), tweet(2, 4)))
    url = "https://api.twitter.com/2/users/1/following?max_results=1000"
    write(
        "in/a.jsonl", json_lines({"data": [{"id": "2", "username": "b"}], "__twarc": {"url": url}})
    )
    write("in/friends_ids.json", json.dumps({"ids": [2, 2**60 + 1], "next_cursor": 0}))
    write("in/User4_friends.txt", "2\n9\n")
    write("in/followers/2.json", json.dumps({"ids": [5], "next_cursor": 0}))
    with pytest.raises(InputError, match=r'"friends_ids.json" = '):
        ingest("t.jsonl", "in")
    result = ingest("t.jsonl", "in", owners={"friends_ids.json": "3"})
    follows = [("1", "2"), ("3", str(2**60 + 1)), ("3", "2"), ("4", "2"), ("4", "9"), ("5", "2")]
    assert result.rows(PAIRS) == follows
    assert result.rows("from egos") == [("1", 1, 1, 1), ("3", 2, 1, 0.5), ("4", 2, 1, 0.5)]


def test_a_name_that_is_nobodys_handle_is_not_taken_for_the_owner(ingest, write):
    write("t.jsonl", json_lines(tweet(1)))
    with pytest.raises(InputError, match=r"my_friends.txt does not say whose it is"):
        ingest("t.jsonl", write("my_friends.txt", "1\n2\n"))


@pytest.mark.parametrize(
    ("path", "owner", "inward"),
    [
        ("123.json", "123", False),
        ("123_following_page2.jsonl.gz", "123", False),
        ("followers_of_123_2024-05-01.csv", "123", True),
        ("123/followers.json", "123", True),
        ("friends/a_b.txt", "a_b", False),
        ("following_page.json", None, False),
        ("123_456789.json", None, False),
    ],
)
def test_file_names_tell_the_owner_only_when_they_are_plain(path, owner, inward):
    assert (owner_in_name(path, is_list=True), lists_followers(path)) == (owner, inward)


def test_the_settings_can_name_the_egos(ingest, write):
    write("t.jsonl", json_lines(tweet(1, 1), tweet(2, 2)))
    write("f.csv", "follower_id,followee_id\n1,2\n2,1\n")
    assert ingest("t.jsonl", "f.csv", egos=["@user2"]).column("select user_id from egos") == ["2"]
    with pytest.raises(InputError, match=r"inputs.egos names 3"):
        ingest("t.jsonl", "f.csv", egos=[3])


def test_any_table_is_read_as_exact_text_in_its_order(tmp_path, write):
    text = "My traces\r\n\r\nReceiver;SENDER\r\n007; é \r\n;\r\n9007199254740993;\r\n"
    rows = read_table(
        tmp_path / write("t.csv", text.encode("cp1252")), ["sender", "receiver"], ["x"]
    )
    assert rows.to_pylist() == [
        {"line": 4, "sender": "é", "receiver": "007", "x": None},
        {"line": 6, "sender": None, "receiver": "9007199254740993", "x": None},
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,c\n1,2\n", "needs the columns a, b, and has: a, c"),
        ("a,b,B\n1,2,3\n", "two columns named b"),
        ("a,b\n1,2\n3\n", "line 3: not a row of 2 cells"),
        ("a,b\n1,1.2E+17\n", "line 2: id 1.2E.17 was rounded"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, write, text, words):
    with pytest.raises(InputError, match=words):
        read_table(tmp_path / write("t.csv", text), ["a", "b"])
