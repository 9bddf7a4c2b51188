"""Which column is taken for what, and the two ways out for tables that are not recognised."""

import re

import networkx as nx
import pytest

from tagspread.errors import InputError
from tagspread.ingest.edge_lists import read_edges
from tagspread.ingest.readings import Hints
from tagspread.ingest.recognition import recognise
from tagspread.ingest.sources import Source
from tests.ingest.studies import json_lines, table
from tests.ingest.test_pitfalls import parquet

POSTS = {
    "screen_name": ["ana", "bo", "cy"] * 2,
    "created_at": [f"2024-05-0{day} 10:00:30" for day in range(1, 7)],
    "text": [f"post {n} #t{n}" for n in range(6)],
}
JOINED = ["2010-01-01 08:00:00", "2011-01-01 08:00:00", "2012-01-01 08:00:00"] * 2
NAMES = ["Ana", "Sam", "Sam"] * 2


@pytest.fixture
def columns_of(tmp_path, write):
    def recognised(changes, **given):
        columns = {name: cells for name, cells in (POSTS | changes).items() if cells}
        rows = map(",".join, zip(*columns.values(), strict=True))
        source = Source.at(tmp_path / write("t.csv", table(*rows, header=",".join(columns))))
        return recognise(source, ("posts",), Hints(given)).columns

    return recognised


@pytest.mark.parametrize(
    ("changes", "name", "taken"),
    [
        ({"created_at": JOINED, "date": POSTS["created_at"]}, "posted_at", "date"),
        ({"timestamp": [str(1714557630 + 86400 * n) for n in range(6)]}, "posted_at", "timestamp"),
        ({"screen_name": ["Ana B"] * 6, "user": POSTS["screen_name"]}, "handle", "user"),
        ({"did": [f"3kaa{n}" for n in range(6)]}, "author_id", None),
        ({"id": ["1", "2", "3"] * 2}, "post_id", None),
        ({"hashtags": ["1"] * 6}, "more_hashtags", None),
        ({"hashtags": ["query"] * 6}, "more_hashtags", None),
        ({"hashtags": [f"t{n} more" for n in range(6)]}, "more_hashtags", "hashtags"),
        ({"tz": ["Europe/Paris"] * 6}, "time_zone", "tz"),
        ({"time_zone": ["Quito", "", "London"] * 2}, "time_zone", None),
    ],
)
def test_a_column_is_taken_only_if_its_values_fit(columns_of, changes, name, taken):
    assert columns_of(changes).get(name) == taken


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"timestamp": ["2025-01-01 00:00:01"] * 6}, "created_at and timestamp could each be"),
        ({"created_at": JOINED}, "may be when the account was made"),
        ({"screen_name": NAMES, "author": POSTS["screen_name"]}, "author and screen_name could"),
        ({"screen_name": ["Ana B"] * 6}, "do not look like handle"),
        ({"text": ["cleaned"] * 6, "tweet": POSTS["text"]}, "tweet and text could each be text"),
        ({"timezone": ["IST"] * 6}, "says IST, which is no exact zone"),
    ],
)
def test_a_doubt_is_put_to_the_user_and_the_advised_line_settles_it(columns_of, changes, words):
    with pytest.raises(InputError, match=f"t.csv: .*{words}") as error:
        columns_of(changes)
    name, theirs = re.search(r'add (\w+) = "(\w*)"', str(error.value)).groups()
    assert columns_of(changes, **{name: theirs}).get(name, "") == theirs


def test_dotted_paths_hold_for_the_files_that_they_are_set_for(ingest, write):
    record = {"by": {"who": {"no": 7}}, "at": 1714557600, "says": {"words": "#a"}}
    write("in/odd.jsonl", json_lines(record))
    write("in/plain.csv", table("1,8,2024-05-01 11:00,#b"))
    skipping = ingest("in")
    assert re.search(r"Warning: in/odd.jsonl was skipped.*by.who.no, at", skipping.notes)
    checks = skipping.record["tables"]["input_files"]["checks"]
    assert [check["name"] for check in checks if check["failures"]] == ["data_files_are_read"]

    names = {"author_id": "by.who.no", "posted_at": "at", "text": "says.words"}
    result = ingest("in", columns={"*.jsonl": names})
    assert result.rows("select author_id, text from posts order by 1") == [("7", "#a"), ("8", "#b")]
    assert "in/odd.jsonl: read the columns by.who.no as author_id, at as posted_at" in result.notes
    with pytest.raises(InputError, match=r"inputs.columns names \*.json, which is none of"):
        ingest("in", columns={"*.json": names})


def test_a_list_of_hashtags_is_the_same_in_parquet_and_csv(ingest, write):
    row = {"post_id": [1], "author_id": [1], "posted_at": ["2024-05-01 10:00"]}
    write("in/a.parquet", parquet(**row, hashtags=[["middle class", "b"]]))
    line = "2,1,2024-05-01 10:00,\"['middle class', 'b']\""
    write("in/b.csv", table(line, header="post_id,author_id,posted_at,hashtags"))
    assert ingest("in").column("select tag from post_tags") == ["b", "middle class"] * 2


@pytest.mark.parametrize(
    ("select", "words"),
    [
        ("select 1", "one SELECT that reads"),
        ("copy (select $file) to 'out.csv'", "one SELECT that reads"),
        ("select nothing from read_csv($file)", "nothing"),
        ("select * from read_csv($file || '.other')", "Permission"),
    ],
)
def test_a_select_can_only_read_its_own_file(tmp_path, write, select, words):
    write("f.csv.other", "follower_id,followee_id\n1,2\n")
    source = Source.at(tmp_path / write("f.csv", "a,b\n1,2\n"))
    with pytest.raises(InputError, match=rf"f.csv: .*\[inputs.select\] fails .*{words}"):
        recognise(source, ("follows",), Hints(select=select))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('<?xml version="1.0"?><posts/>', "it is XML"),
        (b"X\n\0\0\0\3" * 9, "not text in UTF-8"),
        ("7,ana,2024-05-01 10:00,hello\n8,bo,2024-05-01 11:00,hi\n", "no header"),
        (",wer,wann\n0,ana,2024-05-01\n", "found: wer, wann"),
        ("[[1, 2], [1, 3]]", "its rows are lists"),
    ],
)
def test_the_reason_to_skip_a_file_names_the_cause(tmp_path, write, content, words):
    assert words in recognise(Source.at(tmp_path / write("data", content)), ("posts",), Hints())


def test_graph_files_give_labels_and_undirected_edges_both_ways(tmp_path, write):
    numbered = nx.Graph([(0, 1)])
    nx.set_node_attributes(numbered, {0: "ana", 1: "bo"}, "label")
    nx.write_gexf(numbered, tmp_path / "g.gexf")
    write("g.net", '*Vertices 3\n1 "ana"\n2 "bo"\n3 "cy"\n*Edges\n1 2\n*Arcs\n3 1\n')
    gexf, pajek = (read_edges(tmp_path / name).to_pylist() for name in ("g.gexf", "g.net"))
    mutual = {("ana", "bo"), ("bo", "ana")}
    assert {tuple(edge.values()) for edge in gexf} == mutual
    assert {tuple(edge.values()) for edge in pajek} == mutual | {("cy", "ana")}
