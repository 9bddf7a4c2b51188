"""A run as Dagster executes it: a plan, an op for each step, and publishing as the last op.

All assets are outputs of that last op, so Dagster counts a table as materialised only once readers
can see it. Every op builds whatever it needs and lacks, so any selection of assets, and any
re-execution, ends with current tables.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from tagspread.assets.provenance import PROVENANCE
from tagspread.dagster_project import events
from tagspread.dagster_project.resources import writer_of
from tagspread.dagster_project.run_logs import prune_reports
from tagspread.dagster_project.specs import FILES, SETTINGS, check_specs, step_specs
from tagspread.warehouse.step import Step
from tagspread.warehouse.writer import Writer

# A run of a job that has no assets makes the table in this tag, or else all of the job's tables.
UNTIL_TAG = "tagspread/until"
ALWAYS = "publish"
NEEDS_STUDY = {"study"}


def study_assets(steps: Sequence[Step], pages_url: str | None) -> dg.AssetsDefinition:
    """The steps' tables and pages as assets, any of which can be materialised alone."""
    pages = [step.shows for step in steps if step.shows and pages_url]
    links = "".join(f"\n\n**[Open {page}]({pages_url}/{page})**" for page in pages)
    specs = [spec for step in steps for spec in step_specs(step, links)]
    assets = {spec.key.path[0]: spec.key for spec in specs}
    checks = {check.get_python_identifier(): check for check in check_specs(steps)}
    return dg.AssetsDefinition(
        node_def=run_graph("study", steps, [FILES, SETTINGS], [*assets, *checks]),
        keys_by_input_name={name: dg.AssetKey(name) for name in (FILES, SETTINGS)},
        keys_by_output_name=assets,
        specs=specs,
        check_specs_by_output_name=checks,
        can_subset=True,
    )


def run_graph(
    name: str, steps: Sequence[Step], inputs: Sequence[str] = (), outputs: Sequence[str] = ()
) -> dg.GraphDefinition:
    """The ops of a run of these steps. Those that the plan finds no need for are skipped."""
    makers = {table.name: step.name for step in steps for table in step.makes}

    def after(names: Sequence[str]) -> dg.MultiDependencyDefinition:
        # An op is skipped if all of a list are, so each list holds an output that never is.
        always = dg.DependencyDefinition("plan", ALWAYS)
        return dg.MultiDependencyDefinition([always, *map(dg.DependencyDefinition, names)])

    dependencies: dict[Any, Any] = {
        dg.NodeInvocation(f"build_{step.name}", step.name): {
            "wanted": dg.DependencyDefinition("plan", step.name),
            "after": after(sorted({makers[t.name] for t in step.needs if t.name in makers})),
        }
        for step in steps
    }
    dependencies[dg.NodeInvocation(f"plan_{name}", "plan")] = {}
    dependencies[dg.NodeInvocation(f"publish_{name}", "publish")] = {
        "after": after([step.name for step in steps])
    }
    return dg.GraphDefinition(
        name,
        node_defs=[_plan(name, steps, inputs), *map(_build, steps), _publish(name, steps, outputs)],
        dependencies=dependencies,
        input_mappings=[
            dg.InputMapping(
                graph_input_name=key, mapped_node_name="plan", mapped_node_input_name=key
            )
            for key in inputs
        ],
        output_mappings=[
            dg.OutputMapping(
                graph_output_name=key, mapped_node_name="publish", mapped_node_output_name=key
            )
            for key in outputs
        ],
    )


