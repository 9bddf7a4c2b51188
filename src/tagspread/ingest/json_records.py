"""JSON text cut into records: one to a line, or the values of a document. DuckDB parses them."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest.sources import BLOCK_BYTES, HEAD_BYTES, MAX_RECORD_BYTES, Source

SCHEMA = pa.schema({"line": pa.int64(), "json": pa.string()})
LINE_SUFFIXES = (".jsonl", ".ndjson")
RECORDS_PER_BATCH = 2048
MAX_NESTING = 500
UNFINISHED = "the last line is not finished"

ARCHIVE_PREFIX = r"(?:window\.YTD\.[\w.]+|Grailbird\.data\.tweets\w+)\s*="
# An array, or an object that goes on over several lines.
DOCUMENT = re.compile(
    rb'\s*(?:%b|\[\s*(?:[\[\]{"]|\d+\s*[,\]])|\{\s*\n|\{[^\n]*[\[{,]\s*\n(?:[ \t"]|\{[^\n]*,\s*\n))'
    % ARCHIVE_PREFIX.encode()
)
OBJECT_LINE = re.compile(rb"""^\s?\{\s*["']""", re.MULTILINE)
VALUE_START = re.compile(rf"(?:[\s,;\x1a]|{ARCHIVE_PREFIX})*+(?=.)")
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


def is_json(source: Source) -> bool:
    """Whether the source starts as JSON does. The first of JSON lines may have lost its start."""
    second_line_end = source.head.find(b"\n", source.head.find(b"\n") + 1)
    return (
        source.suffix in (".json", *LINE_SUFFIXES)
        or is_document(source)
        or bool(OBJECT_LINE.search(source.head.lstrip(), 0, max(second_line_end, 100)))
    )


def is_document(source: Source) -> bool:
    """Whether values run over the ends of lines, or share one."""
    return bool(DOCUMENT.match(source.head, 0, HEAD_BYTES))


def first_records(source: Source) -> Iterator[object]:
    """The records as Python values, for as long as the caller reads on. A broken one is None."""
    texts = (text for _, text in _values(source)) if is_document(source) else _first_lines(source)
    return (decoded(text) for text in texts if text.strip())


def decoded(text: str) -> object:
    """A record's value, or None. Numbers stay as they are written."""
    with suppress(ValueError, RecursionError):
        return DECODER.decode(text)
    return None


def read_lines(source: Source) -> Iterator[pa.Table]:
    """Every line with its number, blank ones too."""
    line = 1
    for block in source.blocks():
        source.lines_must_end(block, line)
        lines = _split_lines(block)
        yield pa.table([np.arange(line, line + len(lines)), lines], schema=SCHEMA)
        line += len(lines)


def read_document(source: Source) -> Iterator[pa.Table]:
    """Every value's text, with the line on which it starts."""
    values = _values(source)
    for first in values:
        count = min(RECORDS_PER_BATCH, BLOCK_BYTES // len(first[1]))
        lines, texts = zip(first, *islice(values, count), strict=True)
        yield pa.table([lines, texts], schema=SCHEMA)


def _first_lines(source: Source) -> Iterator[str]:
    # Nearly always the first line tells the format, and the file need not be opened again.
    source.lines_must_end(source.head, 1)
    yield io.BytesIO(source.head).readline().decode()
    lines = (line for rows in read_lines(source) for line in rows["json"].to_pylist())
    yield from islice(lines, 1, None)


def _split_lines(block: bytes) -> pa.StringArray:
    """The lines with their line ends, as views of the block."""
    offsets = np.cumsum([0, *map(len, io.BytesIO(block))], dtype=np.int32)
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(block))


def _values(source: Source) -> Iterator[tuple[int, str]]:
    """The line and text of each value that is not an array, without holding the whole document."""
    text, line, depth = "", 1, 0
    fault = "it ends inside an array"
    for block in source.blocks():
        text, start = text + block.decode(), 0
        while found := VALUE_START.match(text, start):
            line, start = line + found[0].count("\n"), found.end()
            if text[start] in "[]":
                depth += 1 if text[start] == "[" else -1
                start += 1
                if depth > MAX_NESTING:
                    raise _too_deep(source, line)
                continue
            try:
                _, end = DECODER.raw_decode(text, start)
            except RecursionError:
                raise _too_deep(source, line) from None
            except json.JSONDecodeError as error:
                fault = error.msg.lower()
                break
            if end == len(text) and text[-1].isdigit():
                break  # the number goes on in the next block
            yield line, text[start:end]
            line, start = line + text.count("\n", start, end), end
        text = text[start:]
        if len(text) > MAX_RECORD_BYTES:
            raise _broken(source, line, fault)
    if VALUE_START.match(text) or depth:
        raise _broken(source, line, fault)


def _too_deep(source: Source, line: int) -> InputError:
    return InputError(
        f"{source.label}, line {line}: the JSON is nested deeper than the limit of {MAX_NESTING}"
        " levels. No collector writes that, so remove the file."
    )


def _broken(source: Source, line: int, fault: str) -> InputError:
    return InputError(
        f"{source.label}, line {line}: the JSON is cut off or corrupt ({fault}), or a record is"
        " past the limit on size. Fetch the file again, or remove it."
    )
