import hmac
import re
import stat

import duckdb
import pyarrow.parquet as pq
import pytest

from tagspread import open_study
from tagspread.cli.export import export
from tagspread.dictionary import declared_tables
from tagspread.errors import InputError
from tagspread.export.destination import Format
from tagspread.export.disclosure import HARMLESS, treatment
from tagspread.warehouse.declaration import Column, Table
from tests.export.stub import TABLES, stub_study

IDS = [str(700_100_200 + 7 * n) for n in range(40)]
HANDLES = ["SecretSenator", "ab", "@hushed.bsky.social", *(f"Secret{n}x" for n in range(37))]
NAMING_TOPICS = ["secretsenator", "asksecretsenator2016", "ab", "hushed", f"id{IDS[5]}"]
PLAIN_TOPICS = ["about", "climate", "secre", *(f"topic{n}" for n in range(32))]
SECRETS = re.compile("|".join([*IDS, "secrets", r"secret\d", "hushed"]), re.IGNORECASE)


def canary(table, column, n):
    """A secret in every column that is allowed to hold one."""
    kind = column.type.lower()
    if column.name == "handle":
        return HANDLES[n]
    if column.holds == "user":
        return IDS[-1 - n] if column.name in ("neighbour_id", "followee_id") else IDS[n]
    if column.name in ("topic", "tag", "scope"):
        return (NAMING_TOPICS + PLAIN_TOPICS)[n]
    if kind.startswith("struct"):
        return [dict.fromkeys(re.findall(r"(\w+) varchar", kind), IDS[n])]
    if kind == "varchar":
        return (
            "simple" if HARMLESS & {column.name, f"{table.name}.{column.name}"} else f"of/{IDS[n]}"
        )
    if kind == "timestamptz":
        return f"2020-01-01 00:{n:02}:00"
    return {"boolean": True, "varchar[]": [str(n)]}.get(kind, [n] if kind.endswith("]") else n)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    unknown = Table("unknown", "Of another release.", ("id",), (Column("id", "varchar", "Who."),))
    tables = [*TABLES, unknown]
    rows = {
        table.name: [{c.name: canary(table, c, n) for c in table.columns} for n in range(40)]
        for table in tables
    }
    return stub_study(
        tmp_path_factory.mktemp("study"),
        rows,
        tables=tables,
        settings=f'[ranking.targets]\nclimate = ["{IDS[0]}"]',
    )


@pytest.fixture(scope="module")
def shared(study, tmp_path_factory):
    """A pseudonymised folder of Parquet files, beside its key."""
    folder = tmp_path_factory.mktemp("shared")
    export(study, folder / "out", key=folder / "key")
    return folder / "out"


def values(folder, table, column):
    return pq.read_table(folder / f"{table}.parquet")[column].to_pylist()


def everything_in(out):
    """All that a reader could find: the bytes, and every value once it is decompressed."""
    files = sorted(out.iterdir()) if out.is_dir() else [out]
    found = [f"{file.name} {file.read_bytes().decode('latin-1')}" for file in files]
    found += [str(pq.read_table(file).to_pylist()) for file in files if file.suffix == ".parquet"]
    if out.suffix == ".duckdb":
        with duckdb.connect(out, read_only=True) as connection:
            for (table,) in connection.sql("show tables").fetchall():
                found.append(str(connection.table(table).to_arrow_table().to_pylist()))
    return "\n".join(found)


def test_every_text_or_list_column_is_marked_or_known_to_be_harmless():
    unjudged = [
        f"{table.name}.{column.name}"
        for table in declared_tables().values()
        for column in table.columns
        if treatment(table, column) is None
    ]
    assert not unjudged, "give each `holds=`, or list it in tagspread.export.disclosure"


@pytest.mark.parametrize("name", ["all.duckdb", "all.parquet", "all.csv", "all.gexf"])
def test_export_holds_no_id_handle_or_key(study, tmp_path, name):
    export(study, tmp_path / "plain" / name)
    export(study, tmp_path / name, key=tmp_path / "key")
    assert SECRETS.search(everything_in(tmp_path / "plain" / name))
    shown, key = everything_in(tmp_path / name), (tmp_path / "key").read_text().strip()
    assert "climate" in shown
    assert not SECRETS.findall(shown)
    assert key not in shown
    assert bytes.fromhex(key).decode("latin-1") not in shown


def test_pseudonym_is_the_hmac_of_the_id_in_every_table(shared):
    key = bytes.fromhex((shared.parent / "key").read_text())
    letters = str.maketrans("0123456789", "ghjkmnpqrs")
    expected = {
        "user_" + hmac.digest(key, f"user:{user}".encode(), "sha256").hex()[:20].translate(letters)
        for user in IDS
    }
    for table, column in [("adoptions", "user_id"), ("traces", "sender"), ("posts", "author_id")]:
        assert set(values(shared, table, column)) == expected


def test_text_handles_and_post_ids_are_left_out_and_every_row_stays(study, shared):
    posts = pq.read_table(shared / "posts.parquet")
    assert posts.column_names == ["author_id", "posted_at", "kind", "reposted_author_id"]
    assert "handle" not in pq.read_schema(shared / "users.parquet").names
    for path in set(shared.iterdir()) - {shared / "dictionary.parquet"}:
        assert len(pq.read_table(path)) == len(open_study(study).table(path.stem))


def test_order_of_rows_and_of_an_edges_ends_says_nothing_of_the_ids(shared):
    users = values(shared, "users", "user_id")
    assert users == sorted(users)
    assert values(shared, "users", "posts") != list(range(40))
    ends = [values(shared, "graph_sample", end) for end in ("user_id", "neighbour_id")]
    assert all(first < second for first, second in zip(*ends, strict=True))


