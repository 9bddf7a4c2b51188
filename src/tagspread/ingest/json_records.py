"""JSON text cut into records: one to a line, or the values of a document. DuckDB parses them."""

import ast
import io
import json
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest.sources import BLOCK_BYTES, HEAD_BYTES, MAX_RECORD_BYTES, Source

SCHEMA = pa.schema({"line": pa.int64(), "json": pa.string()})
LINE_SUFFIXES = (".jsonl", ".ndjson")
# DuckDB works on so many rows at a time.
RECORDS_PER_BATCH = 2048
# Far deeper than any collector's records, and within Python's limit on recursion.
MAX_NESTING = 500
UNFINISHED = "the last line is not finished"

ARCHIVE_PREFIX = r"(?:window\.YTD\.[\w.]+|Grailbird\.data\.tweets\w+)\s*="
# An array, or an object that goes on over several lines.
DOCUMENT = re.compile(
    rb'\s*(?:%b|\[\s*(?:[\[\]{"]|\d+\s*[,\]])|\{\s*\n|\{[^\n]*[\[{,]\s*\n(?:[ \t"]|\{[^\n]*,\s*\n))'
    % ARCHIVE_PREFIX.encode()
)
OBJECT_LINE = re.compile(rb"""^\s?(?:\{\s*u?["']|"\{\\")""", re.MULTILINE)
# A record that was encoded twice, or printed by Python and not encoded at all.
WRAPPED_LINE = re.compile(rb"""\s*(?:"\{\\"|\{u?')""")
# The two bytes `}{`, which stand between objects that were written without a line break.
SEAM = np.frombuffer(b"}{", np.uint16)[0]
VALUE_START = re.compile(rf"(?:[\s,;\x1a]|{ARCHIVE_PREFIX})*+(?=.)")
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


def is_json(source: Source) -> bool:
    """Whether the source starts as JSON does. The first of JSON lines may have lost its start."""
    if source.suffix in (".json", *LINE_SUFFIXES) or is_document(source):
        return True
    start = b"".join(islice(io.BytesIO(source.head.lstrip()), 2))
    return bool(OBJECT_LINE.search(start))


def is_document(source: Source) -> bool:
    """Whether the source is a JSON document, as opposed to one record on each line."""
    head = source.head
    is_one_line = head.startswith(b"{") and head.endswith(b"}", 0, max(head.find(b"\n"), 0))
    return not is_one_line and bool(DOCUMENT.match(head, 0, HEAD_BYTES))


def first_records(source: Source) -> Iterator[object]:
    """The records as Python values, for as long as the caller reads on. A broken one is None."""
    texts = (text for _, text in _values(source)) if is_document(source) else _first_lines(source)
    return (decoded(text) for text in texts if text.strip())


def decoded(text: str) -> object:
    """A record's value, or None. Numbers stay as they are written."""
    with suppress(ValueError, RecursionError):
        return DECODER.decode(text)
    return None


def python_value(text: str) -> object:
    """The value that Python printed as this text, or None. A date in it becomes None too."""
    failures = suppress(ValueError, SyntaxError, RecursionError, MemoryError)
    with failures, warnings.catch_warnings(action="ignore"):
        return _literal(ast.parse(text.strip(), mode="eval").body)
    return None


def _literal(node: ast.expr | None) -> object:
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
        return {str(_literal(key)): _literal(value) for key, value in pairs}
    if isinstance(node, ast.List | ast.Tuple):
        return list(map(_literal, node.elts))
    is_plain = isinstance(node, ast.Constant) and isinstance(node.value, str | int | float)
    return node.value if isinstance(node, ast.Constant) and is_plain else None


def reader_of(source: Source) -> Callable[[], Iterator[pa.Table]]:
    """A function that yields the text of every record, with the line on which it starts."""
    return partial(read_document if is_document(source) else read_lines, source)


def read_lines(source: Source) -> Iterator[pa.Table]:
    """Every line with its number, blank ones too. Records that share a line are parted."""
    line, is_wrapped = 1, False
    for block in source.blocks():
        source.lines_must_end(block, line)
        lines = _split_lines(block)
        numbers = np.arange(line, line + len(lines))
        is_wrapped = is_wrapped or (line == 1 and bool(WRAPPED_LINE.match(block)))
        if is_wrapped or _has_seam(block):
            records = list(map(_unwrapped if is_wrapped else _parted, lines.to_pylist()))
            texts = [text for texts in records for text in texts]
            yield pa.table([numbers.repeat(list(map(len, records))), texts], schema=SCHEMA)
        else:
            yield pa.Table.from_arrays([pa.array(numbers), lines], schema=SCHEMA)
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
    first = io.BytesIO(source.head).readline().decode()
    yield (_unwrapped if WRAPPED_LINE.match(source.head) else _parted)(first)[0]
    lines = (line for rows in read_lines(source) for line in rows["json"].to_pylist())
    yield from islice(lines, 1, None)


def _has_seam(block: bytes) -> bool:
    """Whether a line may hold several objects. Comparing byte pairs is far faster than a search."""
    pairs = (np.frombuffer(block, np.uint16, (len(block) - at) // 2, at) for at in (0, 1))
    last_line = block.rfind(b"\n", 0, -1) + 1
    is_last_suspect = not block.endswith(b"\n") or block.find(b"} {", last_line) >= 0
    return is_last_suspect or any((some == SEAM).any() for some in pairs)


def _parted(line: str) -> list[str]:
    """The objects on a line, and then whatever is left of it."""
    records, start = [], 0
    if "}{" in line or "} {" in line or (line.startswith("{") and not line.endswith("\n")):
        with suppress(ValueError, RecursionError):
            while found := VALUE_START.match(line, start):
                _, start = DECODER.raw_decode(line, found.end())
                records.append(line[found.end() : start] + "\n")
    return [*records, line[start:]] if line[start:].strip() or not records else records


def _unwrapped(line: str) -> list[str]:
    value = decoded(line) or python_value(line)
    if isinstance(value, str):
        return [value.encode(errors="backslashreplace").decode() + "\n"]
    return [json.dumps(value) + "\n" if isinstance(value, dict) else line]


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
