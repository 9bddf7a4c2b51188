"""The declaration of every table, one module for each stage."""

import importlib
import pkgutil

from tagspread.tables.declaration import Check, Column, Table

__all__ = ["Check", "Column", "Table", "declared_tables"]


def declared_tables() -> dict[str, Table]:
    """Every table that tagspread can make, by name."""
    modules = (
        importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    )
    return {
        value.name: value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, Table)
    }
