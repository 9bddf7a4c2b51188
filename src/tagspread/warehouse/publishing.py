"""Making a generation of results visible in one step, and deleting what nobody can see any more."""

import json
import shutil
import time
from pathlib import Path

from tagspread.warehouse.catalogue import write_catalogue
from tagspread.warehouse.locks import has_readers
from tagspread.warehouse.pages import show_pages
from tagspread.warehouse.records import Manifest
from tagspread.warehouse.store import CATALOGUE, FORMAT, MANIFEST, Store, commit, read_manifest

# A reader holds no lock between finding a generation and opening it, so the newest ones all stay.
GENERATIONS_KEPT = 3


def publish(store: Store, contents: Manifest) -> Manifest:
    """Publish these results as a new generation. The caller is the study's sole writer."""
    numbers = (int(path.name.partition("-")[0]) for path in store.generation_folders())
    generation = f"{max(numbers, default=0) + 1:06}-{time.time_ns():x}"
    manifest = contents.copy()
    manifest.update({"format": FORMAT, "generation": generation, "root": str(store.root)})
    content = json.dumps(manifest).encode()
    draft = store.new_scratch()
    (draft / MANIFEST).write_bytes(content)
    write_catalogue(draft / CATALOGUE, store, manifest)
    commit(draft, store.generations / generation)
    store.replace_file(store.folder / MANIFEST, content)
    show_pages(store, manifest, manifest["outdated"])
    _link_catalogue(store, manifest)
    return manifest


def is_shown(store: Store, manifest: Manifest) -> bool:
    """False if the study was moved, lost a published file, or was stopped while publishing."""
    generation = store.generations / manifest["generation"]
    pages = [
        s["shows"] for s in manifest["steps"].values() if s["shows"] and not store.damaged_files(s)
    ]
    return (
        manifest["root"] == str(store.root)
        and read_manifest(store.folder / MANIFEST) == read_manifest(generation / MANIFEST)
        and store.catalogue.resolve() == generation / CATALOGUE
        and store.catalogue.exists()
        and store.catalogue.stat().st_size > 0
        and all((store.root / page).exists() for page in pages)
    )


def prune(store: Store, manifest: Manifest) -> None:
    """Delete old generations that nobody reads, and the results that only they refer to.

    While an erasure is pending, no earlier generation is kept for being recent.
    """
    generations, erasing = store.generation_folders(), store.erasure_mark.exists()
    current = store.generations / manifest["generation"]
    recent = {current} if erasing else {current, *generations[-GENERATIONS_KEPT:]}
    used: set[Path] = set()
    for generation in generations:
        kept = read_manifest(generation / MANIFEST)
        if kept and (generation in recent or has_readers(generation)):
            used.update(store.folder / step["folder"] for step in kept["steps"].values())
        else:
            discard(store, generation)
    for folder in set(store.steps.glob("*/*")) - used:
        discard(store, folder)
    unfinished = any(s["daily"] and s["name"] in manifest["outdated"] for s in manifest["outlines"])
    if erasing and not unfinished and store.generation_folders() == [current]:
        store.erasure_mark.unlink()


def discard(store: Store, folder: Path) -> None:
    """Delete a folder so that a half-deleted one is never taken for whole."""
    scratch = store.new_scratch()
    folder.rename(scratch / folder.name)
    shutil.rmtree(scratch)


def _link_catalogue(store: Store, manifest: Manifest) -> None:
    # DuckDB 2 follows the link, so an analyst's log stays with the catalogue that they opened, and
    # a process that connects again gets the new one. DuckDB 1 writes its log beside the link.
    link = store.new_scratch() / CATALOGUE
    link.symlink_to(
        (store.generations / manifest["generation"] / CATALOGUE).relative_to(store.root)
    )
    store.catalogue.with_name(f"{CATALOGUE}.wal").unlink(missing_ok=True)
    link.replace(store.catalogue)
