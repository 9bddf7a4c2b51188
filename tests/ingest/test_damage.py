"""Cut, corrupt and oversized files: an error or a full account, and nothing else."""

import csv
import gzip
import io
import json
import random
import re
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagspread.errors import InputError
from tagspread.ingest import delimited
from tagspread.ingest.delimited import Layout, read_delimited
from tagspread.ingest.sources import MAX_RECORD_BYTES, MB, Source
from tests.ingest.studies import json_lines, table, tweet
from tests.ingest.test_pitfalls import parquet, workbook

TWEETS = [tweet(n, n, f"é #t{n}", [f"t{n}"]) for n in range(1, 13)]
ROWS = [[str(n), str(n), f"2024-05-01 10:{n:02}", f"é #t{n}"] for n in range(1, 13)]
HEADER = ["post_id", "author_id", "posted_at", "text"]
PAGE = {"data": [{"id": "1", "author_id": "1", "created_at": "2024-05-01T12:00:00Z", "text": "a"}]}


def zipped(name, content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


VALID = {
    "t.jsonl": json_lines(*TWEETS).encode(),
    "pages.jsonl": json_lines(*[PAGE] * 12).encode(),
    "t.csv": table(*map(",".join, ROWS)).encode(),
    "t.json": json.dumps(TWEETS, indent=1).encode(),
    "t.jsonl.gz": gzip.compress(json_lines(*TWEETS).encode(), mtime=0),
    "t.zip": zipped("t.jsonl", json_lines(*TWEETS)),
    "t.parquet": parquet(**dict(zip(HEADER, map(list, zip(*ROWS, strict=True)), strict=True))),
    "t.xlsx": workbook([HEADER, *ROWS]),
}


def damaged(content, rng):
    start = rng.randrange(1, len(content))
    end = start + rng.choice([0, 1, 1, 40])
    junk = rng.choice([b"", b'"', b"\n", b"\0", b"\xff", b"[", rng.randbytes(end - start)])
    return content[:start] if rng.random() < 0.25 else content[:start] + junk + content[end:]


def check_damage(ingest, write, name, seed):
    content = damaged(VALID[name], random.Random(f"{name}{seed}"))
    try:
        counts = ingest(write(name, content), max_rejected_share=1).counts
    except InputError as error:
        assert name in str(error)  # noqa: PT017
        assert "\n" not in str(error)  # noqa: PT017
        return
    if name.endswith(("jsonl", "csv")):
        assert sum(counts) == len(list(io.BytesIO(content))) - name.endswith("csv")
    else:
        assert sum(counts) == 12


@pytest.mark.parametrize("name", VALID)
def test_a_damaged_file_is_refused_by_name_or_every_record_is_counted(ingest, write, name):
    for seed in range(5):
        check_damage(ingest, write, name, seed)


@settings(max_examples=60)
@given(st.lists(st.lists(st.text('a,"\né ', max_size=6), min_size=3, max_size=3), max_size=12))
def test_rows_and_lines_agree_with_the_csv_module_across_blocks(tmp_path_factory, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    path = tmp_path_factory.getbasetemp() / "rows.csv"
    path.write_text(text.getvalue())
    expected, line = [], 1
    for row in rows:
        expected.append({"line": line, "a": row[0], "c": row[2]})
        line += 1 + "".join(row).count("\n")
    blocks = Source.blocks
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Source, "blocks", lambda source: blocks(source, 5))
        parts = list(read_delimited(Source.at(path), Layout(",", 3, 0), {"a": 0, "c": 2}))
    assert [row for part in parts for row in part.to_pylist()] == expected


def test_a_stray_quote_costs_one_line_in_a_file_of_many_blocks(ingest, write):
    rows = [f"{n},1,2024-05-01 10:00,{'x' * 200}" for n in range(20_000)]
    assert len(rows) * 200 > 2 * delimited.MAX_QUOTED_BYTES
    rows[5] = '5,1,2024-05-01 10:00,"open'
    result = ingest(write("t.csv", table(*rows)))
    assert result.counts == (19_999, 0, 0, 1)
    assert result.column("select line from rejected_records") == [7]


REFUSE_ALL = """
import sys
from tagspread.errors import InputError
from tests.ingest.studies import run_ingest
for name in sys.argv[2:]:
    try:
        run_ingest(sys.argv[1], name)
    except InputError as error:
        print(error)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
def test_input_past_a_limit_is_refused_within_a_gigabyte(write, tmp_path, pytestconfig):
    line = json_lines(tweet(1)).encode()
    files = {
        "long.jsonl": (line + b'{"text": "' + b"x" * (MAX_RECORD_BYTES + 3 * MB), "line 2.* 32 MB"),
        "long.csv": (table("x" * (MAX_RECORD_BYTES + 3 * MB)), "line 2.* 32 MB"),
        "deep.json": (b"[" * 10**6, "nested deeper than the limit"),
        "bomb.jsonl.gz": (
            gzip.compress(line) + gzip.compress(b"\n" * 8 * MB) * 999,
            "expands",
        ),
        "far.xlsx": (workbook([HEADER, *[[]] * 2000, {"XFD": 1}]), "limit of 20,000,000 cells"),
        "bomb.zip": (zipped("t.csv", b"\n" * 40 * MB), "expands to more than 500 times"),
    }
    names = [write(name, content) for name, (content, _) in files.items()]
    command = [sys.executable, "-c", REFUSE_ALL, tmp_path, *names]
    output = subprocess.run(
        command, cwd=pytestconfig.rootpath, capture_output=True, text=True, check=True
    )
    *errors, peak_kb = output.stdout.splitlines()
    for error, (name, (_, words)) in zip(errors, files.items(), strict=True):
        assert re.match(f"{name}.*{words}", error)
    assert int(peak_kb) < 10**6


def test_a_deeply_nested_line_costs_that_line_only(ingest, write):
    deep = '{"data":' * 10**5 + "[" * 10**5 + "]" * 10**5 + "}" * 10**5 + "\n"
    write("in/t.jsonl", deep + json_lines(*TWEETS))
    write("in/pages.jsonl", json_lines(PAGE, PAGE) + deep)
    assert ingest("in").counts == (12, 2, 0, 2)
