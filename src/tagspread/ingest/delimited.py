"""Rows of delimited text, each with its line.

CSV parsers let one stray quote swallow the rows below it. So a pattern first picks out the rows
that are well formed, Arrow parses those, and every other line is returned as a fault.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tagspread.ingest.sources import MAX_RECORD_BYTES, Source

DELIMITERS = (",", "\t", ";", "|", " ")
# A quote that is still open after this much text was never meant to open a cell.
MAX_QUOTED_BYTES = 2**20
NOTICE_LINE = re.compile(rb"[\s,;|\x1a]*$|\s*[#%]")


@dataclass(frozen=True)
class Layout:
    """Where a table's cells are: `first_row` counts the rows of titles and header above them."""

    delimiter: str
    width: int
    first_row: int


def with_plain_line_ends(block: bytes) -> bytes:
    """Windows and old Mac line ends as Unix ones."""
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


def read_delimited(
    source: Source, layout: Layout, columns: Mapping[str, int]
) -> Iterator[pa.Table]:
    """The named cells of each row with `line` and `fault`. Blank lines and comments have no cells."""
    line, pending = 1, b""
    for block in chain(source.blocks(), [b""]):
        if len(block) >= MAX_RECORD_BYTES and max(map(len, block.splitlines())) >= MAX_RECORD_BYTES:
            raise source.oversized(line + pending.count(b"\n") + block.count(b"\n"))
        text = pending + _tidy(block, layout.delimiter)
        while line <= layout.first_row and text:
            line, text = line + 1, text.partition(b"\n")[2]
        runs, strays, line, pending = _sort_lines(text, line, layout, is_last=not block)
        if runs:
            yield _parse(runs, layout, columns)
        if strays:
            faults = [_fault(stray, layout) for stray in strays.values()]
            yield pa.table({"line": list(strays), "fault": pa.array(faults, pa.string())})


def _tidy(block: bytes, delimiter: str) -> bytes:
    block = with_plain_line_ends(block)
    if block and not block.endswith(b"\n"):
        block += b"\n"
    if delimiter == " ":
        block = re.sub(rb"[ \t]{2,}|\t", b" ", block).replace(b" \n", b"\n").replace(b"\n ", b"\n")
        block = block.lstrip(b" ")
    return block


@cache
def _rows_pattern(delimiter: str, width: int) -> re.Pattern[bytes]:
    """Whole rows. Unquoted exports leave words after a closing quote, which one line may have."""
    gap = re.escape(delimiter)
    rest = rf"[^{gap}\n\0]*+"
    cell = rf'(?>(?!"){rest}|"[^"\0]*+(?:""[^"\0]*+)*+"(?=[{gap}\n])|"[^"\n\0]*+"(?!"){rest})'
    return re.compile(rf"(?:{gap.join([cell] * width)}\n)*+".encode())


def _sort_lines(
    text: bytes, line: int, layout: Layout, is_last: bool
) -> tuple[dict[int, bytes], dict[int, bytes], int, bytes]:
    """Runs of good rows and stray lines, each by its line; then the next line, and text to keep."""
    pattern = _rows_pattern(layout.delimiter, layout.width)
    runs, strays, start = {}, {}, 0
    while rows := pattern.match(text, start):
        if rows[0]:
            runs[line] = rows[0]
            line, start = line + runs[line].count(b"\n"), rows.end()
        # The row may go on in the next block.
        if start == len(text) or (not is_last and len(text) - start < MAX_QUOTED_BYTES):
            break
        end = text.index(b"\n", start) + 1
        strays[line] = text[start:end]
        line, start = line + 1, end
    return runs, strays, line, text[start:]


def _parse(runs: Mapping[int, bytes], layout: Layout, columns: Mapping[str, int]) -> pa.Table:
    text = b"".join(runs.values())
    names = [str(index) for index in range(layout.width)]
    cells = pyarrow.csv.read_csv(
        pa.py_buffer(text),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=layout.delimiter, newlines_in_values=True, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    lines = np.concatenate([np.arange(run.count(b"\n")) + first for first, run in runs.items()])
    if len(lines) > len(cells):
        heights = 1 + sum(pc.count_substring(column, "\n").to_numpy() for column in cells.columns)
        lines = lines[np.cumsum(heights) - heights]
    return pa.table({"line": lines} | {name: cells[index] for name, index in columns.items()})


def _fault(line: bytes, layout: Layout) -> str | None:
    if b"\0" in line:
        return "not text in UTF-8, UTF-16 or Windows-1252"
    if NOTICE_LINE.match(line):
        return None
    if line.count(b'"') % 2:
        return "a quote is not closed"
    return f"not a row of {layout.width} cells"
