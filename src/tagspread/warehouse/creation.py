"""Making a folder into a study."""

import os
from pathlib import Path

from tagspread.errors import InputError
from tagspread.warehouse.store import Store

REPORT = "report.html"


def create_study(path: Path) -> None:
    """Give the folder a `study.toml`, unless it has one."""
    # The settings take pydantic, which a command should not wait for before it has begun.
    from tagspread.settings.file import TEMPLATE

    store = Store.at(path)
    if store.settings_file.exists():
        return
    for name in (store.catalogue, store.root / REPORT):
        if name.exists() and not store.manifest():
            raise InputError(f"{name} is not tagspread's, and a study here would replace it.")
    store.root.mkdir(parents=True, exist_ok=True)
    draft = store.root / f".study.{os.getpid()}.toml"
    draft.write_text(TEMPLATE, encoding="utf-8")
    draft.replace(store.settings_file)
