"""Experiment 3's two classifiers on real ego windows, with a followee's post for a step."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from tagspread.forest.model import feature_matrix
from tagspread.synchronous.adoptions import OBSERVATIONS
from tagspread.synchronous.forest import Forest, fit_forest, predict_distinct
from tagspread.synchronous.likelihood import UnknownParameters
from tagspread.synchronous.population import Pool
from tagspread.terms import MECHANISMS
from tagspread.warehouse.database import Engine
from tagspread.warehouse.parts import Part

# A task labels about this many windows, so that memory does not grow with the study.
WINDOWS_PER_BUCKET = 500_000

_ROWS_PER_CLASS_AND_CELL = 240  # 18,000 in all, as in the paper


def synchronous_forest(rng: np.random.Generator) -> Forest:
    """Experiment 3's forest, from Erdős–Rényi graphs run to the end."""
    pool = Pool("erdos_renyi", 1.0, _ROWS_PER_CLASS_AND_CELL, rng)
    training = pool.all_cells(rng, _ROWS_PER_CLASS_AND_CELL)
    return fit_forest(training.features, training.y, rng)


@dataclass(frozen=True)
class CountingTask:
    """The topics whose hash leaves `part.number` when divided by `buckets`."""

    engine: Engine
    part: Part
    buckets: int
    forest: Forest
    spontaneous_rate: float
    seed: int


def count_labels(bucket: CountingTask) -> None:
    """Write the bucket's part of `classifier_counts`."""
    with bucket.engine.connect() as db:
        windows = db.fetch(
            "papers/andres2025/deciles/bucket_windows",
            bucket=bucket.part.number,
            buckets=bucket.buckets,
        )
        labels = windows.select(["topic", "activity_label"])
        for name, codes in _label(windows, bucket).items():
            labels = labels.append_column(name, pa.array(MECHANISMS).take(codes))
        db.register("labels", labels)
        bucket.part.write_query(db, "papers/andres2025/deciles/classifier_counts")


def _label(windows: pa.Table, bucket: CountingTask) -> dict[str, pa.Array]:
    forest = likelihood = np.empty(0, np.int8)
    if len(windows):
        X = feature_matrix(windows, OBSERVATIONS)
        classifier = UnknownParameters(bucket.spontaneous_rate, bucket.seed).fit(X)
        likelihood = classifier.predict(X).astype(np.int8)
        forest = predict_distinct(bucket.forest, feature_matrix(windows))
    return {"forest_label": pa.array(forest), "likelihood_label": pa.array(likelihood)}
