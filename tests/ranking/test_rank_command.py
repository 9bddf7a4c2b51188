import csv
import json

import pytest
from typer.testing import CliRunner

from tagspread.cli import application
from tagspread.errors import InputError

HISTORY = """trace_id,sender,receiver,edge
1,s,m,A
1,m,t,B
2,s,m,A
2,m,t,C
3,s,t,D
"""


@pytest.fixture
def rank(tmp_path):
    def run(text, *options):
        (tmp_path / "traces.csv").write_text(text)
        arguments = ["rank", str(tmp_path / "traces.csv"), *options]
        return CliRunner().invoke(application(), arguments, catch_exceptions=False)

    return run


def test_edges_are_printed_with_their_measures_and_contingency_sets(rank):
    rows = json.loads(rank(HISTORY, "--format", "json").stdout)
    assert [(row["edge"], row["dce"]) for row in rows] == [
        ("D", 5 / 8),
        ("A", 3 / 8),
        ("B", 1 / 8),
        ("C", 1 / 8),
    ]
    assert rows[0]["contingency_set"] == [{"sender": "s", "receiver": "m", "edge": "A"}]
    rows = list(csv.DictReader(rank(HISTORY, "--format", "csv").stdout.splitlines()))
    assert rows[2]["contingency_set"] == "C; D"


def test_nodes_are_printed_by_user_id(rank):
    text = "trace_id,sender,receiver\n1,s,007\n1,007,t\n"
    assert json.loads(rank(text, "--nodes", "--format", "json").stdout)[0]["user_id"] == "007"
    text += "2,s,x\n2,x,t\n"
    assert rank(text, "--nodes", "--format", "csv").stdout.endswith(",007\n")
    assert rank(text, "--format", "csv").stdout.endswith(",007 -> t\n")


def test_table_says_whether_its_values_are_exact(rank):
    assert "Every value is exact" in rank(HISTORY).stderr
    greedy = rank(HISTORY, "--effort", "0")
    assert "lower bound in 3 rows" in greedy.stderr
    assert "greedy" in greedy.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trace_id,sender,receiver\n", "history is empty"),
        (HISTORY + "3,x,t,E\n", "Trace 3 is broken"),
    ],
)
def test_error_names_the_file_and_the_trace(rank, text, message):
    with pytest.raises(InputError, match=f"traces.csv: .*{message}"):
        rank(text)
