"""The assets and jobs of a study."""

from collections.abc import Sequence

import dagster as dg

from tagspread.assets.factory import asset_of, outside_specs, provenance_specs
from tagspread.warehouse.step import Step

DAILY_JOB = "update_study"
REPRODUCTION_JOB = "reproduce_papers"


def asset_keys(steps: Sequence[Step]) -> list[dg.AssetKey]:
    """The keys of the steps' assets."""
    return [dg.AssetKey(name) for step in steps for name in step.outputs]


def study_definitions(steps: Sequence[Step], study: object) -> dg.Definitions:
    """The same definitions serve the UI, the daemon and the command line."""
    jobs = {
        DAILY_JOB: ("From the collected files to the report.", True),
        REPRODUCTION_JOB: ("The published experiments, which need no input files.", False),
    }
    return dg.Definitions(
        assets=[*map(asset_of, steps), *outside_specs(steps), *provenance_specs()],
        jobs=[
            dg.define_asset_job(
                name,
                dg.AssetSelection.assets(*asset_keys([s for s in steps if s.daily == daily])),
                description=about,
            )
            for name, (about, daily) in jobs.items()
        ],
        resources={"study": study},
        # A process for each step would cost seconds each. Steps are parallel inside instead.
        executor=dg.in_process_executor,
    )
