"""Every table that tagspread can make, gathered from the stages that declare them."""

import importlib
from pathlib import Path

from tagspread.warehouse.declaration import Table


def declared_tables() -> dict[str, Table]:
    """The tables by name. A stage declares them in modules whose names end in `tables`."""
    package = Path(__file__).parent
    names = (
        ".".join(path.relative_to(package.parent).with_suffix("").parts)
        for path in sorted(package.rglob("*tables.py"))
    )
    return {
        value.name: value
        for name in names
        for value in vars(importlib.import_module(name)).values()
        if isinstance(value, Table)
    }
