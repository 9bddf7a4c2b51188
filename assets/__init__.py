"""The Dagster assets, one module for each stage."""

import importlib
import pkgutil

from tagspread.warehouse.step import Step, in_order


def all_steps() -> list[Step]:
    """Every step of every stage, each after those that it needs."""
    modules = (
        importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    )
    return in_order(
        value for module in modules for value in vars(module).values() if isinstance(value, Step)
    )