def _plan(name: str, steps: Sequence[Step], inputs: Sequence[str]) -> dg.OpDefinition:
    @dg.op(
        name=f"plan_{name}",
        ins={key: dg.In(dg.Nothing) for key in inputs},
        out=_optional([ALWAYS, *(step.name for step in steps)]),
        required_resource_keys=NEEDS_STUDY,
    )
    def plan(context: dg.OpExecutionContext) -> Iterator[dg.Output[None]]:
        """Finds the steps whose results are missing or outdated. The others are skipped."""
        with writer_of(context) as writer:
            outdated, why = writer.outdated(_wanted(context, steps)), writer.why_outdated()
        for reason in dict.fromkeys(why[step.name] for step in outdated):
            names = ", ".join(step.name for step in outdated if why[step.name] == reason)
            context.log.info(f"To be brought up to date, since {reason}: {names}.")
        if not outdated:
            context.log.info("Nothing has changed since the last run.")
        for output in (*(step.name for step in outdated if step in steps), ALWAYS):
            yield dg.Output(None, output)

    return plan


def _build(step: Step) -> dg.OpDefinition:
    @dg.op(
        name=f"build_{step.name}",
        description=step.build.__doc__,
        ins={"wanted": dg.In(dg.Nothing), "after": dg.In(dg.Nothing)},
        out=dg.Out(dg.Nothing),
        required_resource_keys=NEEDS_STUDY,
    )
    def build(context: dg.OpExecutionContext) -> None:
        with writer_of(context) as writer:
            if not writer.outdated([step]):
                context.log.info("Reused, since the tables that it reads came out the same.")
            writer.build(step, context.run_id)

    return build


def _publish(name: str, steps: Sequence[Step], outputs: Sequence[str]) -> dg.OpDefinition:
    @dg.op(
        name=f"publish_{name}",
        ins={"after": dg.In(dg.Nothing)},
        out=_optional(outputs),
        required_resource_keys=NEEDS_STUDY,
    )
    def publish(context: dg.OpExecutionContext) -> Iterator[Any]:
        """Makes all of the run's results visible to readers at once."""
        with writer_of(context) as writer:
            # In a re-execution, the steps that are not run again have yet to be taken up.
            for step in _wanted(context, steps):
                writer.build(step, context.run_id)
            published = writer.publish(context.run_id)
        context.log.info("The results are published." if published else "There is nothing new.")
        if outputs:
            yield from _announce(context, writer, steps)

    return publish


def _announce(
    context: dg.OpExecutionContext, writer: Writer, steps: Sequence[Step]
) -> Iterator[Any]:
    """The selected assets and checks, and any others that the run has brought up to date."""
    why, selected = writer.why_outdated(), context.selected_asset_keys
    current = [step for step in steps if step.name not in why]
    tables = list(events.table_events(writer.store, current, writer.results, {}))
    others = [
        *events.input_events(writer.hold.settings),
        *events.history_events(writer.hold.whole[PROVENANCE]),
    ]
    repeated = prune_reports(context.instance, writer, [e.asset_key for e in (*tables, *others)])
    unheard = repeated | {e.asset_key for e in events.news(context.instance, [*tables, *others])}
    for event in (*tables, *others):
        if event.asset_key in selected:
            yield dg.Output(None, event.asset_key.path[0], event.metadata, tags=event.tags)
        elif event.asset_key in unheard:
            yield event
    for check in (c for step in current for c in events.check_events(writer.results[step.name])):
        if check.asset_check_key in context.selected_asset_check_keys:
            yield dg.AssetCheckResult(
                passed=check.passed,
                asset_key=check.asset_key,
                check_name=check.check_name,
                metadata=check.metadata,
                severity=check.severity,
            )
        elif check.asset_key in unheard:
            yield check


def _wanted(context: dg.OpExecutionContext, steps: Sequence[Step]) -> list[Step]:
    """The steps that make what the run was asked for."""
    keys = {*context.selected_asset_keys, *(k.asset_key for k in context.selected_asset_check_keys)}
    names = {key.path[0] for key in keys} or set(context.run.tags.get(UNTIL_TAG, "").split())
    return [step for step in steps if not names or names.intersection(step.outputs)]


def _optional(names: Sequence[str]) -> dict[str, dg.Out]:
    return {name: dg.Out(dg.Nothing, is_required=False) for name in names}
