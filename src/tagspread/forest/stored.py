"""A study's forests: training them, and applying them to its adoptions."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from sklearn.ensemble import RandomForestClassifier

from tagspread.forest.files import load_forest, save_forest
from tagspread.forest.model import classify, fit_forest
from tagspread.forest.scores import check_forest, is_near_chance, split_runs
from tagspread.forest.tables import FOREST_CLASSIFICATIONS, FOREST_SCORES, FORESTS
from tagspread.simulation.tables import WHOLE_STUDY
from tagspread.warehouse.context import Build
from tagspread.warehouse.database import sql_text
from tagspread.warehouse.rows import as_arrow

Forests = dict[str, RandomForestClassifier]  # by scope

_ROWS_PER_PART = 250_000


def train_forests(build: Build) -> pa.Table:
    """Train and save a forest for each scope, and give the rows of `forests`."""
    rows = []
    for number, scope in enumerate(build.db.fetch("forest/scopes").to_pylist()):
        forest, file = _train(build, scope["scope"]), f"forest-{number}.skops"
        save_forest(forest, build.folder / file)
        rows.append(scope | {"file": file, "trees": len(forest), "criterion": forest.criterion})
    return pa.Table.from_pylist(rows)


def _train(build: Build, scope: str) -> RandomForestClassifier:
    training, _ = split_runs(build.db.fetch("forest/scope_adoptions", scope=scope))
    return fit_forest(
        training,
        build.rng("forest", scope),
        trees=build.settings.simulation.trees,
    )


def _forest_rows(build: Build) -> list[dict[str, Any]]:
    return list(build.db.connection.table(FORESTS.name).to_arrow_table().to_pylist())


def load_forests(build: Build) -> Forests:
    forests = {}
    for row in _forest_rows(build):
        forest = load_forest(build.folder_of(FORESTS) / row["file"])
        if forest is None:
            build.note(f"{row['file']} could not be loaded, so the forest was trained again.")
            forest = _train(build, row["scope"])
        forests[row["scope"]] = forest
    return forests


def score_forests(build: Build, forests: Forests) -> pa.Table:
    """The rows of `forest_scores`."""
    rows = build.db.fetch("forest/rejected_trials").to_pylist()
    for row in _forest_rows(build):
        scope = row["scope"]
        adoptions = build.db.fetch("forest/scope_adoptions", scope=scope)
        scores = check_forest(build.db, scope, forests[scope], adoptions)
        rows.append(row | scores | {"in_use": True})
        name = "The forest" if scope == WHOLE_STUDY else f"The forest of #{scope}"
        if is_near_chance(scores):
            build.note(f"{name} is near chance on held-out runs. Do not rely on its labels.")
        if scores["real_in_range"] is not None and scores["real_in_range"] < 0.5:
            build.note(
                f"{name} was trained on windows unlike the real ones: only "
                f"{scores['real_in_range']:.0%} of those with a stimulus are in their range."
            )
    return as_arrow(FOREST_SCORES, rows)


def write_classifications(build: Build, forests: Forests) -> None:
    """Label every ego window, a part at a time."""
    with build.task_engine.connect() as reader:
        query = reader.connection.sql(sql_text("forest/windows_to_classify"))
        for number, windows in enumerate(_parts(query.to_arrow_reader(_ROWS_PER_PART))):
            labelled = []
            for scope, forest in forests.items():
                own = windows.filter(pc.field("scope") == scope)
                labels = classify(forest, own)
                for name in ("user_id", "topic", "undetermined"):
                    labels = labels.append_column(name, own[name])
                labelled.append(labels)
            build.db.register("forest_labels", pa.concat_tables(labelled))
            build.part(FOREST_CLASSIFICATIONS, number).write_query(
                build.db, "forest/forest_classifications"
            )


def _parts(batches: pa.RecordBatchReader) -> Iterator[pa.Table]:
    """At least one table, so that a study with no window has an empty result."""
    tables = (pa.Table.from_batches([batch]) for batch in batches)
    yield next(tables, batches.schema.empty_table())
    yield from tables
