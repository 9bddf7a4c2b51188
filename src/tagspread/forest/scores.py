"""The two checks on a forest: held-out accuracy, and whether real windows are like its own."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from sklearn.ensemble import RandomForestClassifier

from tagspread.forest.model import score
from tagspread.forest.tables import MARGIN_OVER_CHANCE
from tagspread.warehouse.database import Database


def split_runs(adoptions: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The training rows and the held-out rows."""
    return adoptions.filter(~pc.field("held_out")), adoptions.filter(pc.field("held_out"))


def check_forest(
    db: Database, scope: str, forest: RandomForestClassifier, adoptions: pa.Table
) -> dict[str, Any]:
    """The measured columns of `forest_scores`. `db` has the `real_windows` to compare with."""
    training, held_out = split_runs(adoptions)
    db.register("training_windows", training)
    return {
        "training_rows": len(training),
        "test_rows": len(held_out),
        **score(forest, held_out),
        **db.fetch("forest/real_in_range", scope=scope).to_pylist()[0],
    }


def is_near_chance(scores: dict[str, Any]) -> bool:
    return bool(scores["accuracy"] < scores["chance_accuracy"] + MARGIN_OVER_CHANCE)
