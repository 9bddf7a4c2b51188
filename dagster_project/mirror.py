"""Keeping Dagster's picture of a study equal to the store's, between runs as well as after them."""

from collections.abc import Sequence
from contextlib import suppress

import dagster as dg

from tagspread.assets.provenance import PROVENANCE
from tagspread.dagster_project import events
from tagspread.dagster_project.instance import fail_stopped_runs, holding_runs
from tagspread.errors import InputError, StudyBusyError
from tagspread.settings.file import read_settings
from tagspread.warehouse.currency import outdated_now
from tagspread.warehouse.holding import mark_pages
from tagspread.warehouse.locks import sole_writer
from tagspread.warehouse.step import Step
from tagspread.warehouse.store import Store


def mirror(instance: dg.DagsterInstance, store: Store, steps: Sequence[Step]) -> None:
    """Tell Dagster what has changed. A run that holds the study does so itself when it ends."""
    if unreported(instance, store, steps) or holding_runs(instance, store):
        with suppress(StudyBusyError), sole_writer(store):
            fail_stopped_runs(instance, store)
            mark_pages(store)
            report(instance, store, steps)


def report(instance: dg.DagsterInstance, store: Store, steps: Sequence[Step]) -> None:
    """Record what Dagster has not heard yet, outside any run. The caller holds the study."""
    news = unreported(instance, store, steps)
    for event in news:
        instance.report_runless_asset_event(event)
    # Dagster counts only the checks that came after an asset's latest event.
    current = {event.asset_key for event in news if event.description == events.CURRENT}
    manifest = store.manifest()
    for record in manifest["steps"].values() if manifest else ():
        for check in events.check_events(record):
            if check.asset_key in current:
                instance.report_runless_asset_event(check)


def unreported(
    instance: dg.DagsterInstance, store: Store, steps: Sequence[Step]
) -> list[dg.AssetMaterialization]:
    """The events that would bring Dagster up to date with the study's own pipeline."""
    steps = [step for step in steps if step.daily]
    manifest = store.manifest()
    results = store.whole_steps(manifest["steps"]) if manifest else {}
    why = outdated_now(store, manifest) if manifest else {}
    wanted = list(events.table_events(store, steps, results, why))
    absent = [dg.AssetKey(name) for s in steps if s.name not in results for name in s.outputs]
    wanted += [events.lost_event(key.path[0]) for key in events.latest_states(instance, absent)]
    if PROVENANCE in results:
        wanted += events.history_events(results[PROVENANCE])
    with suppress(InputError):  # Every table's status names the mistake in the settings already.
        wanted += events.input_events(read_settings(store.settings_file))
    return events.news(instance, wanted)
