"""A study's forests: training them, and applying them to its adoptions."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from sklearn.ensemble import RandomForestClassifier

from tagspread.forest.files import load_forest, save_forest
from tagspread.forest.model import classify, fit_forest
from tagspread.forest.scores import check_forest, is_near_chance, split_runs
from tagspread.forest.tables import FOREST_CLASSIFICATIONS, FOREST_SCORES, FORESTS, LEAST_IN_RANGE
from tagspread.randomness import named_rng
from tagspread.settings import Settings
from tagspread.simulation.tables import WHOLE_STUDY
from tagspread.warehouse.database import Database, Engine, sql_text
from tagspread.warehouse.parts import Part
from tagspread.warehouse.rows import as_arrow

Forests = dict[str, RandomForestClassifier]  # by scope
Note = Callable[[str], None]

# Windows are labelled this many at a time, so that memory does not grow with the study.
_ROWS_PER_PART = 250_000


def train_forests(db: Database, settings: Settings, folder: Path) -> pa.Table:
    """Train a forest for each scope and save it in the folder. Gives the rows of `forests`."""
    rows = []
    for number, scope in enumerate(db.fetch("forest/scopes").to_pylist()):
        forest, file = _train(db, settings, scope["scope"]), f"forest-{number}.skops"
        save_forest(forest, folder / file)
        rows.append(scope | {"file": file, "trees": len(forest), "criterion": forest.criterion})
    return pa.Table.from_pylist(rows)


def _train(db: Database, settings: Settings, scope: str) -> RandomForestClassifier:
    training, _ = split_runs(db.fetch("forest/scope_adoptions", scope=scope))
    rng = named_rng(settings.seed, "forest", scope)
    return fit_forest(
        training, rng, trees=settings.simulation.trees, threads=settings.compute.thread_count
    )


def _forest_rows(db: Database) -> list[dict[str, Any]]:
    return list(db.connection.table(FORESTS.name).to_arrow_table().to_pylist())


def load_forests(db: Database, settings: Settings, folder: Path, note: Note) -> Forests:
    """The forests that are saved in the folder. One that cannot be loaded is trained again."""
    forests = {}
    for row in _forest_rows(db):
        forest = load_forest(folder / row["file"])
        if forest is None:
            note(f"{row['file']} could not be loaded, so the forest was trained again.")
            forest = _train(db, settings, row["scope"])
        forests[row["scope"]] = forest
    return forests


def score_forests(db: Database, forests: Forests, note: Note) -> pa.Table:
    """The rows of `forest_scores`."""
    db.define("real_windows", "from ego_windows")
    rows = db.fetch("forest/rejected_trials").to_pylist()
    for row in _forest_rows(db):
        scope = row["scope"]
        adoptions = db.fetch("forest/scope_adoptions", scope=scope)
        scores = check_forest(db, scope, forests[scope], adoptions)
        rows.append(row | scores | {"in_use": True})
        name = "The forest" if scope == WHOLE_STUDY else f"The forest of #{scope}"
        if is_near_chance(scores):
            note(f"{name} is near chance on held-out runs. Do not rely on its labels.")
        if scores["real_in_range"] is not None and scores["real_in_range"] < LEAST_IN_RANGE:
            note(
                f"{name} was trained on windows unlike the real ones: only "
                f"{scores['real_in_range']:.0%} of those with a stimulus are in their range."
            )
    return as_arrow(FOREST_SCORES, rows)


def write_classifications(engine: Engine, forests: Forests, folder: Path) -> None:
    """Label every ego window, a part at a time."""
    with engine.connect() as reader, engine.connect() as db:
        query = reader.connection.sql(sql_text("forest/windows_to_classify"))
        for number, windows in enumerate(_parts(query.to_arrow_reader(_ROWS_PER_PART))):
            labelled = []
            for scope, forest in forests.items():
                own = windows.filter(pc.field("scope") == scope)
                labels = classify(forest, own)
                for name in ("user_id", "topic", "undetermined"):
                    labels = labels.append_column(name, own[name])
                labelled.append(labels)
            db.register("forest_labels", pa.concat_tables(labelled))
            Part(FOREST_CLASSIFICATIONS, folder, number).write_query(
                db, "forest/forest_classifications"
            )


def _parts(batches: pa.RecordBatchReader) -> Iterator[pa.Table]:
    """At least one table, so that a study with no window has an empty result."""
    tables = (pa.Table.from_batches([batch]) for batch in batches)
    yield next(tables, batches.schema.empty_table())
    yield from tables
