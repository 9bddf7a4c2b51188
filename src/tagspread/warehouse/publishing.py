"""Making a generation of results visible in one step, and deleting what nobody can see any more."""

import json
import shutil
import time
from pathlib import Path

from tagspread.warehouse.catalogue import write_catalogue
from tagspread.warehouse.locks import has_readers
from tagspread.warehouse.records import Manifest, StepRecord
from tagspread.warehouse.store import CATALOGUE, FORMAT, MANIFEST, Store, commit

# A reader holds no lock between finding a generation and opening it, so the newest ones all stay.
GENERATIONS_KEPT = 3


def publish(store: Store, steps: dict[str, StepRecord], stale: list[str]) -> Manifest:
    """Publish these results. The caller is the study's sole writer."""
    previous = store.manifest()
    number = int(previous["generation"].partition("-")[0]) + 1 if previous else 1
    generation = f"{number:06}-{time.time_ns():x}"
    manifest = Manifest(
        format=FORMAT, generation=generation, root=str(store.root), steps=steps, stale=stale
    )
    content = json.dumps(manifest).encode()
    draft = store.new_scratch()
    (draft / MANIFEST).write_bytes(content)
    write_catalogue(draft / CATALOGUE, store, manifest)
    commit(draft, store.generations / generation)
    store.replace_file(store.folder / MANIFEST, content)
    _show(store, manifest)
    return manifest


def is_shown(store: Store, manifest: Manifest) -> bool:
    """False if the study was moved, lost a published file, or was stopped while publishing."""
    catalogue = store.generations / manifest["generation"] / CATALOGUE
    return (
        manifest["root"] == str(store.root)
        and store.catalogue.resolve() == catalogue
        and catalogue.exists()
        and all(path.exists() for path, source in _pages(store, manifest).items() if source)
    )


def prune(store: Store, manifest: Manifest) -> None:
    """Delete old generations that nobody reads, and the results that only they refer to."""
    generations = sorted(store.generations.iterdir())
    recent = {*generations[-GENERATIONS_KEPT:], store.generations / manifest["generation"]}
    used: set[Path] = set()
    for generation in generations:
        if generation in recent or has_readers(generation):
            kept: Manifest = json.loads((generation / MANIFEST).read_bytes())
            used.update(store.folder / step["folder"] for step in kept["steps"].values())
        else:
            discard(store, generation)
    for folder in set(store.steps.glob("*/*")) - used:
        discard(store, folder)


def discard(store: Store, folder: Path) -> None:
    """Delete a folder so that a half-deleted one is never taken for whole."""
    scratch = store.new_scratch()
    folder.rename(scratch / folder.name)
    shutil.rmtree(scratch)


def _show(store: Store, manifest: Manifest) -> None:
    for path, source in _pages(store, manifest).items():
        if source:
            store.replace_file(path, source.read_bytes())
        else:
            path.unlink(missing_ok=True)
    # DuckDB 2 follows the link, so an analyst's log stays with the catalogue that they opened, and
    # a process that connects again gets the new one. DuckDB 1 writes its log beside the link.
    link = store.new_scratch() / CATALOGUE
    link.symlink_to(
        (store.generations / manifest["generation"] / CATALOGUE).relative_to(store.root)
    )
    store.catalogue.with_name(f"{CATALOGUE}.wal").unlink(missing_ok=True)
    link.replace(store.catalogue)


def _pages(store: Store, manifest: Manifest) -> dict[Path, Path | None]:
    """Each page beside the warehouse and its source, which a stale page does not have."""
    return {
        store.root / step["shows"]: (
            None if name in manifest["stale"] else store.folder / step["folder"] / step["shows"]
        )
        for name, step in store.whole_steps(manifest).items()
        if step["shows"]
    }