def test_only_topics_that_spell_a_name_are_renamed_and_alike_everywhere(shared):
    topics = set(values(shared, "adoptions", "topic"))
    assert topics == set(values(shared, "stimuli", "topic"))
    assert len(topics) == 40
    assert {topic for topic in topics if not topic.startswith("topic_")} == set(PLAIN_TOPICS)


def test_topic_that_spells_a_handle_is_kept_on_request(study, tmp_path, capsys):
    export(study, tmp_path / "out", keep_topic=["#Hushed"], table=["adoptions"])
    assert "4, such as ab, asksecretsenator2016," in capsys.readouterr().out
    assert "hushed" in values(tmp_path / "out", "adoptions", "topic")
    assert not set(values(tmp_path / "out", "adoptions", "user_id")) & set(IDS)


def test_exports_share_pseudonyms_only_if_they_share_a_key_file(study, shared, tmp_path):
    export(study, tmp_path / "same", key=shared.parent / "key", table=["users"])
    export(study, tmp_path / "one", pseudonymise=True, table=["users"])
    export(study, tmp_path / "two", pseudonymise=True, table=["users"])
    same, one, two = (
        values(tmp_path / name, "users", "user_id") for name in ("same", "one", "two")
    )
    assert same == values(shared, "users", "user_id")
    assert len({*same, *one, *two}) == 3 * len(IDS)
    assert stat.S_IMODE((shared.parent / "key").stat().st_mode) == 0o600


def test_topics_that_may_name_someone_in_any_way_are_renamed(tmp_path):
    handles = ["bob.jones", "ann_li@mastodon.social", "rene-roy.bsky.social", "kim"]
    naming = [
        *("free_bob_jones", "freebobjones", "goannli", "rené_roy_2024", "*bobjones*", "free_kim"),
        *("https://x.com/a/status/1", "smith.house.gov", "nancy smith", '"smith"', "991"),
    ]
    plain = ["kimchi", "jones", "*iran*", "Item-1", "kept.org"]
    rows = {
        "users": [{"user_id": f"u{n}", "handle": handle} for n, handle in enumerate(handles)],
        "posts": [{"post_id": "991"}],
        "adoptions": [{"user_id": "u0", "topic": topic} for topic in naming + plain],
    }
    export(stub_study(tmp_path / "study", rows), tmp_path / "out", keep_topic=["www.Kept.org"])
    topics = set(values(tmp_path / "out", "adoptions", "topic"))
    assert len(topics) == len(naming + plain)
    assert {topic for topic in topics if not topic.startswith("topic_")} == set(plain)


def test_groups_keep_their_names_unless_they_are_tiny_or_named_after_a_user(tmp_path):
    members = ["left"] * 5 + ["fans of Bob Jones"] * 5 + ["Speaker"]
    rows = {
        "users": [{"user_id": "u0", "handle": "bob.jones"}],
        "user_attributes": [
            {"user_id": f"u{n}", "attribute": "side", "value": value}
            for n, value in enumerate(members)
        ],
        "group_shares": [{"attribute": "side", "value": value} for value in set(members)],
        "group_contrasts": [{"attribute": "side", "first": "Speaker", "second": "left"}],
    }
    export(stub_study(tmp_path / "study", rows), tmp_path / "out", pseudonymise=True)
    shown = sorted(values(tmp_path / "out", "group_shares", "value"))
    assert [value[:6] for value in shown] == ["label_", "label_", "left"]
    assert values(tmp_path / "out", "group_contrasts", "first")[0] in shown[:2]
    assert values(tmp_path / "out", "group_contrasts", "attribute") == ["side"]


@pytest.mark.parametrize("content", ["", "correct horse battery staple", "0" * 64])
def test_guessable_key_is_refused(study, tmp_path, content):
    (tmp_path / "key").write_text(content)
    with pytest.raises(InputError, match="random hex digits"):
        export(study, tmp_path / "out", key=tmp_path / "key")


def test_key_cannot_be_kept_inside_the_export(study, tmp_path):
    with pytest.raises(InputError, match="somewhere else"):
        export(study, tmp_path, Format.CSV, key=tmp_path / "key")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "table", ["rejected_records", "input_files", "post_links", "user_attributes", "unknown"]
)
def test_table_that_is_all_about_the_input_or_unknown_is_refused(study, tmp_path, table):
    with pytest.raises(InputError, match="cannot be pseudonymised"):
        export(study, tmp_path / "out", pseudonymise=True, table=[table])


def test_demo_export_names_nobody_and_gives_the_same_answers(demo_study, tagspread, tmp_path):
    tagspread("export", demo_study, tmp_path / "out", "--format", "csv", "--pseudonymise")
    study = open_study(demo_study)
    names = study.sql("select user_id from users union select handle from users")["user_id"]
    private = {*names.to_pylist(), *study.table("posts")["post_id"].to_pylist(), "demo_inputs"}
    for file in (tmp_path / "out").iterdir():
        assert not private & set(re.findall(r"(?<![\w.])\w+", file.read_text())), file.name
    question = "select topic, mechanism, count(*) from {} join {} using (user_id) group by all"
    tables = ("classifications", "egos")
    exported = duckdb.sql(question.format(*(f"'{tmp_path}/out/{t}.csv'" for t in tables)))
    with study.connect() as connection:
        assert set(exported.fetchall()) == set(connection.sql(question.format(*tables)).fetchall())
