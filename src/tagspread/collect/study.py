"""Collecting into a study, from the command line or from Python."""

import os
from collections.abc import Callable, Iterable
from datetime import date
from importlib.util import find_spec
from pathlib import Path

from tagspread.collect import COLLECTION_FOLDER
from tagspread.collect.raw_files import FOLLOWS, POSTS
from tagspread.collect.summary import Summary
from tagspread.errors import InputError, TagspreadError
from tagspread.settings.file import read_settings, with_changes
from tagspread.warehouse.creation import create_study
from tagspread.warehouse.locks import sole_writer
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.store import Store


def collect(
    study: str | os.PathLike[str],
    seeds: str | Iterable[str] = (),
    *,
    seed_files: Iterable[Path] = (),
    waves: int | None = None,
    max_accounts: int | None = None,
    since: date | str | None = None,
    service: str | None = None,
    directory: str | None = None,
    progress: Progress | None = None,
    say: Callable[[str], None] = print,
) -> Summary:
    """Start or update the study's Bluesky collection, and make it the study's input.

    The arguments are those of `tagspread collect`, and are remembered in `study.toml`. `say` is
    given a sentence at each stage.
    """
    require_extra()
    from tagspread.collect.collection import update_collection
    from tagspread.collect.seeds import read_seeds, seed_name

    names = [seed_name(seed) for seed in ([seeds] if isinstance(seeds, str) else seeds)]
    names += [name for path in seed_files for name in read_seeds(Path(path))]
    options = {
        "collect.waves": waves,
        "collect.max_accounts": max_accounts,
        "collect.since": since,
        "collect.service": service,
        "collect.directory": directory,
    }
    changes: dict[str, object] = {key: value for key, value in options.items() if value is not None}
    changes |= {f"inputs.{kind}": [f"{COLLECTION_FOLDER}/{kind}"] for kind in (POSTS, FOLLOWS)}
    store, progress = Store.at(study), progress or Progress()
    if names:
        create_study(store.root)
    elif not store.settings_file.exists() or not read_settings(store.settings_file).collect.seeds:
        raise InputError(f"{study} has no collection yet. Give the handles to start from.")

    def remember(unknown: list[str]) -> None:
        known = [name for name in names if name not in unknown]
        content = with_changes(store.settings_file, {"collect.seeds": known, **changes})
        store.replace_file(store.settings_file, content)

    store.manifest()  # refuses a study of a newer format
    wait_seconds = 60 * read_settings(store.settings_file).schedule.wait_minutes
    with sole_writer(store, wait_seconds, progress.waiting):
        settings = read_settings(store.settings_file, {"collect.seeds": names, **changes})
        return update_collection(store, settings, progress, say, remember)


def require_extra() -> None:
    """Say how to install the libraries that only collecting needs."""
    if not find_spec("atproto") or not find_spec("httpx"):
        raise TagspreadError(
            "Collecting needs the extra `bluesky`. In tagspread's folder, run:"
            " pip install '.[bluesky]'"
        )
