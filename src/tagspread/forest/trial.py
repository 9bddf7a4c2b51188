"""Choosing calibrations: a study's own is used only if a trial forest can learn from it."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa

from tagspread.forest.model import fit_forest
from tagspread.forest.scores import check_forest, is_near_chance, split_runs
from tagspread.forest.tables import CALIBRATION_TRIALS
from tagspread.randomness import named_rng
from tagspread.simulation.calibration import Calibration, published_calibration
from tagspread.simulation.calibration_rows import calibration_rows
from tagspread.simulation.own_calibration import (
    MIN_ADOPTERS,
    MIN_POSTS,
    own_calibration,
    own_scopes,
)
from tagspread.simulation.tables import WHOLE_STUDY
from tagspread.simulation.training_tasks import TrainingRuns
from tagspread.warehouse.database import Database
from tagspread.warehouse.rows import as_arrow

# A trial need only tell learning from guessing, so it is a fraction of the size of a real forest.
_TRIAL_ROWS = 3_000
_TRIAL_TREES = 40


def choose_calibrations(
    db: Database, runs: TrainingRuns, note: Callable[[str], None]
) -> tuple[pa.Table, pa.Table]:
    """The rows of `calibration` and of `calibration_trials`.

    The study falls back on the published calibration, and a topic on the study's.
    """
    settings = runs.settings.simulation
    published = published_calibration(settings.percentile)
    chosen = {WHOLE_STUDY: calibration_rows(published, WHOLE_STUDY, "published")}
    trials = []
    for scope in own_scopes(settings):
        own = own_calibration(
            db.fetch("simulation/estimates", scope=scope),
            db.fetch("simulation/ego_activity", scope=scope),
            settings.percentile,
        )
        scores = _trial_scores(db, runs, scope, own) if own else {}
        reason = _objection(scores)
        trials.append(
            {"scope": scope, "source": "own", "in_use": not reason, "reason": reason, **scores}
        )
        if own and not reason:
            chosen[scope] = calibration_rows(own, scope, "own")
        elif scope == WHOLE_STUDY:
            note(f"The published calibration stands in for the study's own: {reason}.")
        else:
            note(f"#{scope} gets the study's forest, not one of its own: {reason}.")
    return pa.concat_tables(chosen.values()), as_arrow(CALIBRATION_TRIALS, trials)


def _trial_scores(
    db: Database, runs: TrainingRuns, scope: str, calibration: Calibration
) -> dict[str, Any]:
    adoptions = runs.simulate(scope, calibration, _TRIAL_ROWS)
    forest = fit_forest(
        split_runs(adoptions)[0],
        named_rng(runs.settings.seed, "trial forest", scope),
        trees=_TRIAL_TREES,
        criterion="gini",
    )
    db.register("real_windows", db.fetch("forest/scope_windows", scope=scope))
    return check_forest(db, scope, forest, adoptions)


def _objection(scores: dict[str, Any]) -> str | None:
    if not scores:
        return (
            f"too few adoptions have a stimulus, a topic of {MIN_ADOPTERS} or more adopters "
            f"and an adopter with {MIN_POSTS} or more posts"
        )
    if is_near_chance(scores):
        return (
            f"a trial forest scored {scores['accuracy']:.2f}, "
            f"too near the chance level of {scores['chance_accuracy']:.2f}"
        )
    return None
