"""What Dagster is told of published results. It keeps no account of its own, but mirrors the store.

Dagster calls an asset unsynced if the versions in its latest event differ from those of its code or
of its direct parents. It knows nothing of settings, and does not look further upstream. So whenever
a table stops or starts being current, its event is repeated with versions that say so.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

import dagster as dg

from tagspread.dagster_project.specs import FILES, SETTINGS, parents
from tagspread.settings import Settings
from tagspread.warehouse.currency import flattened
from tagspread.warehouse.records import CheckRecord, Row, StepRecord
from tagspread.warehouse.step import Step
from tagspread.warehouse.store import Store
from tagspread.warehouse.versions import digest

DATA_VERSION_TAG = "dagster/data_version"
CODE_VERSION_TAG = "dagster/code_version"
PARENT_VERSION_TAG = "dagster/input_data_version/"
PARENT_EVENT_TAG = "dagster/input_event_pointer/"
# A digest of all that an event says, by which a second one like it is avoided.
STATE_TAG = "tagspread/state"
# The version that Dagster gives to an asset which has none.
NO_VERSION = "INITIAL"
OUTDATED = "outdated"
CURRENT = "Current."
SIGNIFICANT_DIGITS = 3


def table_events(
    store: Store, steps: Sequence[Step], results: Mapping[str, StepRecord], why: Mapping[str, str]
) -> Iterator[dg.AssetMaterialization]:
    """An event for each asset that has a result, in order. `why` has the outdated steps."""
    versions = dict.fromkeys((FILES, SETTINGS), NO_VERSION)
    behind: set[str] = set()
    for step in steps:
        if not (record := results.get(step.name)):
            continue
        tags = {PARENT_VERSION_TAG + name: versions.get(name, OUTDATED) for name in parents(step)}
        tags |= {PARENT_EVENT_TAG + name: "NULL" for name in parents(step)}
        tags[CODE_VERSION_TAG] = step.outline["code_version"]
        if step.name in why:
            causes = [name for name in parents(step) if name in behind or name == FILES]
            tags[PARENT_VERSION_TAG + causes[0] if causes else CODE_VERSION_TAG] = OUTDATED
            behind.update(step.outputs)
        status = f"Outdated: {why[step.name]}." if step.name in why else CURRENT
        for name in step.outputs:
            table = record["tables"].get(name)
            versions[name] = table["version"] if table else record["fingerprint"]
            state = digest([tags, status, record["built_at"]])
            yield dg.AssetMaterialization(
                name,
                description=status,
                metadata={"status": status, **_facts(store, record, name)},
                tags={**tags, DATA_VERSION_TAG: versions[name], STATE_TAG: state},
            )


def lost_event(name: str) -> dg.AssetMaterialization:
    """The event for an asset whose stored files are gone."""
    status = "Outdated: its stored files are missing or damaged."
    tags = {CODE_VERSION_TAG: OUTDATED, STATE_TAG: digest(status)}
    return dg.AssetMaterialization(name, description=status, metadata={"status": status}, tags=tags)


def history_events(record: StepRecord) -> Iterator[dg.AssetMaterialization]:
    """An event for each table of the study's history."""
    for name, table in record["tables"].items():
        metadata = {"dagster/row_count": table["rows"]}
        yield dg.AssetMaterialization(name, metadata=metadata, tags={STATE_TAG: table["version"]})


def input_events(settings: Settings) -> Iterator[dg.AssetMaterialization]:
    """Events that show the values of the settings, and the paths of the input files."""
    values, defaults = (dict(flattened(s.model_dump(mode="json"))) for s in (settings, Settings()))
    chosen = {name: value for name, value in values.items() if value != defaults.get(name)}
    shown = {"set in study.toml": _settings_table(chosen), "all": _settings_table(values)}
    yield dg.AssetMaterialization(SETTINGS, metadata=shown, tags={STATE_TAG: digest(values)})
    if not settings.collect.seeds:  # A collector reports on its own files.
        paths = settings.inputs.model_dump(include={"posts", "follows", "users"})
        rows = [{"holds": kind, "path": path} for kind in paths for path in paths[kind]]
        tags = {STATE_TAG: digest(paths)}
        yield dg.AssetMaterialization(FILES, metadata={"paths": _as_table(rows)}, tags=tags)


def check_events(record: StepRecord) -> Iterator[dg.AssetCheckEvaluation]:
    """The outcome of each check on the result's tables."""
    for name, table in record["tables"].items():
        for check in table["checks"]:
            yield _check_event(name, check)


def news(
    instance: dg.DagsterInstance, events: Iterable[dg.AssetMaterialization]
) -> list[dg.AssetMaterialization]:
    """Those of the events that say something other than their asset's latest one does."""
    events = list(events)
    latest = latest_states(instance, [event.asset_key for event in events])
    return [e for e in events if latest.get(e.asset_key) != (e.tags or {})[STATE_TAG]]


def latest_states(
    instance: dg.DagsterInstance, keys: Sequence[dg.AssetKey]
) -> dict[dg.AssetKey, str | None]:
    """The state in the latest event of each asset that has an event."""
    return {
        key: (entry.asset_materialization.tags or {}).get(STATE_TAG)
        for key, entry in instance.get_latest_materialization_events(keys).items()
        if entry and entry.asset_materialization
    }


def _facts(store: Store, record: StepRecord, name: str) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    if table := record["tables"].get(name):
        facts |= {"dagster/row_count": table["rows"], "preview": _as_table(table["preview"])}
    if record["shows"]:
        facts["page"] = dg.MetadataValue.path(store.root / record["shows"])
    facts |= {label: dg.MetadataValue.md(text) for label, text in record["charts"].items()}
    if record["notes"]:
        facts["notes"] = dg.MetadataValue.text(" ".join(record["notes"]))
    if settings := record.get("settings"):
        facts["settings"] = dg.MetadataValue.json(settings)
    facts["built_at"] = dg.MetadataValue.timestamp(datetime.fromisoformat(record["built_at"]))
    return facts | {"build_seconds": round(record["seconds"], 2)}


def _check_event(table: str, check: CheckRecord) -> dg.AssetCheckEvaluation:
    offending: dict[str, Any] = {
        "offending_rows": check["failures"],
        "examples": _as_table(check["examples"]),
    }
    return dg.AssetCheckEvaluation(
        asset_key=dg.AssetKey(table),
        check_name=check["name"],
        passed=not check["failures"],
        severity=dg.AssetCheckSeverity.ERROR if check["blocking"] else dg.AssetCheckSeverity.WARN,
        metadata=offending if check["failures"] else {},
    )


def _settings_table(values: Mapping[str, object]) -> dg.TableMetadataValue:
    return _as_table([{"setting": name, "value": value} for name, value in values.items()])


def _as_table(rows: list[Row]) -> dg.TableMetadataValue:
    """A table, not Markdown, in which users' text would become links and images."""
    records = [dg.TableRecord({name: _cell(value) for name, value in row.items()}) for row in rows]
    schema = dg.TableSchema(columns=[dg.TableColumn(name) for name in (rows[0] if rows else ())])
    return dg.MetadataValue.table(records, schema)


def _cell(value: object) -> str:
    if isinstance(value, float):
        is_large = abs(value) >= 10**SIGNIFICANT_DIGITS
        return f"{value:.0f}" if is_large else f"{value:.{SIGNIFICANT_DIGITS}g}"
    return "" if value is None else str(value)
