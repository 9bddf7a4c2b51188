"""Digests of values, files and code, from which fingerprints are made."""

import ast
import hashlib
import importlib
import json
import os
import platform
from collections.abc import Collection, Iterable
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from tagspread.warehouse.declaration import Table

LIBRARIES = ("duckdb", "networkx", "numba", "numpy", "pyarrow", "scikit-learn", "scipy", "skops")
# At 96 bits two digests never collide by chance, and a digest is still a readable folder name.
DIGEST_LENGTH = 24
# These packages install inside `tagspread`, but lie beside it in a checkout.
SEPARATE_FOLDERS = ("assets", "sql")


def digest(value: object) -> str:
    """A short digest of anything that JSON can hold."""
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:DIGEST_LENGTH]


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
def program_version() -> str:
    """A digest of the whole installed program, which changes with any edit at all."""
    paths = {path for part in ("", *SEPARATE_FOLDERS) for path in source_files(part).values()}
    return digest([library_versions(), files_digest(sorted(paths))])


def code_version(*parts: str, tables: Collection[str] = ()) -> str:
    """A digest of what these parts of the program do. Comments and descriptions do not count.

    A part is named as it is imported from `tagspread`: a package with its SQL (`windows`), one
    module (`simulation.timelines`), or one query (`sql.windows.adoptions`). Of the tables that the
    parts declare, only those named in `tables` count.
    """
    sources = {name: path for part in parts for name, path in source_files(part).items()}
    meanings = {
        name: _declarations(name, tables) if name.endswith("tables.py") else _meaning(path)
        for name, path in sources.items()
    }
    return digest([library_versions(), meanings])


@cache
def source_files(part: str) -> dict[str, Path]:
    """The files of a part of the program, by their paths in the installed package."""
    names = part.split(".") if part else []
    package = [name for name in names[:1] if name in SEPARATE_FOLDERS]
    root = _folder_of(".".join(["tagspread", *package]))
    place = root.joinpath(*names[len(package) :])
    paths = [Path(f"{place}{suffix}") for suffix in (".py", ".sql")]
    for folder, inner, file_names in os.walk(place):
        inner[:] = [name for name in inner if name != "__pycache__"]
        paths += [Path(folder, name) for name in file_names if not name.startswith(".")]
    found = {"/".join([*package, *p.relative_to(root).parts]): p for p in paths if p.is_file()}
    return (
        found | source_files(f"sql.{part}") if names and not package and place.is_dir() else found
    )


def _folder_of(package: str) -> Path:
    """Where a package lies, found without importing it."""
    spec = find_spec(package)
    assert spec
    assert spec.origin
    return Path(spec.origin).parent


@cache
def _meaning(path: Path) -> str:
    """A digest of a source file without its docstrings and lines of comment."""
    if path.suffix == ".py":
        return digest(ast.dump(_without_docstrings(ast.parse(path.read_bytes()))))
    if path.suffix == ".sql":
        lines = path.read_text(encoding="utf-8").splitlines()
        return digest([line for line in lines if not line.lstrip().startswith("--")])
    return files_digest([path])


def _without_docstrings(node: ast.AST) -> ast.AST:
    if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
        if ast.get_docstring(node, clean=False) is not None:
            del node.body[0]
        for statement in node.body:
            _without_docstrings(statement)
    return node


def _declarations(name: str, tables: Collection[str]) -> dict[str, object]:
    """The public constants of a module that declares tables, and the shapes of the named tables."""
    module = importlib.import_module(f"tagspread.{name.removesuffix('.py').replace('/', '.')}")
    declared: dict[str, object] = {}
    for constant, value in vars(module).items():
        if isinstance(value, Table) and value.name in tables:
            declared[value.name] = _shape(value)
        elif isinstance(value, str | int | float) and not constant.startswith("_"):
            declared[constant] = value
    return declared


def _shape(table: Table) -> object:
    columns = [(column.name, column.type) for column in table.columns]
    checks = [(check.name, check.violation, check.query, check.blocking) for check in table.checks]
    return table.key, columns, checks, table.preview
