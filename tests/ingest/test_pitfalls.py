"""The ways in which reading collected data usually goes wrong."""

import bz2
import gzip
import io
import json
import time
from datetime import UTC, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tagspread.errors import InputError
from tests.ingest.studies import PAIRS, json_lines, table, tweet

BIG = 2**60 + 1
CLEAN = table(
    f'{BIG},1,2024-05-13 10:00:00,"Café, ""yes"" #Été"',
    '2,2,2024-05-14 11:30:00,"two\nlines #b"',
    "3,1,2024-05-15 12:00:00,plain",
)


def parquet(**columns):
    content = io.BytesIO()
    pq.write_table(pa.table(columns), content)
    return content.getvalue()


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_long_ids_stay_exact_beside_empty_cells(ingest, write):
    rows = [f"{BIG},{BIG + 2},2024-05-01 10:00,a,", f"2,1,2024-05-01 10:00,b,{BIG}"]
    write("in/a.csv", table(*rows, header="post_id,author_id,posted_at,text,reposted_post_id"))
    times, links = [datetime(2024, 5, 1, 10)] * 2, [None, BIG]
    ids = {"post_id": [BIG + 4, 4], "author_id": [1234567890123.0, 1.0], "reposted_post_id": links}
    write("in/b.parquet", parquet(**ids, posted_at=times, text=["c", "d"]))
    numeric = tweet(BIG + 6, BIG + 8)
    del numeric["id_str"], numeric["user"]["id_str"]
    write("in/c.jsonl", json_lines(numeric))
    assert set(ingest("in").rows("select post_id, author_id, reposted_post_id from posts")) == {
        (str(BIG), str(BIG + 2), None),
        ("2", "1", str(BIG)),
        (str(BIG + 4), "1234567890123", None),
        ("4", "1", str(BIG)),
        (str(BIG + 6), str(BIG + 8), None),
    }


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("f.csv", "follower_id,followee_id\n1,2\n1,1.23457E+17\n", "line 3: id 1.23457E.17 was"),
        ("f.xlsx", workbook([["follower", "followee"], [1, float(BIG)]]), "line 2: id .* was"),
        ("f.parquet", parquet(follower_id=[1.0], followee_id=[float(BIG)]), "line 1: id .* was"),
        ("f.txt", "".join(f"1 123456789012{n}000\n" for n in range(101, 109)), "ends in zeros"),
    ],
    ids=["text", "sheet", "floats", "zeros"],
)
def test_rounded_ids_are_refused(ingest, write, name, content, words):
    with pytest.raises(InputError, match=f"{name}.*{words}.*rounded"):
        ingest(follows=write(name, content))


def test_a_post_in_several_files_is_one_post_whatever_their_order(ingest, write):
    short, full = tweet(1, text="#a…", tags=["a"]), tweet(1, text="#a and #b", tags=["a", "b"])
    for folder, (first, second) in {"x": (short, full), "y": (full, short)}.items():
        write(f"{folder}/1.jsonl", json_lines(first, tweet(2), tweet(2)))
        write(f"{folder}/2.jsonl", json_lines(second))
    one, other = ingest("x"), ingest("y", threads=2)
    assert one.versions() == other.versions()
    assert one.counts == other.counts == (2, 2, 0, 0)
    assert one.column("select text from posts") == ["#a and #b", "hello"]


def test_row_numbers_that_pass_for_ids_do_not_merge_different_posts(ingest, write):
    for author in (1, 2):
        write(f"in/{author}.csv", table(*(f"{n},{author},2024-05-01 10:0{n},x" for n in range(9))))
    with pytest.raises(InputError, match=r"another post has the same id.*post_id = "):
        ingest("in")
    assert ingest("in", columns={"post_id": ""}).counts == (18, 0, 0, 0)


def test_notices_and_blank_lines_are_neither_posts_nor_errors(ingest, write):
    notices = json_lines({"delete": {"status": {"id": 1}}}, {"limit": {"track": 5}})
    write("stream", "\r\n" + notices + "\r\n" + json_lines(tweet(1), {"scrub_geo": {}}))
    assert ingest("stream").counts == (1, 0, 5, 0)


