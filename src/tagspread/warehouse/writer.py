"""One run on a study: it builds the steps that it is asked for, and then publishes once."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from tagspread.settings import Settings
from tagspread.settings.file import Changes
from tagspread.warehouse.currency import Outside, why_outdated
from tagspread.warehouse.holding import Hold, holding
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.publishing import prune, publish
from tagspread.warehouse.records import Manifest, StepRecord, needed_for
from tagspread.warehouse.step import Step, in_order
from tagspread.warehouse.step_runs import Recipe, build_result, described, stored_result
from tagspread.warehouse.store import FORMAT, Store
from tagspread.warehouse.versions import program_version


@dataclass(frozen=True)
class Publication:
    """What a run is about to publish: every result, those that it changed, and why any is old."""

    run_id: str
    settings: Settings
    results: Mapping[str, StepRecord]
    changed: Sequence[str]
    outdated: Mapping[str, str]


class Chronicle(Protocol):
    """Keeps a study's history, in tables of which the warehouse knows nothing."""

    @property
    def status_table(self) -> str:
        """The table in which readers fill in `is_current` and `outdated_because` afresh."""

    def review(self, hold: Hold, before: StepRecord, after: StepRecord) -> None:
        """Raise an error if the new result must not take the place of the published one."""

    def entry(self, hold: Hold, publication: Publication) -> Step:
        """A step that adds the publication to the history. It sees every current table."""


class Writer:
    """Nothing that it builds is visible until `publish`, so a failed run changes no result."""

    def __init__(self, hold: Hold, steps: Iterable[Step], chronicle: Chronicle | None) -> None:
        self.hold = hold
        self.store = hold.store
        self.steps = in_order(steps)
        self.chronicle = chronicle
        self.outlines = [step.outline for step in self.steps]
        self.outside = Outside(hold.settings, self.store.root)
        self.results = dict(hold.whole)

    def why_outdated(self) -> dict[str, str]:
        """The steps that have no current result so far, each with the reason."""
        return why_outdated(self.outlines, self.results, self.outside)

    def outdated(self, wanted: Iterable[Step]) -> list[Step]:
        """Those of the steps, and of all that they need, that have no current result, in order."""
        names = needed_for([name for step in wanted for name in step.outputs], self.outlines)
        names &= self.why_outdated().keys()
        return [step for step in self.steps if step.name in names]

    def build(self, step: Step, run_id: str) -> StepRecord:
        """The step's current result. What it needs is brought up to date first."""
        for outdated in self.outdated([step]):
            self._build(outdated, run_id)
        return self.results[step.name]

    def publish(self, run_id: str) -> Manifest | None:
        """Make the results visible, unless readers see exactly these already."""
        published = self.hold.published
        before = published["steps"] if published else {}
        results = self._results_to_show()
        outdated = {name: why for name, why in self.why_outdated().items() if name in results}
        changed = [
            name
            for name, record in results.items()
            if name not in before or before[name]["built_at"] != record["built_at"]
        ]
        self.hold.remember_changes()
        if not results or (not changed and self._is_published(outdated)):
            return None
        stale = self._set_aside(results, changed, outdated)
        results |= self._history(
            Publication(run_id, self.hold.settings, results, changed, outdated)
        )
        contents = Manifest(
            format=FORMAT,
            generation="",
            root="",
            steps=results,
            stale=stale,
            outdated=outdated,
            outlines=self.outlines,
            program=program_version(),
            status_table=self.chronicle.status_table if self.chronicle else None,
        )
        self.hold.published, self.hold.whole = publish(self.store, contents), results
        prune(self.store, self.hold.published)
        return self.hold.published

    def _build(self, step: Step, run_id: str) -> None:
        progress = self.hold.progress
        progress.started(step.name)
        makers = _makers(
            {s.name: self.results[s.name] for s in self.steps if s.name in self.results}
        )
        needed = {table.name: makers[table.name] for table in step.needs}
        recipe = Recipe(step, self.outside.versions(step.outline), needed)
        stored = stored_result(self.store, recipe)
        record = stored or build_result(self.store, recipe, self.hold.settings, run_id, progress)
        if self.chronicle and step.name in self.hold.whole:
            self.chronicle.review(self.hold, self.hold.whole[step.name], record)
        self.results[step.name] = record
        progress.finished(record, reused=stored is not None)

    def _results_to_show(self) -> dict[str, StepRecord]:
        """The steps' results in order, after those of former steps whose tables await a rebuild."""
        results = {
            step.name: described(self.results[step.name], step)
            for step in self.steps
            if step.name in self.results
        }
        awaited = {name for step in self.steps for name in step.outputs} - _makers(results).keys()
        former = {name: r for name, r in self.results.items() if awaited & r["tables"].keys()}
        return former | results

    def _is_published(self, outdated: Mapping[str, str]) -> bool:
        published = self.hold.published
        return (
            published is not None
            and published["steps"] == self.hold.whole
            and published["outdated"] == outdated
            and published["program"] == program_version()
        )

    def _set_aside(
        self, results: Mapping[str, StepRecord], changed: Sequence[str], outdated: Mapping[str, str]
    ) -> list[str]:
        """The outdated results that would otherwise stand beside newer ones.

        A run of the papers alone leaves the study's own tables where they are, and the reverse.
        """
        daily = {step.name: step.daily for step in self.steps}
        renewed = {daily.get(name) for name in changed}
        earlier = self.hold.published["stale"] if self.hold.published else []
        shown: dict[str, str] = {}
        aside = []
        for name, record in results.items():
            mismatched = not record["needed_versions"].items() <= shown.items()
            if name in outdated and (
                mismatched or name in earlier or daily.get(name, True) in renewed
            ):
                aside.append(name)
            else:
                shown |= {table: made["version"] for table, made in record["tables"].items()}
        return aside

    def _history(self, publication: Publication) -> dict[str, StepRecord]:
        if not self.chronicle:
            return {}
        step = self.chronicle.entry(self.hold, publication)
        current = {n: r for n, r in publication.results.items() if n not in publication.outdated}
        recipe = Recipe(step, {"published": str(time.time_ns())}, _makers(current))
        settings, run_id = publication.settings, publication.run_id
        return {step.name: build_result(self.store, recipe, settings, run_id, Progress())}


@contextmanager
def open_writer(
    store: Store,
    steps: Iterable[Step],
    progress: Progress,
    chronicle: Chronicle | None = None,
    *,
    changes: Changes | None = None,
) -> Iterator[Writer]:
    """Wait for the study, and hold it for one run."""
    with holding(store, progress, changes) as hold:
        yield Writer(hold, steps, chronicle)


def _makers(results: Mapping[str, StepRecord]) -> dict[str, StepRecord]:
    return {table: record for record in results.values() for table in record["tables"]}
