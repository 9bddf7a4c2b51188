"""The collector as the asset that makes a study's files, in studies that have one."""

import dagster as dg

from tagspread.assets.collect import collect
from tagspread.dagster_project.events import NO_VERSION
from tagspread.dagster_project.resources import writer_of
from tagspread.dagster_project.specs import FILES, INPUT_GROUP


@dg.asset(
    name=FILES,
    description=collect.__doc__,
    group_name=INPUT_GROUP,
    kinds={"python"},
    required_resource_keys={"study"},
)
def collector(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
    with writer_of(context.op_execution_context) as writer:
        counts = collect(writer.store, writer.hold.settings, context.log.info)
    # Whether the files have changed is for the store to say, as it does for any others.
    return dg.MaterializeResult(metadata=counts, data_version=dg.DataVersion(NO_VERSION))
