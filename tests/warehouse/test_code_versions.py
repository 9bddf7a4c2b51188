"""A step is redone when the code that decides its result changes, and only then."""

import ast
import inspect
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

import tagspread
from tagspread.assets import all_steps
from tagspread.warehouse.versions import source_files

STEPS = {step.name: step for step in all_steps()}
# Settings and needed tables enter a fingerprint by value, and the rest cannot change a result.
NO_EFFECT = (
    "tagspread.settings",
    "tagspread.warehouse",
    "tagspread.errors",
    "tagspread.assets.steps",
)


def parsed(module):
    return ast.parse(Path(find_spec(module).origin).read_bytes())


def imports(node):
    """Each name that is imported from tagspread anywhere under the node, with its module."""
    for found in ast.walk(node):
        if isinstance(found, ast.ImportFrom) and found.module.startswith("tagspread"):
            is_package = find_spec(found.module).submodule_search_locations
            for alias in found.names:
                inner = f"{found.module}.{alias.name}"
                module = inner if is_package and find_spec(inner) else found.module
                yield alias.asname or alias.name, module
        elif isinstance(found, ast.Import):
            yield from (("tagspread", a.name) for a in found.names if a.name[:9] == "tagspread")


def queries(node):
    texts = {found.value for found in ast.walk(node) if isinstance(found, ast.Constant)}
    return {f"sql/{text}.sql" for text in texts} & source_files("sql").keys()


@cache
def named_by(module):
    tree = parsed(module)
    return {imported for _, imported in imports(tree)}, queries(tree)


def files_run_by(step):
    """The modules that the step's function leads to, and the queries that any of them names."""
    tree = parsed(inspect.getmodule(step.build).__name__)
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    origins, pending, modules, files = dict(imports(tree)), [step.name], [], set()
    while pending:
        if function := functions.pop(pending.pop(), None):
            body = ast.Module(function.body, [])
            names = {node.id for node in ast.walk(body) if isinstance(node, ast.Name)}
            pending += names
            modules += [origins[name] for name in names & origins.keys()]
            files |= queries(body)
    while modules:
        module = modules.pop()
        if not module.startswith(NO_EFFECT) and not module.endswith("tables"):
            suffix = "/__init__.py" if find_spec(module).submodule_search_locations else ".py"
            file = module.removeprefix("tagspread.").replace(".", "/") + suffix
            if file not in files:
                imported, named = named_by(module)
                files |= {file, *named}
                modules += imported
    return files


def undeclared(step):
    return files_run_by(step) - {name for part in step.code for name in source_files(part)}


@pytest.mark.parametrize("name", STEPS)
def test_step_declares_all_the_code_that_it_runs(name):
    missing = sorted(file.rpartition(".")[0].replace("/", ".") for file in undeclared(STEPS[name]))
    assert not missing, f"add these, or their packages, to the step's `uses`: {missing}"
    assert [part for part in STEPS[name].code if not source_files(part)] == []


def test_declaration_that_leaves_out_a_module_or_a_query_is_caught():
    step = STEPS["training_adoptions"]
    lacking = replace(step, code=tuple(part for part in step.code if "windows" not in part))
    assert {"windows/in_memory.py", "sql/windows/ego_windows.sql"} <= undeclared(lacking)


VERSIONS = """
import json, sys
from tagspread.warehouse.versions import code_version
steps = json.load(sys.stdin)
print(json.dumps({name: code_version(*code, tables=made) for name, (code, made) in steps.items()}))
"""


def changed_by(tmp_path, *edits):
    """The steps whose versions differ in a copy of the program with these replacements."""
    copy = tmp_path / "tagspread"
    unwanted = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(tagspread.__file__).parent, copy, ignore=unwanted)
    for file, old, new in edits:
        text = (copy / file).read_text()
        assert old in text
        (copy / file).write_text(text.replace(old, new, 1))
    done = subprocess.run(
        [sys.executable, "-c", VERSIONS],
        input=json.dumps({name: (step.code, step.outputs) for name, step in STEPS.items()}),
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    versions = json.loads(done.stdout)
    return {name for name, step in STEPS.items() if versions[name] != step.outline["code_version"]}


def test_rewording_changes_no_version(tmp_path):
    assert not changed_by(
        tmp_path,
        ("ingest/tables.py", "One row per", "A row for each"),
        ("ingest/discovery.py", '"""', '"""Reworded.\n\n'),
        ("assets/ingest.py", "\nfrom", "\n# A comment.\nfrom"),
        ("sql/ingest/posts.sql", "-- ", "-- Reworded.\n-- "),
        ("warehouse/store.py", "\nFORMAT", "\nUNUSED = 1\nFORMAT"),
    )


def test_edit_to_the_simulation_refits_no_topic(tmp_path):
    changed = changed_by(tmp_path, ("simulation/training.py", "\ndef ", "\nEDITED = 1\ndef "))
    assert "training_adoptions" in changed
    assert not {STEPS[name].stage for name in changed} & {"ingest", "windows", "posterior"}


def test_edit_to_a_query_redoes_the_steps_of_other_stages_that_run_it(tmp_path):
    changed = changed_by(tmp_path, ("sql/windows/ego_windows.sql", "\nselect", "\nselect all"))
    assert {"windows", "training_adoptions"} <= changed
    assert not changed & {"ingest", "rankings", "report"}


def test_new_name_of_a_column_redoes_only_the_step_that_makes_its_table(tmp_path):
    edit = ("simulation/tables.py", '"mutual_only"', '"only_mutual"')
    assert changed_by(tmp_path, edit) == {"graph_sample"}
