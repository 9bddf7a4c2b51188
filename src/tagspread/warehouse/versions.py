"""Digests of values, files and code, from which fingerprints are made."""

import hashlib
import json
import platform
import re
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from importlib.resources import files
from pathlib import Path

LIBRARIES = ("duckdb", "networkx", "numba", "numpy", "pyarrow", "scikit-learn", "scipy", "skops")
# These hold a module for each stage, so a step depends on a module of theirs, not on the whole.
SPLIT_BY_STAGE = ("assets",)
# These say how steps are run. A step's settings enter its fingerprint by value.
NO_EFFECT_ON_RESULTS = {"settings", "warehouse"}
IMPORT = re.compile(r"^\s*from tagspread\.([\w.]+) import (\w*)", re.MULTILINE)


def digest(value: object) -> str:
    """A short digest of anything that JSON can hold."""
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def files_digest(paths: Iterable[Path]) -> str:
    """A short digest of the files' bytes."""
    digests = []
    for path in paths:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(digests)


@cache
def library_versions() -> dict[str, str]:
    """Versions of Python and of the libraries that results depend on."""
    return {"python": platform.python_version()} | {
        name: metadata.version(name) for name in LIBRARIES
    }


@cache
def code_version(module: str) -> str:
    """A digest of a module such as `assets.ranking`, the stages that it imports, and their SQL."""
    pending, units = [module], set()
    while pending:
        unit = pending.pop()
        if unit not in units:
            units.add(unit)
            pending.extend(_imported_units(unit))
    return digest([library_versions(), [_unit_digest(unit) for unit in sorted(units)]])


@cache
def _imported_units(unit: str) -> set[str]:
    units = set()
    for path in _sources(unit):
        for module, name in IMPORT.findall(path.read_text(encoding="utf-8")):
            package, inner, *_ = f"{module}.{name}".split(".")
            units.add(f"{package}.{inner}" if package in SPLIT_BY_STAGE else package)
    return units - NO_EFFECT_ON_RESULTS


@cache
def _unit_digest(unit: str) -> str:
    return files_digest(_sources(unit))


@cache
def _sources(unit: str) -> list[Path]:
    package, _, module = unit.partition(".")
    stage = module or package
    root = _folder(f"tagspread.{package}" if module else "tagspread")
    own = [root / f"{stage}.py", *(root / stage).rglob("*")]
    queries = (_folder("tagspread.sql") / stage).rglob("*")
    return [
        path
        for path in [*sorted(own), *sorted(queries)]
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    ]


def _folder(package: str) -> Path:
    return Path(str(files(package)))
