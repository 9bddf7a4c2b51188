"""The assets and jobs of a study."""

from collections.abc import Sequence

import dagster as dg

from tagspread.dagster_project.graph import run_graph, study_assets
from tagspread.dagster_project.instance import COLLECTION_JOB, DAILY_JOB, REPRODUCTION_JOB
from tagspread.dagster_project.specs import files_spec, history_specs, settings_spec
from tagspread.warehouse.step import Step
from tagspread.warehouse.store import Store


def study_definitions(
    store: Store,
    steps: Sequence[Step],
    study: object,
    collector: dg.AssetsDefinition | None = None,
    pages_url: str | None = None,
) -> dg.Definitions:
    """The study's own pipeline, which the UI, the daemon and the command line all run.

    `study` is the resource that holds the study, and `collector` makes its files if anything does.
    """
    daily = [step for step in steps if step.daily]
    assets = study_assets(daily, pages_url)
    about = f"Brings the study {store.root.name} up to date, from its files to its report."
    jobs = [dg.define_asset_job(DAILY_JOB, [assets], description=about)]
    if collector:
        about = f"Collects what is new, and then brings the study {store.root.name} up to date."
        jobs.append(dg.define_asset_job(COLLECTION_JOB, [collector, assets], description=about))
    return dg.Definitions(
        assets=[
            collector or files_spec(store),
            settings_spec(store),
            assets,
            *history_specs(),
        ],
        jobs=jobs,
        resources={"study": study},
        # A process for each step would cost seconds each. Steps are parallel inside instead.
        executor=dg.in_process_executor,
    )


def papers_job(steps: Sequence[Step], study: object) -> dg.JobDefinition:
    """The replications. They are no assets, so that "Materialize all" means the study alone."""
    return run_graph("papers", [step for step in steps if not step.daily]).to_job(
        REPRODUCTION_JOB,
        "Runs the experiments of the published papers, which need no input files.",
        resource_defs={"study": study},
        executor_def=dg.in_process_executor,
    )
