"""What Dagster is told of the assets before any run: descriptions, schemas, lineage and checks."""

from collections.abc import Iterable

import dagster as dg

from tagspread.provenance.tables import PROVENANCE_TABLES
from tagspread.warehouse.checks import checks_of
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.step import Step
from tagspread.warehouse.store import Store

FILES = "collected_files"
SETTINGS = "study_settings"
INPUT_GROUP = "1_your_data"
HISTORY_GROUP = "7_history"
# The groups are numbered, since the UI lists them by name, and say what each stage finds out.
GROUPS = {
    "ingest": "2_posts_and_follows",
    "windows": "3_what_people_saw",
    "posterior": "4_why_they_adopted",
    "ranking": "5_who_spread_it",
    "report": "6_report",
    **dict.fromkeys(("simulation", "forest", "deciles"), "published_forest_method"),
}


def parents(step: Step) -> list[str]:
    """The assets before a step's own. Settings are drawn once, at the start, for legibility."""
    return [table.name for table in step.needs] or [FILES, SETTINGS]


def step_specs(step: Step, pages_url: str | None) -> list[dg.AssetSpec]:
    """The step's tables, or its page. `pages_url` is where the study's pages are served."""
    specs = [_table_spec(table) for table in step.makes]
    if not specs:
        url = f"{pages_url}/{step.shows}" if pages_url else None
        link = f" [Open it.]({url})" if url else ""
        specs = [dg.AssetSpec(step.name, description=f"{step.build.__doc__}{link}", kinds={"html"})]
    return [
        spec.replace_attributes(
            deps=parents(step),
            group_name=GROUPS.get(step.stage, step.stage),
            code_version=step.outline["code_version"],
            skippable=True,
        )
        for spec in specs
    ]


def check_specs(steps: Iterable[Step]) -> list[dg.AssetCheckSpec]:
    """The checks of the steps' tables. A blocking one stops its step before it is published."""
    return [
        dg.AssetCheckSpec(check.name, asset=table.name, description=check.description)
        for step in steps
        for table in step.makes
        for check in checks_of(table)
    ]


def files_spec(store: Store) -> dg.AssetSpec:
    """The study's input files."""
    about = f"The posts and follows of the study **{store.root.name}**. They are only ever read."
    return dg.AssetSpec(FILES, description=about, group_name=INPUT_GROUP, kinds={"file"})


def settings_spec(store: Store) -> dg.AssetSpec:
    """The study's settings file."""
    return dg.AssetSpec(
        SETTINGS,
        description=f"The settings of the study **{store.root.name}**. Edit them in `study.toml`.",
        metadata={"file": dg.MetadataValue.path(store.settings_file)},
        group_name=INPUT_GROUP,
        kinds={"toml"},
    )


def history_specs(last: Iterable[Step]) -> list[dg.AssetSpec]:
    """The tables that every publication writes, drawn after the given steps."""
    after = [name for step in last for name in step.outputs]
    return [
        _table_spec(table).replace_attributes(group_name=HISTORY_GROUP, deps=after)
        for table in PROVENANCE_TABLES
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
