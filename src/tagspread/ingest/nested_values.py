"""JSON objects as the rows of a table, and objects in a table's cells as further columns.

A nested value's column is named by its dotted path, such as `user.screen_name`.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

import pyarrow as pa

from tagspread.ingest.grids import HEAD_ROWS, Grid, HeadedTable
from tagspread.ingest.json_records import UNFINISHED, decoded, python_value

# No collector puts a post's author, time or text deeper than this.
MAX_DEPTH = 8

Path = tuple[str, ...]


def json_grid(records: Sequence[object], read: Callable[[], Iterator[pa.Table]]) -> Grid:
    """JSON objects as a table, which has a column for every path in these first records."""
    objects = [row for record in records for row in _rows_in(record)]
    paths = _paths(objects)
    sample = [[_text_at(row, path) for path in paths] for row in objects[:HEAD_ROWS]]
    head = [[".".join(path) for path in paths], *sample]
    return Grid(head, partial(_read_objects, paths, read), is_headed=True)


def with_nested_columns(table: HeadedTable) -> HeadedTable:
    """The table, with a further column for each path in the cells that hold objects."""
    inner, sample = [], [list(row) for row in table.sample]
    header = list(table.header)
    for place in sorted({i for row in sample for i, cell in enumerate(row) if cell[:1] == "{"}):
        objects = list(map(_object_in, table.cells(place)))
        for path in _paths(objects):
            inner.append((place, path))
            header.append(".".join((table.header[place], *path)))
            for row, value in zip(sample, objects, strict=True):
                row.append(_text_at(value, path))
    return HeadedTable(header, sample, partial(_read_nested, table, inner)) if inner else table


def _read_nested(
    table: HeadedTable, inner: Sequence[tuple[int, Path]], columns: Mapping[str, int]
) -> Iterator[pa.Table]:
    width = len(table.header)
    nested = {name: inner[place - width] for name, place in columns.items() if place >= width}
    plain = {name: place for name, place in columns.items() if place < width}
    holders = {f"column {place}": place for place, _ in nested.values()}
    for rows in table.read(plain | holders):
        if holders.keys() <= set(rows.column_names):
            objects = {i: list(map(_object_in, rows[n].to_pylist())) for n, i in holders.items()}
            for name, (place, path) in nested.items():
                cells = [_text_at(value, path) for value in objects[place]]
                rows = rows.append_column(name, pa.array(cells, pa.string()))
        yield rows


def _read_objects(
    paths: Sequence[Path],
    read: Callable[[], Iterator[pa.Table]],
    first_row: int,
    width: int,
    columns: Mapping[str, int],
) -> Iterator[pa.Table]:
    schema = pa.schema({"line": pa.int64()} | dict.fromkeys(("fault", *columns), pa.string()))
    for records in read():
        rows: list[dict[str, object]] = []
        for line, text in zip(*records.to_pydict().values(), strict=True):
            objects = _rows_in(decoded(text) if text.strip() else {})
            for row in objects:
                rows.append(
                    {"line": line} | {n: _text_at(row, paths[i]) for n, i in columns.items()}
                )
            if not objects:
                fault = "not valid JSON" if text.endswith("\n") else UNFINISHED
                rows.append({"line": line, "fault": fault})
        yield pa.Table.from_pylist(rows, schema)


def _rows_in(record: object) -> list[dict[str, object]]:
    """An object is one row, unless it is a whole data frame as pandas saves it by default."""
    if not isinstance(record, dict):
        return []
    first = next(iter(record.values()), None)
    if not (isinstance(first, dict) and first and all(map(str.isdigit, first))) or any(
        not isinstance(column, dict) or column.keys() != first.keys() for column in record.values()
    ):
        return [record]
    return [{name: column[label] for name, column in record.items()} for label in first]


def _object_in(cell: str) -> object:
    return (decoded(cell) or python_value(cell)) if cell.startswith("{") else None


def _paths(objects: Iterable[object]) -> list[Path]:
    """Every path that leads to something other than an object, in the order of first sight."""
    return list(dict.fromkeys(path for value in objects for path in _leaves(value, ()) if path))


def _leaves(value: object, path: Path) -> Iterator[Path]:
    if isinstance(value, dict) and len(path) < MAX_DEPTH and not _is_typed_value(value):
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key))
    else:
        yield path


def _is_typed_value(value: Mapping[str, object]) -> bool:
    """MongoDB exports a long number or a time as `{"$numberLong": …}` or `{"$date": …}`."""
    return len(value) == 1 and next(iter(value)).startswith("$")


def _text_at(value: object, path: Path) -> str:
    """The value at the path, as a cell. Half an emoji becomes a question mark."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    while isinstance(value, dict) and _is_typed_value(value):
        [value] = value.values()
    if isinstance(value, list | dict | bool):
        return json.dumps(value)
    return "" if value is None else str(value).encode(errors="replace").decode()