def test_a_corrupt_line_is_set_aside_and_half_an_emoji_loads(ingest, write):
    lines = json_lines(tweet(1), tweet(2), tweet(3, text="\ud83d half, 😀 whole, \\ud83d")).split(
        "\n"
    )
    write("in/a.jsonl", "\n".join([lines[0], lines[1][:40], *lines[2:]]))
    rows = ['4,1,2024-05-01 10:00,"a\nb"', '5,1,2024-05-01 10:00,"open', "6,1,2024-05-01 10:00,ok"]
    write(
        "in/b.csv",
        table(
            *rows, "7,1", '8,1,2024-05-01 10:00,"x, y"', "9,1,never,z", "10,1,2024-05-01 10:00,ok"
        ),
    )
    result = ingest("in")
    assert result.rows("from rejected_records") == [
        ("in/a.jsonl", 2, "not valid JSON"),
        ("in/b.csv", 4, "a quote is not closed"),
        ("in/b.csv", 6, "not a row of 4 cells"),
        ("in/b.csv", 8, 'the time "never" cannot be read'),
    ]
    assert result.column("select post_id::int from posts order by 1") == [1, 3, 4, 6, 8, 10]
    assert result.column("select text from posts where post_id = '3'") == [
        "\ufffd half, 😀 whole, \\ud83d"
    ]


@pytest.mark.parametrize("suffix", ["gz", "bz2", "zst"])
def test_a_cut_or_corrupt_compressed_file_is_an_error(ingest, write, suffix):
    text = json_lines(*(tweet(n, text=str(n**9)) for n in range(3000))).encode()
    zstd = pa.Codec("zstd").compress
    compress = {"gz": gzip.compress, "bz2": bz2.compress, "zst": lambda b: zstd(b, asbytes=True)}
    whole = compress[suffix](text[:9000]) + compress[suffix](text[9000:])
    name = f"in/t.jsonl.{suffix}"
    assert ingest(write(name, whole)).counts == (3000, 0, 0, 0)
    # Zstandard's checksum is optional, and this stream has none.
    corrupt = [] if suffix == "zst" else [whole[:-6] + bytes([whole[-6] ^ 1]) + whole[-5:]]
    for damaged in [whole[:-20], *corrupt]:
        write(name, damaged)
        with pytest.raises(InputError, match=f"{name} is cut off or corrupt"):
            ingest("in")


def test_new_fields_key_order_and_late_keys_change_nothing(ingest, write):
    shuffled = dict(reversed(tweet(30_000, tags=["x"], novel={"a": [1]}).items()))
    late = tweet(30_001, retweeted_status=tweet(5, 7, tags=["late"]))
    result = ingest(write("t.jsonl", json_lines(*map(tweet, range(30_000)), shuffled, late)))
    assert result.counts == (30_002, 0, 0, 0)
    assert result.rows("from post_tags") == [("30000", "x"), ("30001", "late")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "it is empty"),
        (table(), "only a header"),
        ("who,when,what\n1,2024-05-01,x\n", r"found: who, when, what.*\[inputs.columns\]"),
        ("id,screen_name,day,words\n1,a,2024-05-01,x\n", "found: id, screen_name, day, words"),
        ("follower_id,followee_id\n1,2\n", "it holds follows"),
        (table("1,1,2024-05-01,a", "2,,2024-05-01,b", "3,,2024-05-01,c"), "2 of 3.*no author"),
        (json.dumps([tweet(1), tweet(2)])[:-30], "cut off or corrupt"),
        ('{"id" 1}\n{"id" 2}\n', "not valid JSON"),
        (table("1,1,2024-05-01,Привет #мир").encode("cp1251"), "not text in UTF-8"),
    ],
    ids=range(9),
)
def test_little_or_nothing_usable_is_an_error_that_names_the_cause(ingest, write, content, words):
    write("in/data.txt", content)
    with pytest.raises(InputError, match=f"data.txt.*{words}"):
        ingest("in")


