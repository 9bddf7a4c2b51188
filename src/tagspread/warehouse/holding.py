"""Holding a study for one run: the lock, the settings, and clearing up before and after."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from tagspread.settings import Settings
from tagspread.settings.file import Changes, read_settings, with_changes
from tagspread.warehouse.currency import Outside, outdated_now, why_outdated
from tagspread.warehouse.locks import sole_writer
from tagspread.warehouse.pages import show_pages
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.publishing import is_shown, publish
from tagspread.warehouse.records import Manifest, StepRecord
from tagspread.warehouse.store import MANIFEST, Store, read_manifest


@dataclass
class Hold:
    """A study that this run alone may write to.

    Attributes:
        changes: Settings that the run was given. They are written to `study.toml` only if the run
            succeeds, so that a wrong path is forgotten.
        published: What readers see now.
        whole: The published results whose files are all undamaged.
    """

    store: Store
    settings: Settings
    changes: Changes
    progress: Progress
    published: Manifest | None
    whole: dict[str, StepRecord]

    def remember_changes(self) -> None:
        """Write the run's changes to `study.toml`."""
        path = self.store.settings_file
        if self.changes and (content := with_changes(path, self.changes)) != path.read_bytes():
            self.store.replace_file(path, content)

    def is_settled(self, steps: Collection[str]) -> bool:
        """Whether these published steps are current, whole and shown as such."""
        assert self.published
        outlines, outside = self.published["outlines"], Outside(self.settings, self.store.root)
        outdated = why_outdated([s for s in outlines if s["name"] in steps], self.whole, outside)
        unsettled = outdated.keys() | self.published["outdated"].keys()
        return unsettled.isdisjoint(steps) and self.whole == self.published["steps"]


@contextmanager
def holding(store: Store, progress: Progress, changes: Changes | None = None) -> Iterator[Hold]:
    """Wait for the study, and mend what a stopped run or a lost file has left."""
    store.require_study()
    store.manifest()  # refuses a newer format before anything is touched
    wait_seconds = 60 * read_settings(store.settings_file).schedule.wait_minutes
    with sole_writer(store, wait_seconds, progress.waiting):
        shutil.rmtree(store.scratch, ignore_errors=True)
        try:
            published, whole = _recover(store, progress)
            settings = read_settings(store.settings_file, changes)
            hold = Hold(store, settings, changes or {}, progress, published, whole)
            yield hold
            hold.remember_changes()
        finally:
            with suppress(OSError):  # so that a full disk does not hide the run's own error
                mark_pages(store)
            shutil.rmtree(store.scratch, ignore_errors=True)


def mark_pages(store: Store) -> None:
    """Make each page say whether it is outdated now. The caller is the study's sole writer."""
    if manifest := store.manifest():
        show_pages(store, manifest, outdated_now(store, manifest))


def _recover(store: Store, progress: Progress) -> tuple[Manifest | None, dict[str, StepRecord]]:
    manifest = store.manifest()
    if not manifest:
        return None, {}
    if not read_manifest(store.folder / MANIFEST):
        progress.warn(f"store/{MANIFEST} was missing or damaged. It is restored from its copy.")
    if not is_shown(store, manifest):
        manifest = publish(store, manifest)
    whole = {name: r for name, r in manifest["steps"].items() if store.is_unaltered(r)}
    if damaged := [name for name in manifest["steps"] if name not in whole]:
        progress.warn(
            f"Stored files of {', '.join(damaged)} are missing or damaged, and will be made again."
        )
    return manifest, whole
