"""Steps as Dagster assets: descriptions, schemas, checks, versions and row counts."""

from collections.abc import Iterable, Iterator
from typing import Any

import dagster as dg

from tagspread.errors import TagspreadError
from tagspread.warehouse.checks import checks_of
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.provenance import PROVENANCE, PROVENANCE_TABLES
from tagspread.warehouse.records import CheckRecord, Row, StepRecord
from tagspread.warehouse.step import Step
from tagspread.warehouse.step_runs import FailedCheckError
from tagspread.warehouse.writer import Writer

DATA_VERSION_TAG = "dagster/data_version"

Result = dg.MaterializeResult[Any] | dg.AssetCheckResult


def asset_of(step: Step) -> dg.AssetsDefinition:
    """The step's assets. The last step of a run also publishes the run."""

    @dg.multi_asset(
        name=step.name,
        description=step.build.__doc__,
        specs=_specs(step),
        check_specs=[
            dg.AssetCheckSpec(
                check.name, asset=table.name, description=check.description, blocking=check.blocking
            )
            for table in step.makes
            for check in checks_of(table)
        ],
        can_subset=True,
    )
    def materialise(
        context: dg.AssetExecutionContext, study: dg.ResourceParam[Writer]
    ) -> Iterator[Result]:
        try:
            record = study.build(step, context.run.run_id)
            is_last = study.done >= _steps_of_run(context)
            if is_last and (provenance := study.publish(context.run.run_id)):
                _report_tables(context, provenance, provenance["tables"])
        except TagspreadError as error:
            if isinstance(error, FailedCheckError):
                yield from _check_results(context, error.record)
            raise dg.Failure(str(error)) from error
        for note in record["notes"]:
            context.log.info(note)
        for key in sorted(context.selected_asset_keys):
            yield _materialisation(key, record, study)
        yield from _check_results(context, record)
        # A step rebuilds all its tables, whichever were asked for.
        selected = {key.to_user_string() for key in context.selected_asset_keys}
        _report_tables(context, record, record["tables"].keys() - selected)

    return materialise


def outside_specs(steps: Iterable[Step]) -> list[dg.AssetSpec]:
    """What steps read but do not make, so that Dagster can show which tables are behind it."""
    specs = {}
    for step in steps:
        for name, section in zip(step.outside, step.settings, strict=False):
            about = f"`{section}` in `study.toml`."
            specs[name] = dg.AssetSpec(name, description=about, group_name="settings")
        if step.watches:
            about = "The files that `study.toml` points to. They are only ever read."
            specs[step.files] = dg.AssetSpec(step.files, description=about, group_name=step.stage)
    return list(specs.values())


def provenance_specs() -> list[dg.AssetSpec]:
    """The tables that every publication writes."""
    return [
        _table_spec(table).replace_attributes(group_name=PROVENANCE) for table in PROVENANCE_TABLES
    ]


def _specs(step: Step) -> list[dg.AssetSpec]:
    page = dg.AssetSpec(step.name, description=step.build.__doc__, kinds={"html"})
    return [
        spec.replace_attributes(
            deps=[*(table.name for table in step.needs), *step.outside],
            group_name=step.stage,
            code_version=step.code_version,
            skippable=True,
        )
        for spec in [_table_spec(table) for table in step.makes] or [page]
    ]


def _table_spec(table: Table) -> dg.AssetSpec:
    schema = dg.TableSchema(
        columns=[dg.TableColumn(c.name, c.type, c.description) for c in table.columns]
    )
    return dg.AssetSpec(
        table.name,
        description=table.description,
        metadata={"dagster/column_schema": schema},
        kinds={"duckdb"},
    )


def _steps_of_run(context: dg.AssetExecutionContext) -> set[str]:
    return set(context.run.step_keys_to_execute or context.job_def.graph.node_names())


def _report_tables(
    context: dg.AssetExecutionContext, record: StepRecord, names: Iterable[str]
) -> None:
    """Tell Dagster of tables that were written though they are not among the run's assets."""
    for name in sorted(names):
        table = record["tables"][name]
        metadata, tags = {"dagster/row_count": table["rows"]}, {DATA_VERSION_TAG: table["version"]}
        context.log_event(dg.AssetMaterialization(name, metadata=metadata, tags=tags))


def _materialisation(key: dg.AssetKey, record: StepRecord, study: Writer) -> Result:
    metadata: dict[str, Any] = {
        "built_at": record["built_at"],
        "build_seconds": round(record["seconds"], 2),
    }
    if record["shows"]:
        metadata["page"] = dg.MetadataValue.path(study.store.root / record["shows"])
    for label, markdown in record["charts"].items():
        metadata[label] = dg.MetadataValue.md(markdown)
    table = record["tables"].get(key.to_user_string())
    if table:
        metadata["dagster/row_count"] = table["rows"]
        metadata["preview"] = _as_table(table["preview"])
    version = table["version"] if table else record["fingerprint"]
    return dg.MaterializeResult(key, metadata, data_version=dg.DataVersion(version))


def _check_results(context: dg.AssetExecutionContext, record: StepRecord) -> Iterator[Result]:
    for name, table in record["tables"].items():
        for check in table["checks"]:
            if (
                dg.AssetCheckKey(dg.AssetKey(name), check["name"])
                in context.selected_asset_check_keys
            ):
                yield _check_result(name, check)


def _check_result(table: str, check: CheckRecord) -> dg.AssetCheckResult:
    offending: dict[str, Any] = {
        "offending_rows": check["failures"],
        "examples": _as_table(check["examples"]),
    }
    return dg.AssetCheckResult(
        asset_key=table,
        check_name=check["name"],
        passed=not check["failures"],
        severity=dg.AssetCheckSeverity.ERROR if check["blocking"] else dg.AssetCheckSeverity.WARN,
        metadata=offending if check["failures"] else None,
    )


def _as_table(rows: list[Row]) -> dg.TableMetadataValue:
    """A table, not Markdown, in which users' text would become links and images."""
    records = [
        dg.TableRecord({name: "" if value is None else str(value) for name, value in row.items()})
        for row in rows
    ]
    schema = dg.TableSchema(columns=[dg.TableColumn(name) for name in (rows[0] if rows else ())])
    return dg.MetadataValue.table(records, schema)