def test_the_share_of_rejected_records_is_a_setting(ingest, write):
    write("t.jsonl", json_lines(*map(tweet, range(190))) + "oops\n" * 11)
    with pytest.raises(InputError, match=r"11 of 201 records were rejected; line 191"):
        ingest("t.jsonl")
    assert ingest("t.jsonl", max_rejected_share=0.06).counts == (190, 0, 0, 11)


def test_tables_saved_in_other_ways_are_the_same_as_the_clean_one(ingest, write):
    def parted_by(mark):
        return CLEAN.replace("Café,", "\0").replace(",", mark).replace("\0", "Café,")

    header, body = CLEAN.split("\n", 1)
    cells = [
        ["post_id", "author_id", "posted_at", "text"],
        [str(BIG), 1, datetime(2024, 5, 13, 10), 'Café, "yes" #Été'],
        [2, 2, datetime(2024, 5, 14, 11, 30), "two\nlines #b"],
        [3, 1, datetime(2024, 5, 15, 12), "plain"],
    ]
    saved = {
        "bom.csv": CLEAN.encode("utf-8-sig"),
        "shell.csv": CLEAN.replace("\n", "\r\n").encode("utf-16"),
        "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
        "mac.csv": CLEAN.replace("\n", "\r"),
        "semicolons.csv": "sep=;\n" + parted_by(";"),
        "tabs.tsv": parted_by("\t"),
        "pipes.txt": parted_by("|"),
        "title.csv": f"My posts,,,\n\n{header}\n,,,\n{body}\n\n",
        "case.csv": f"Post ID,AUTHOR_ID, Posted At ,Text\n{body}".rstrip(),
        "sheets.xlsx": workbook([["Export"], [], *cells[:3]], [["Export"], [], cells[0], cells[3]]),
    }
    for name, content in saved.items():
        write(f"in/{name}", content)
    clean, result = ingest(write("clean.csv", CLEAN)), ingest("in")
    assert result.versions() == clean.versions()
    assert result.rows("select distinct kept + duplicates, rejected from input_files") == [(3, 0)]
    # The longest copy's text is kept, so without ids each copy must be alike to be merged.
    assert ingest("in", columns={"post_id": ""}).counts[0] == 3


def test_json_from_a_windows_shell_is_the_same_as_the_clean_file(ingest, write):
    text = json.dumps(tweet(1, text="é😀", tags=["É"]), ensure_ascii=False) + "\n"
    clean = ingest(write("clean.jsonl", text))
    shell = ingest(write("shell.jsonl", text.replace("\n", "\r\n").encode("utf-16")))
    assert shell.versions() == clean.versions()


def test_times_are_the_same_instant_however_written_and_in_any_machine_zone(
    ingest, write, monkeypatch
):
    zoned = [
        "2024-05-13T12:00:00Z",
        "2024-05-13T14:00:00.000+02:00",
        "2024-05-13 07:00:00-0500",
        "2024-05-13 12:00:00 UTC",
        "2024-05-13T17:30+05:30",
        "Mon May 13 13:00:00 +0100 2024",
        '"Mon, 13 May 2024 12:00:00 GMT"',
        "1715601600",
        "1715601600.0",
        "1715601600000",
        "1715601600000000",
    ]
    local = ["2024-05-13 12:00:00", "2024/05/13 12:00", "13.05.2024 12:00", "13 May 2024 12:00"]
    local += ["5/13/24 12:00 PM"]
    write("t.csv", table(*(f"{n},1,{text},x" for n, text in enumerate(zoned + local))))
    instants = "select epoch(posted_at) - 1715601600 from posts order by post_id::int"
    with monkeypatch.context() as machine:
        machine.setenv("TZ", "Asia/Kolkata")
        time.tzset()
        in_utc = ingest("t.csv").column(instants)
    time.tzset()
    assert in_utc == [0] * len(zoned + local)
    in_paris = ingest("t.csv", time_zone="Europe/Paris").column(instants)
    assert in_paris == [0] * len(zoned) + [-7200] * len(local)


