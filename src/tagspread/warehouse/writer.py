"""One run on a study: it holds the lock, builds the steps that it is given, and publishes once."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from tagspread.errors import TagspreadError
from tagspread.settings import Settings
from tagspread.settings.file import Changes, read_settings, with_changes
from tagspread.warehouse.locks import sole_writer
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.provenance import PROVENANCE, PROVENANCE_TABLES, write_provenance
from tagspread.warehouse.publishing import is_shown, prune, publish
from tagspread.warehouse.records import StepRecord
from tagspread.warehouse.step import Step, in_order
from tagspread.warehouse.step_runs import Recipe, build_result, stored_result
from tagspread.warehouse.store import Store


class Writer:
    """Nothing that it builds is visible until `publish`, so a failed run changes no result."""

    def __init__(
        self, store: Store, steps: Iterable[Step], settings: Settings, progress: Progress
    ) -> None:
        self.store = store
        self.steps = in_order(steps)
        self.settings = settings
        self.progress = progress
        self.published = store.manifest()
        self.results = store.whole_steps(self.published)
        self.done: set[str] = set()
        # Taken once, so that a file which arrives during the run is new to the next one.
        self._outside: dict[str, dict[str, str]] = {}

    def outside_versions(self, step: Step) -> dict[str, str]:
        if step.name not in self._outside:
            self._outside[step.name] = step.outside_versions(self.settings, self.store.root)
        return self._outside[step.name]

    def outdated(self, wanted: Sequence[Step]) -> list[Step]:
        """Those of the steps whose inputs, settings or code have changed, and all after them."""
        outdated: list[Step] = []
        changing: set[str] = set()
        for step in (step for step in self.steps if step in wanted):
            if changing.intersection(t.name for t in step.needs) or not self._is_current(step):
                outdated.append(step)
                changing.update(step.outputs)
        return outdated

    def build(self, step: Step, run_id: str) -> StepRecord:
        """The step's result: an earlier one if its fingerprint is unchanged, or else a new one."""
        self.progress.started(step.name)
        recipe = self._recipe(step)
        stored = stored_result(self.store, recipe)
        record = stored or build_result(self.store, recipe, self.settings, run_id, self.progress)
        self.results[step.name] = record
        self.done.add(step.name)
        self.progress.finished(record, reused=stored is not None)
        return record

    def publish(self, run_id: str) -> StepRecord | None:
        """Make the results visible, if any has changed, and return their provenance."""
        before = self.published["steps"] if self.published else {}
        steps = {s.name: self.results[s.name] for s in self.steps if s.name in self.results}
        changed = [name for name, record in steps.items() if record != before.get(name)]
        if not changed:
            return None
        stale = _stale(steps)
        provenance = self._provenance(run_id, steps, stale, changed)
        self.published = publish(self.store, {**steps, PROVENANCE: provenance}, stale)
        prune(self.store, self.published)
        return provenance

    def _is_current(self, step: Step) -> bool:
        record = self.results.get(step.name)
        return record is not None and record == stored_result(self.store, self._recipe(step))

    def _recipe(self, step: Step) -> Recipe:
        makers = _makers(self.results)
        if missing := [table.name for table in step.needs if table.name not in makers]:
            raise TagspreadError(
                f"{step.name} needs {missing[0]}, which has not been built. Materialise that first."
            )
        needed = {table.name: makers[table.name] for table in step.needs}
        return Recipe(step, self.outside_versions(step), needed)

    def _provenance(
        self, run_id: str, steps: dict[str, StepRecord], stale: list[str], changed: list[str]
    ) -> StepRecord:
        write = partial(
            write_provenance,
            run_id=run_id,
            settings=self.settings,
            steps=steps,
            stale=stale,
            changed=changed,
        )
        step = Step(write, PROVENANCE, stage=PROVENANCE, makes=PROVENANCE_TABLES)
        current = {name: record for name, record in self.results.items() if name not in stale}
        recipe = Recipe(step, {"run": run_id}, _makers(current))
        return build_result(self.store, recipe, self.settings, run_id, Progress())


@contextmanager
def open_writer(
    store: Store,
    steps: Iterable[Step],
    progress: Progress,
    *,
    changes: Changes | None = None,
) -> Iterator[Writer]:
    """Wait for the study, and clear up after any run that was stopped.

    `changes` are written to `study.toml` only if the run succeeds, so a wrong path is forgotten.
    """
    store.require_study()
    store.manifest()  # refuses a newer format before anything is touched
    wait_seconds = 60 * read_settings(store.settings_file).schedule.wait_minutes
    with sole_writer(store, wait_seconds, progress.waiting):
        shutil.rmtree(store.scratch, ignore_errors=True)
        try:
            manifest = store.manifest()
            if manifest and not is_shown(store, manifest):
                publish(store, manifest["steps"], manifest["stale"])
            settings = read_settings(store.settings_file, changes)
            yield Writer(store, steps, settings, progress)
            if changes:
                store.replace_file(store.settings_file, with_changes(store.settings_file, changes))
        finally:
            shutil.rmtree(store.scratch, ignore_errors=True)


def _makers(results: Mapping[str, StepRecord]) -> dict[str, StepRecord]:
    return {table: record for record in results.values() for table in record["tables"]}


def _stale(steps: Mapping[str, StepRecord]) -> list[str]:
    """The steps, given in order, that were built from tables which have since changed."""
    current: dict[str, str] = {}
    stale = []
    for name, record in steps.items():
        if record["needed_versions"].items() <= current.items():
            current.update({table: made["version"] for table, made in record["tables"].items()})
        else:
            stale.append(name)
    return stale
