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
HISTORY_GROUP = "history_of_runs"
# The UI lists groups by name, and cuts a name that is longer than 17 characters.
GROUPS = {
    "ingest": "2_posts_follows",
    "windows": "3_what_they_saw",
    **dict.fromkeys(("simulation", "forest", "deciles"), "4_forest_method"),
    "posterior": "5_why_they_adopt",
    "ranking": "6_who_spread_it",
    "report": "7_report",
}


def parents(step: Step) -> list[str]:
    """The assets before a step's own. Settings are drawn once, at the start, for legibility."""
    return [table.name for table in step.needs] or [FILES, SETTINGS]


def step_specs(step: Step, links: str) -> list[dg.AssetSpec]:
    """The step's tables, or its page. `links` is Markdown that leads to the study's pages."""
    page = dg.AssetSpec(step.name, description=f"{step.build.__doc__}{links}", kinds={"html"})
    # A table that has a preview of its own is one that people come to read.
    specs = [_table_spec(table, links if table.preview else "") for table in step.makes] or [page]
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


def history_specs() -> list[dg.AssetSpec]:
    """The tables in which every publication records its files, settings and results."""
    return [
        _table_spec(table).replace_attributes(group_name=HISTORY_GROUP, deps=[FILES, SETTINGS])
        for table in PROVENANCE_TABLES
    ]


def _table_spec(table: Table, links: str = "") -> dg.AssetSpec:
    schema = dg.TableSchema(
        columns=[dg.TableColumn(c.name, c.type, c.description) for c in table.columns]
    )
    return dg.AssetSpec(
        table.name,
        description=table.description + links,
        metadata={"dagster/column_schema": schema},
        kinds={"duckdb"},
    )
