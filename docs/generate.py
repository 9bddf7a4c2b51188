"""Writes the manual's reference pages from the declarations: `python -m docs.generate`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import networkx as nx
import tomlkit
from pydantic import BaseModel

from tagspread.assets import all_steps
from tagspread.export.disclosure import disclosed
from tagspread.provenance.tables import PROVENANCE_TABLES
from tagspread.settings import Settings
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.step import in_order

NOTICE = "<!-- Written by `python -m docs.generate`. Change the declarations, not this page. -->"
TABLES_INTRODUCTION = """\
# Tables

Read `topics` first. Ids are text, times are UTC, shares are fractions, and topics have no `#`.
The same descriptions are DuckDB comments, and show in Dagster. † marks a column that a
[pseudonymised export](sharing.md#pseudonyms) leaves out."""
SETTINGS_INTRODUCTION = """\
# Settings

These go in the study's `study.toml`. All are optional, and a mistyped name is an error.
`tagspread run` applies a change, and rebuilds only the tables that depend on it."""
BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def tables_page() -> str:
    """Every table, in the order in which a run makes them."""
    stages: dict[str, list[Table]] = {}
    for step in sorted(in_order(all_steps()), key=lambda step: not step.daily):
        if step.makes:
            stage = step.stage if step.daily else "`tagspread reproduce`"
            stages.setdefault(stage, []).extend(step.makes)
    stages["provenance"] = list(PROVENANCE_TABLES)
    index = (
        (stage, ", ".join(f"[`{table.name}`](#{table.name})" for table in tables))
        for stage, tables in stages.items()
    )
    entries = (_entry(table) for tables in stages.values() for table in tables)
    return _page(TABLES_INTRODUCTION, _markdown_table(("Made by", "Tables"), index), *entries)


def _entry(table: Table) -> str:
    shown = disclosed(table)
    columns = (
        (f"`{c.name}`{'' if c.name in shown else ' †'}", c.type.lower(), c.description)
        for c in table.columns
    )
    key = f" Key: {', '.join(f'`{name}`' for name in table.key)}." if table.key else ""
    parts = [
        f"## {table.name}",
        table.description + key,
        _markdown_table(("Column", "Type", "Meaning"), columns),
    ]
    if table.checks:
        parts.append(f"Checked: {' '.join(check.description for check in table.checks)}")
    return "\n\n".join(parts)


def settings_page() -> str:
    """Every setting, under its heading in `study.toml`."""
    return _page(SETTINGS_INTRODUCTION, *_sections(Settings, ()))


def _sections(model: type[BaseModel], path: tuple[str, ...]) -> Iterator[str]:
    fields, schema = model.model_fields, model.model_json_schema()["properties"]
    inner = {name: f.default for name, f in fields.items() if isinstance(f.default, BaseModel)}
    rows = [
        (f"`{name}`", _default(schema[name]), _allowed(schema[name]), field.description or "")
        for name, field in fields.items()
        if name not in inner
    ]
    if path:
        yield f"## [{'.'.join(path)}]\n\n{model.__doc__}"
    yield _markdown_table(("Setting", "Default", "Allowed", "Meaning"), rows)
    for name, section in inner.items():
        yield from _sections(type(section), (*path, name))


def _default(schema: dict[str, Any]) -> str:
    value = schema["default"]
    return "" if value in (None, [], {}) else f"`{tomlkit.item(value).as_string()}`"


def _allowed(schema: dict[str, Any]) -> str:
    schema = schema.get("anyOf", [schema])[0]
    if choices := schema.get("enum"):
        return ", ".join(f'`"{choice}"`' for choice in choices)
    bounds = [f"{sign} {schema[name]:,}" for name, sign in BOUNDS.items() if name in schema]
    kinds = {"array": "list", "object": "table", "string": "text"}
    return ", ".join(bounds) or kinds.get(schema["type"], str(schema["type"]))


def _markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in row)} |" for row in lines)


def _page(*parts: str) -> str:
    return "\n\n".join([NOTICE, *parts]) + "\n"


def architecture_page() -> str:
    """The page as it is written, with its diagram drawn afresh from the steps."""
    page = (Path(__file__).parent / "architecture.md").read_text(encoding="utf-8")
    return re.sub(r"(?s)(?<=```mermaid\n).*?(?=```)", _diagram(), page, count=1)


def _diagram() -> str:
    steps = [step for step in all_steps() if step.daily]
    makers = {table.name: step.name for step in steps for table in step.makes}
    graph = nx.DiGraph((makers[table.name], step.name) for step in steps for table in step.needs)
    edges = sorted(nx.transitive_reduction(graph).edges)
    return "flowchart LR\n" + "".join(f"    {before} --> {after}\n" for before, after in edges)


PAGES = {
    "tables.md": tables_page,
    "settings.md": settings_page,
    "architecture.md": architecture_page,
}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (Path(__file__).parent / name).write_text(page(), encoding="utf-8")
