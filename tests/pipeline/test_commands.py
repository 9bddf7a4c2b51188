import json
import os

import pytest

from tests.pipeline.collector import results, write_study


@pytest.fixture(scope="module")
def study(tagspread, tmp_path_factory):
    inputs, root = write_study(tmp_path_factory.mktemp("inputs")), tmp_path_factory.mktemp("study")
    tagspread("run", root, "--posts", "posts/*.csv", "--until", "posts", cwd=inputs)
    return root


def test_paths_are_remembered_and_a_rerun_does_nothing(tagspread, study):
    assert "Nothing has changed" in tagspread("run", study, "--until", "post_tags").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--posts", "absent.csv"], "absent.csv: no such file"),
        (["--posts", "odd.csv"], "odd.csv"),
        (["--until", "post"], "no table post"),
        ([], "no follows"),
    ],
)
def test_mistake_is_one_line_and_changes_nothing(tagspread, study, tmp_path, arguments, cause):
    (tmp_path / "odd.csv").write_text("who,wann,was\nx,y,z\n")
    before = results(study), (study / "study.toml").read_text()
    said = tagspread("run", study, *arguments, code=2, cwd=tmp_path).stderr
    assert cause in said.splitlines()[-1]
    assert "Traceback" not in said
    assert (results(study), (study / "study.toml").read_text()) == before


def test_json_is_an_array_of_objects(tagspread, study):
    query = "select count(*) as n, 'nan'::double as odd, 1.5 as d, ['é'] as words from posts"
    done = tagspread("sql", study, query, "--format", "json")
    assert json.loads(done.stdout) == [{"n": 900, "odd": None, "d": 1.5, "words": ["é"]}]
    assert (
        json.loads(tagspread("sql", study, "from posts limit 0", "--format", "json").stdout) == []
    )


def test_pivot_is_a_select(tagspread, study):
    done = tagspread(
        "sql", study, "pivot posts on kind using count(*) group by text", "--format", "csv"
    )
    assert done.stdout.startswith("text,post\n")


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(tagspread, study):
    query = "select '=1+1' as a, -2 as b, '[bold]x' || chr(27) || '[2J' as c"
    assert tagspread("sql", study, query, "--format", "csv").stdout.startswith("a,b,c\n'=1+1,-2,")
    assert "[bold]x [2J" in tagspread("sql", study, query).stdout


@pytest.mark.parametrize(
    "query", ["drop view posts", "select 1; copy posts to 'x.csv'", "from nothing"]
)
def test_sql_refuses_anything_but_a_valid_select(tagspread, study, query):
    done = tagspread("sql", study, query, code=2, cwd=study)
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)


def test_rerun_with_nothing_to_do_imports_no_stage(tagspread, study):
    verbose = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    said = tagspread("run", study, "--until", "posts", env=verbose).stderr
    imported = {line.rpartition("|")[2].strip() for line in said.splitlines()}
    assert "duckdb" in imported
    assert not imported & {"dagster", "numba", "numpy", "pandas", "sklearn"}
