"""The one answer to the question whether a result is current.

A result is current when its stored fingerprint equals the one computed now from files, settings and
code, and all that it was made from is current too. The answer needs only the outlines of the steps,
which each manifest holds, so a reader gets it without importing the code that builds the tables.
"""

import importlib
import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from tagspread.errors import InputError
from tagspread.settings import Settings
from tagspread.settings.file import read_settings
from tagspread.warehouse.records import Manifest, Outline, Row, StepRecord
from tagspread.warehouse.store import Store
from tagspread.warehouse.versions import code_version, digest, program_version

FILES = "files"
CODE_CHANGED = "tagspread or one of its libraries has changed"
WATCH_SUFFIX = "_version"
# A changed setting is quoted with its values only if they fit in a line.
LONGEST_QUOTED_VALUE = 40


class Outside:
    """What steps read from outside the warehouse: the settings, and the files that they name.

    Files are looked at once, so that one which arrives during a run is new to the next run.
    """

    def __init__(self, settings: Settings, root: Path) -> None:
        self.settings = settings
        self._files = cache(lambda watch: _watch_named(watch)(settings, root))

    def values(self, step: Outline) -> Row:
        """The settings that the step reads, by names such as `windows.days`."""
        return dict(flattened(self.settings.model_dump(mode="json", include={*step["settings"]})))

    def versions(self, step: Outline) -> dict[str, str]:
        """A digest of the step's settings, and one of its files if it watches any."""
        files = {FILES: self._files(step["watches"])} if step["watches"] else {}
        return {"settings": digest(self.values(step)), **files}


def flattened(values: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Nested settings, each under its full name."""
    for name, value in values.items():
        if isinstance(value, dict) and value:
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def fingerprint(step: Outline, outside: Mapping[str, str], needed: Mapping[str, str]) -> str:
    """A digest of all that decides a step's result, so that equal ones give equal results."""
    return digest([step["name"], step["code_version"], outside, needed])


def why_outdated(
    steps: Sequence[Outline], results: Mapping[str, StepRecord], outside: Outside
) -> dict[str, str]:
    """The steps that have no current result, each with the reason. `steps` are in order."""
    reasons = dict.fromkeys(results.keys() - {step["name"] for step in steps}, CODE_CHANGED)
    versions: dict[str, str] = {}
    inherited: dict[str, str] = {}
    for step in steps:
        record = results.get(step["name"])
        behind = [inherited[table] for table in step["needs"] if table in inherited]
        if record is None:
            reason = f"{step['outputs'][0]} is missing"
        elif behind:
            reason = behind[0]
        else:
            reason = _difference(step, record, {t: versions[t] for t in step["needs"]}, outside)
            versions |= {table: made["version"] for table, made in record["tables"].items()}
        if reason:
            reasons[step["name"]] = reason
            inherited |= dict.fromkeys(step["outputs"], reason)
    return reasons


def outdated_now(store: Store, manifest: Manifest) -> dict[str, str]:
    """`why_outdated` for a published generation, with today's files, settings and code."""
    steps, status = manifest["outlines"], manifest["status_table"]
    # The study's history is made from no input, and is never outdated.
    stored = {name: r for name, r in manifest["steps"].items() if status not in r["tables"]}
    if not steps:  # Only the first release stored none.
        return dict.fromkeys(stored, CODE_CHANGED)
    results = store.whole_steps(stored)
    if manifest["program"] != program_version():
        steps = [_with_todays_code(step) if step["name"] in results else step for step in steps]
    try:
        return why_outdated(steps, results, Outside(read_settings(store.settings_file), store.root))
    except (InputError, OSError) as error:
        return dict.fromkeys(stored, str(error).rstrip("."))


def _with_todays_code(step: Outline) -> Outline:
    return {**step, "code_version": code_version(*step["code"], tables=step["outputs"])}


def _difference(
    step: Outline, record: StepRecord, needed: Mapping[str, str], outside: Outside
) -> str:
    """What has changed since the record was made, or nothing if its fingerprint still holds."""
    if record.get("code_version") != step["code_version"]:
        return CODE_CHANGED
    try:
        versions = outside.versions(step)
    except InputError as error:
        return str(error).rstrip(".")
    if record["fingerprint"] == fingerprint(step, versions, needed):
        return ""
    old, new = record.get("settings", {}), outside.values(step)
    for name in new | old:
        if old.get(name) != new.get(name):
            before, after = json.dumps(old.get(name)), json.dumps(new.get(name))
            fits = name in old and name in new and len(before + after) <= LONGEST_QUOTED_VALUE
            return f"the setting {name} changed" + (f" from {before} to {after}" if fits else "")
    changed = [t for t, version in needed.items() if record["needed_versions"].get(t) != version]
    return f"the table {changed[0]} changed" if changed else "the input files changed"


def _watch_named(name: str) -> Callable[[Settings, Path], str]:
    """A manifest is data, so it may name only a watch, and can have only tagspread imported."""
    module, _, function = name.rpartition(".")
    is_ours = module.startswith("tagspread.") or module in sys.modules
    if not (is_ours and function.endswith(WATCH_SUFFIX)):
        raise InputError(f"{name} is not a function that watches files.")
    watch: Callable[[Settings, Path], str] = getattr(importlib.import_module(module), function)
    return watch
