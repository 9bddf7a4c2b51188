"""JSON text cut into records: one to a line, or the values of a document. DuckDB parses them."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagspread.errors import InputError
from tagspread.ingest.sources import BLOCK_BYTES, HEAD_BYTES, MAX_RECORD_BYTES, Source

SCHEMA = pa.schema({"line": pa.int64(), "json": pa.string()})
LINE_SUFFIXES = (".jsonl", ".ndjson")
RECORDS_PER_BATCH = 2048
MAX_NESTING = 500

ARCHIVE_PREFIX = r"(?:window\.YTD\.[\w.]+|Grailbird\.data\.tweets\w+)\s*="
# An array, or an object that goes on over several lines.
DOCUMENT = re.compile(
    rb'\s*(?:%b|\[\s*[\[\]{"\d]|\{\s*\n|\{[^\n]*[\[{,]\s*\n(?:[ \t"]|\{[^\n]*,\s*\n))'
    % ARCHIVE_PREFIX.encode()
)
OBJECT_LINE = re.compile(rb"""^\s?\{\s*["']""", re.MULTILINE)
BETWEEN_VALUES = re.compile(rf"(?:[\s,;]|{ARCHIVE_PREFIX})*+")
DECODER = json.JSONDecoder(parse_int=lambda digits: 0)


def is_json(source: Source) -> bool:
    """Whether the source starts as JSON does. The first of JSON lines may have lost its start."""
    second_line_end = source.head.find(b"\n", source.head.find(b"\n") + 1)
    return (
        source.suffix in (".json", *LINE_SUFFIXES)
        or _is_document(source)
        or bool(OBJECT_LINE.search(source.head.lstrip(), 0, max(second_line_end, 100)))
    )


def first_records(source: Source) -> Iterator[object]:
    """The records as Python values, for as long as the caller reads on. A broken one is None."""
    if _is_document(source):
        yield from (DECODER.decode(text) for _, text in _values(source, HEAD_BYTES))
        return
    for line in _first_lines(source):
        if len(line) >= MAX_RECORD_BYTES:
            raise source.oversized(1)
        if line.strip():
            record = None
            with suppress(ValueError, RecursionError):
                record = DECODER.decode(line.decode())
            yield record


def read_json(source: Source) -> Iterator[pa.Table]:
    """Every record's text, with the line on which it starts. A blank line is a record too."""
    if _is_document(source):
        values = _values(source, BLOCK_BYTES)
        for first in values:
            count = min(RECORDS_PER_BATCH, BLOCK_BYTES // len(first[1]))
            lines, texts = zip(first, *islice(values, count), strict=True)
            yield pa.table([lines, texts], schema=SCHEMA)
        return
    line = 1
    for block in source.blocks():
        lines = _split_lines(block)
        if len(block) >= MAX_RECORD_BYTES:
            lengths = pc.binary_length(lines).to_numpy()
            if lengths.max() >= MAX_RECORD_BYTES:
                raise source.oversized(line + int(lengths.argmax()))
        yield pa.table([np.arange(line, line + len(lines)), lines], schema=SCHEMA)
        line += len(lines)


def _is_document(source: Source) -> bool:
    return bool(DOCUMENT.match(source.head, 0, HEAD_BYTES))


def _first_lines(source: Source) -> Iterator[bytes]:
    # Nearly always the first line tells the format, and the file need not be opened again.
    yield source.head.partition(b"\n")[0]
    with closing(source.blocks(HEAD_BYTES)) as blocks:
        yield from islice((line for block in blocks for line in block.split(b"\n")), 1, None)


def _split_lines(block: bytes) -> pa.StringArray:
    """The lines with their line ends, as views of the block."""
    offsets = np.cumsum([0, *map(len, io.BytesIO(block))], dtype=np.int32)
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(block))


def _values(source: Source, block_bytes: int) -> Iterator[tuple[int, str]]:
    """The line and text of each value that is not an array, without holding the whole document."""
    text, line, depth = "", 1, 0
    fault = "it ends inside an array"
    for block in source.blocks(block_bytes):
        text, start = text + block.decode(), 0
        while True:
            gap = BETWEEN_VALUES.match(text, start)
            assert gap is not None
            line, start = line + gap[0].count("\n"), gap.end()
            if start == len(text):
                break
            if text[start] in "[]":
                depth += 1 if text[start] == "[" else -1
                start += 1
                _limit_nesting(source, line, depth)
                continue
            try:
                _, end = DECODER.raw_decode(text, start)
            except RecursionError:
                _limit_nesting(source, line, MAX_NESTING + 1)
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
    if text or depth:
        raise _broken(source, line, fault)


def _limit_nesting(source: Source, line: int, depth: int) -> None:
    if depth > MAX_NESTING:
        raise InputError(
            f"{source.label}, line {line}: the JSON is nested deeper than the limit of"
            f" {MAX_NESTING} levels. No collector writes that, so remove the file."
        )


def _broken(source: Source, line: int, fault: str) -> InputError:
    return InputError(
        f"{source.label}, line {line}: the JSON is cut off or corrupt ({fault}), or a record is"
        " past the limit on size. Fetch the file again, or remove it."
    )
