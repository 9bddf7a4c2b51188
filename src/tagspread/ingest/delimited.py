"""Rows of delimited text, each with its line.

CSV parsers let one stray quote swallow the rows below it. So a pattern first picks out the rows
that are well formed, Arrow parses those, and every other line is returned as a fault.
"""

import codecs
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tagspread.ingest.sources import Source

DELIMITERS = (",", "\t", ";", "|", " ")
# A quote that is still open after this much text was never meant to open a cell.
MAX_QUOTED_BYTES = 2**20
# Spaces that part no cells, and the attributes that NetworkX writes after an edge.
SPARE_SPACES = re.compile(rb"(?m)^ +| +(?:\{.*\})?$|(?<= ) +")
BLANK_LINE = re.compile(rb"[\s,;|\x1a]*$")
# In a table of posts, a stray line that starts with a hashtag is part of a post, and no comment.
COMMENT_LINE = re.compile(rb"\s*[#%]")
COMMENT_AMONG_POSTS = re.compile(rb'\s*[#%]+ [^"]*$')
# R, MySQL and Spark write a quote inside a cell as \", where the standard doubles it.
ESCAPED_QUOTE = re.compile(rb'\\"(?<!\\\\")[^",;|\t\n]')
ESCAPE = re.compile(rb'\\(["\\])')


@dataclass(frozen=True)
class Layout:
    """Where a table's cells are: `first_row` counts the rows of titles and header above them."""

    delimiter: str
    width: int
    first_row: int


def read_delimited(
    source: Source, layout: Layout, columns: Mapping[str, int]
) -> Iterator[pa.Table]:
    """Rows with their `line`, and other lines with a `fault` unless they are blank or comments."""
    line, pending, header, has_escapes = 1, b"", b"", False
    comment = COMMENT_AMONG_POSTS if "text" in columns else COMMENT_LINE
    # The last line may lack its end.
    for block in chain(source.blocks(), [b""]):
        source.lines_must_end(block, line + pending.count(b"\n"))
        if b"\\" in block and (has_escapes := has_escapes or bool(ESCAPED_QUOTE.search(block))):
            block = ESCAPE.sub(lambda escape: b'""' if escape[1] == b'"' else b"\\", block)
        text = pending + (block or (b"\n" if pending[-1:] not in (b"", b"\n") else b""))
        if layout.delimiter == " ":
            text = SPARE_SPACES.sub(b"", text.replace(b"\t", b" "))
        while line <= layout.first_row and text:
            header, _, text = text.partition(b"\n")
            line += 1
        if header:
            text = _without_header(text, header)
        runs, strays, line, pending = _sort_lines(text, line, layout, is_last=not block)
        if runs:
            yield _parse(runs, layout, columns)
        if strays:
            faults = [_fault(stray, layout, comment) for stray in strays.values()]
            yield pa.table({"line": list(strays), "fault": pa.array(faults, pa.string())})


def _without_header(text: bytes, header: bytes) -> bytes:
    """Files that were joined end to end repeat their header, which becomes a blank line."""
    for repeat in (header, codecs.BOM_UTF8 + header):
        text = text.replace(b"\n" + repeat + b"\n", b"\n\n")
    return text


@cache
def _rows_pattern(delimiter: str, width: int) -> re.Pattern[bytes]:
    """Whole rows. Unquoted exports leave words after a closing quote, which one line may have."""
    gap = re.escape(delimiter)
    rest = rf"[^{gap}\n\0]*+"
    cell = rf'(?>(?!"){rest}|"[^"\0]*+(?:""[^"\0]*+)*+"(?=[{gap}\n])|"[^"\n\0]*+"(?!"){rest})'
    return re.compile(rf"(?:(?:{cell}{gap}){{{width - 1}}}{cell}\n)*+".encode())


def _sort_lines(
    text: bytes, line: int, layout: Layout, is_last: bool
) -> tuple[dict[int, bytes], dict[int, bytes], int, bytes]:
    """Part the text into runs of well-formed rows and stray lines, each keyed by its line number.

    Also returns the number of the next line, and the text that must wait for the next block.
    """
    pattern = _rows_pattern(layout.delimiter, layout.width)
    runs, strays, start = {}, {}, 0
    while rows := pattern.match(text, start):
        if rows[0]:
            runs[line] = rows[0]
            line, start = line + runs[line].count(b"\n"), rows.end()
        # The row may go on in the next block.
        if start == len(text) or (not is_last and len(text) - start < MAX_QUOTED_BYTES):
            break
        end = text.find(b"\n", start) + 1
        if not end:
            break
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


def _fault(line: bytes, layout: Layout, comment: re.Pattern[bytes]) -> str | None:
    if b"\0" in line:
        return "not text in UTF-8, UTF-16 or Windows-1252"
    if BLANK_LINE.match(line) or comment.match(line):
        return None
    if line.count(b'"') % 2:
        return "a quote is not closed"
    return f"not a row of {layout.width} cells"
