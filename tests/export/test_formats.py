import csv
import json
import shutil

import duckdb
import networkx as nx
import pyarrow.parquet as pq
import pytest

from tagspread import open_study
from tagspread.cli.export import export
from tagspread.dictionary import declared_tables
from tagspread.errors import InputError
from tagspread.export import exporting
from tagspread.export.destination import Format
from tagspread.export.table_files import Sheet, write_database
from tagspread.spreadsheets import as_cell
from tagspread.warehouse.database import Engine
from tests.export.stub import stub_study

HANDLES = ['=HYPERLINK("x")', "<b a='1'>&\"\x01", "\u202eمرحبا", "-2,\n3"]
TOPIC = "</node>שלום"
ROWS = {
    "users": [{"user_id": f"u{n}", "handle": handle} for n, handle in enumerate(HANDLES)],
    "adoptions": [
        {
            "user_id": f"u{n}",
            "topic": TOPIC,
            "adopted_at": f"2020-01-01 0{n}:00:00",
            "reposted_author_id": "u0" if n == 1 else None,
        }
        for n in range(4)
    ]
    + [{"user_id": "u0", "topic": "other", "adopted_at": "2020-01-01 00:00:00"}],
    "stimuli": [
        {"user_id": "u2", "topic": TOPIC, "followee_id": followee, "post_id": str(n)}
        for n, followee in enumerate(["u0", "u1", "u1", "u1"])
    ],
    "adoption_sources": [
        {"user_id": "u2", "topic": TOPIC, "source_id": source, "probability": probability}
        for source, probability in (("u0", 0.2), ("u1", 0.6))
    ],
    "classifications": [
        {"user_id": "u2", "topic": TOPIC, "mechanism": "simple", "p_simple": 0.5, "p_complex": 0.3}
    ],
    "posts": [{"post_id": str(n), "author_id": f"u{n}"} for n in range(3)],
    "topic_posts": [{"post_id": "1", "topic": "other"}, {"post_id": "2", "topic": TOPIC}],
    "node_rankings": [{"user_id": "u1", "dce": -0.5, "contingency_set": [{"user_id": "u'2"}]}],
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return stub_study(tmp_path_factory.mktemp("study"), ROWS)


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("folder", ["plain", "it's 100%41 [odd]"])
def test_duckdb_file_stands_alone_with_its_descriptions(tmp_path, folder):
    study = stub_study(tmp_path / "study", ROWS)
    tables, users = open_study(study).tables, open_study(study).table("users").to_pylist()
    export(study, tmp_path / folder / "results.duckdb")
    [written] = (tmp_path / folder).iterdir()
    shutil.rmtree(study)
    with duckdb.connect(written.rename(tmp_path / "moved.duckdb"), read_only=True) as connection:
        comments = dict(
            connection.sql("select table_name, comment from duckdb_tables()").fetchall()
        )
        assert comments == {name: declared_tables()[name].description for name in tables}
        columns = connection.sql("select comment from duckdb_columns() where table_name = 'users'")
        assert columns.fetchall() == [(c.description,) for c in declared_tables()["users"].columns]
        assert connection.table("users").to_arrow_table().to_pylist() == users
        [(tags,)] = connection.sql("select tags from duckdb_databases() where readonly").fetchall()
        assert tags["storage_version"].startswith("v1.0.0")


def test_name_without_a_suffix_is_a_folder_of_parquet_files_and_their_dictionary(study, tmp_path):
    export(study, tmp_path)
    tables = open_study(study).tables
    assert {path.stem for path in tmp_path.iterdir()} == {*tables, "dictionary"}
    assert pq.read_table(tmp_path / "users.parquet")["handle"].to_pylist() == HANDLES
    dictionary = pq.read_table(tmp_path / "dictionary.parquet")
    assert set(dictionary["table_name"].to_pylist()) == set(tables)


def test_csv_defuses_formulas_but_not_numbers_and_gives_lists_as_json(study, tmp_path):
    export(study, tmp_path / "out", Format.CSV)
    handles = [row["handle"] for row in read_csv(tmp_path / "out" / "users.csv")]
    assert handles == [as_cell(handle) for handle in HANDLES] != HANDLES
    [ranked] = read_csv(tmp_path / "out" / "node_rankings.csv")
    assert ranked["dce"] == "-0.5"
    assert json.loads(ranked["contingency_set"]) == [{"user_id": "u'2"}]


def test_one_table_with_a_suffix_is_one_file(study, tmp_path):
    export(study, tmp_path / "users.csv", table=["users"])
    assert len(read_csv(tmp_path / "users.csv")) == 4


@pytest.mark.parametrize("pseudonymise", [False, True])
def test_topic_keeps_only_its_own_rows_and_posts(study, tmp_path, pseudonymise):
    export(study, tmp_path, Format.CSV, topic=["#Other"], pseudonymise=pseudonymise)
    assert [row["topic"] for row in read_csv(tmp_path / "adoptions.csv")] == ["other"]
    assert len(read_csv(tmp_path / "posts.csv")) == 1
    assert read_csv(tmp_path / "stimuli.csv") == []
    assert not (tmp_path / "users.csv").exists()


def test_every_block_of_a_list_column_stores_an_element_as_duckdb_1_0_needs(tmp_path):
    path, rows = tmp_path / "lists.duckdb", 250_000
    described = {"table_description": "", "description": ""}
    columns = [described | {"column_name": "empty", "data_type": "VARCHAR[]"}]
    with Engine().connect() as db:
        db.define("lists", f"select range as n, []::varchar[] as empty from range({rows})")
        write_database(db, [Sheet("lists", columns)], path)
    with duckdb.connect(path, read_only=True) as connection:
        assert connection.sql("from lists").fetchall() == [(n, []) for n in range(rows)]
        blocks = connection.sql(
            "select sum(count) filter (segment_type = 'VARCHAR') > 0"
            " from pragma_storage_info('lists') group by row_group_id"
        )
        assert blocks.fetchall() == [(True,)] * 3


def test_gexf_has_every_adopter_and_the_chance_of_each_parent(study, tmp_path):
    export(study, tmp_path / "cascade.gexf", topic=[f"#{TOPIC}"])
    graph = nx.read_gexf(tmp_path / "cascade.gexf")
    user = dict(graph.nodes(data="user_id"))
    edges = {(user[u], user[v]): weight for u, v, weight in graph.edges(data="weight")}
    assert edges == pytest.approx({("u0", "u1"): 1, ("u0", "u2"): 0.2, ("u1", "u2"): 0.6})
    nodes = sorted((data for _, data in graph.nodes(data=True)), key=lambda data: data["user_id"])
    assert [node["label"] for node in nodes] == [
        as_cell(handle.replace("\x01", "\ufffd")) for handle in HANDLES
    ]
    assert [node["hours_after_first"] for node in nodes] == [0, 1, 2, 3]
    assert {node["topic"] for node in nodes} == {TOPIC}


def test_gexf_keeps_several_cascades_apart(study, tmp_path):
    export(study, tmp_path / "cascades.gexf")
    graph = nx.read_gexf(tmp_path / "cascades.gexf")
    assert sorted(map(len, nx.weakly_connected_components(graph))) == [1, 1, 3]


@pytest.mark.parametrize("name", ["taken.duckdb", "full", "link.gexf"])
def test_nothing_is_overwritten(study, tmp_path, name):
    (tmp_path / "full").mkdir()
    mine = [tmp_path / "taken.duckdb", tmp_path / "full" / "notes.txt"]
    for path in mine:
        path.write_text("mine")
    (tmp_path / "link.gexf").symlink_to("nowhere")
    with pytest.raises(InputError, match="exists"):
        export(study, tmp_path / name)
    assert [path.read_text() for path in mine] == ["mine", "mine"]


def test_export_that_is_interrupted_leaves_nothing(study, tmp_path, monkeypatch):
    def write_half(db, sheets, path, file_format):
        (path / "adoptions.csv").touch()
        raise KeyboardInterrupt

    monkeypatch.setattr(exporting, "write_folder", write_half)
    with pytest.raises(KeyboardInterrupt):
        export(study, tmp_path / "out.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.xlsx", {}, "no format"),
        ("out", {"table": ["topcis"]}, "no current table topcis"),
        ("out", {"topic": ["other"], "table": ["users"]}, "users has no rows by topic"),
        ("out", {"topic": ["a.org"]}, "Nobody adopted a.org"),
        ("out.gexf", {"table": ["users"]}, "GEXF holds cascades"),
        ("out.gexf", {"topic": ["absent"]}, "Nobody adopted #absent"),
    ],
)
def test_wrong_request_is_refused_in_a_line(study, tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        export(study, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