def test_day_and_month_are_told_by_the_file_or_the_settings_and_never_guessed(ingest, write):
    months = "select month(posted_at) from posts where post_id < '3'"
    write("in/uk.csv", table("1,1,01/02/2024 10:00,x", "3,1,13/02/2024 10:00,x"))
    write("in/us.csv", table("2,1,01/02/2024 10:00,x", "4,1,01/13/2024 10:00,x"))
    assert ingest("in").column(months) == [2, 1]
    write("t.csv", table("1,1,01/02/2024 10:00,x"))
    with pytest.raises(InputError, match=r"t.csv, line 2: day and month .* day_first = true"):
        ingest("t.csv")
    assert ingest("t.csv", day_first=False).column(months) == [1]
    write("t.csv", table("1,1,13/02/2024 10:00,x", "2,1,02/13/2024 10:00,x"))
    with pytest.raises(InputError, match="line 2 has the day first and line 3 the month"):
        ingest("t.csv")


def test_handles_and_ids_are_joined_where_the_data_give_both(ingest, write):
    write("t.jsonl", json_lines(tweet(1, 1), tweet(2, 2)))
    write("handles.csv", "follower,followee\n@USER1,user2\nuser1,stranger\n")
    assert ingest("t.jsonl", "handles.csv").rows(PAIRS) == [("1", "2"), ("1", "stranger")]

    write("p.csv", table("1,Ann,2024-05-01 10:00,x", header="id,username,created_at,text"))
    write("ids.csv", "follower_id,followee_id\n1,2\n")
    with pytest.raises(InputError, match=r"authors are handles, such as Ann.* ids, such as 1"):
        ingest("p.csv", "ids.csv")
    write("profiles.csv", "id,screen_name\n1,ann\n")
    result = ingest(["p.csv", "profiles.csv"], "ids.csv")
    assert result.rows("select user_id, posts from users") == [("1", 1)]


def test_dates_without_times_load_and_get_no_order_within_a_day(ingest, write):
    rows = ["a,2024-05-01,x", "a,2024-05-01,x", "b,2024-05-01,y"]
    write("in/days.csv", table(*rows, header="user,date,hashtags"))
    result = ingest("in")
    assert result.counts == (3, 0, 0, 0)
    assert "times to the day" in result.notes
    write("in/timed.csv", table("1,c,2024-05-01 09:30:10,#x", "2,c,2024-05-02 09:30:10,#x"))
    times = ingest("in").column("select distinct posted_at from posts order by 1")
    assert times == [datetime(2024, 5, 1, tzinfo=UTC), datetime(2024, 5, 2, 9, 30, 10, tzinfo=UTC)]


def test_a_keyword_search_loads_and_is_marked_unfit(ingest, write):
    result = ingest(
        write("t.jsonl", json_lines(*(tweet(n, tags=["a"], second=n) for n in range(9))))
    )
    assert result.counts == (9, 0, 0, 0)
    assert "keyword search" in result.notes
    checks = result.record["tables"]["data_fitness"]["checks"]
    assert [check["name"] for check in checks if check["failures"]] == ["timelines_are_whole"]


def test_each_users_observed_span_is_kept(ingest, write):
    rows = (f"{n},1,{1_714_564_800 + n},x" for n in range(3200))
    result = ingest(write("t.csv", table(*rows, "old,2,1600000000,x")))
    spans = "select user_id, posts, epoch(first_post_at), epoch(last_post_at) from users"
    assert result.rows(spans) == [("1", 3200, 1_714_564_800, 1_714_567_999), ("2", 1, 16e8, 16e8)]
    assert result.column("select value from data_fitness where measure = 'capped_timelines'") == [1]


def test_the_settings_map_columns_and_a_mistyped_one_is_an_error(ingest, write):
    write("t.csv", table("1,2024-05-01 10:00,#a,#b", header="wer,wann,was,text"))
    columns = {"author_id": "Wer", "posted_at": "wann", "text": "was"}
    assert ingest("t.csv", columns=columns).column("select tag from post_tags") == ["a"]
    with pytest.raises(InputError, match=r"inputs.columns.text is wass.*found: wer, wann"):
        ingest("t.csv", columns=columns | {"text": "wass"})
