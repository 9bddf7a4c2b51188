"""Choosing calibrations: a study's own is used only if a trial forest can learn from it."""

from typing import Any

import pyarrow as pa

from tagspread.forest.model import fit_forest
from tagspread.forest.scores import check_forest, is_near_chance, split_runs
from tagspread.forest.tables import CALIBRATION_TRIALS
from tagspread.simulation.calibration import Calibration, published_calibration
from tagspread.simulation.calibration_rows import calibration_rows
from tagspread.simulation.graph_sample import sampled_network
from tagspread.simulation.own_calibration import MIN_ADOPTERS, MIN_POSTS, own_calibration
from tagspread.simulation.tables import WHOLE_STUDY
from tagspread.simulation.training_tasks import simulate_scope
from tagspread.warehouse.context import Build
from tagspread.warehouse.rows import as_arrow

_TRIAL_ROWS = 3_000
_TRIAL_TREES = 40


def choose_calibrations(build: Build) -> tuple[pa.Table, pa.Table]:
    """The rows of `calibration` and of `calibration_trials`.

    The study falls back on the published calibration, and a topic on the study's.
    """
    settings = build.settings.simulation
    published = published_calibration(settings.percentile)
    chosen = {WHOLE_STUDY: calibration_rows(published, WHOLE_STUDY, "published")}
    scopes = {*settings.own_forests, *([WHOLE_STUDY] if settings.calibration == "auto" else [])}
    build.db.make("simulation/calibration_windows", min_adopters=MIN_ADOPTERS, min_posts=MIN_POSTS)
    trials = []
    for scope in sorted(scopes):
        own = own_calibration(
            build.db.fetch("simulation/estimates", scope=scope),
            build.db.fetch("simulation/ego_activity", scope=scope),
            settings.percentile,
        )
        scores = _trial_scores(build, scope, own) if own else {}
        reason = _objection(scores)
        trials.append(
            {"scope": scope, "source": "own", "in_use": not reason, "reason": reason, **scores}
        )
        if own and not reason:
            chosen[scope] = calibration_rows(own, scope, "own")
        elif scope == WHOLE_STUDY:
            build.note(f"The published calibration stands in for the study's own: {reason}.")
        else:
            build.note(f"#{scope} gets the study's forest, not one of its own: {reason}.")
    return pa.concat_tables(chosen.values()), as_arrow(CALIBRATION_TRIALS, trials)


def _trial_scores(build: Build, scope: str, calibration: Calibration) -> dict[str, Any]:
    adoptions = simulate_scope(build, scope, calibration, sampled_network(build.db), _TRIAL_ROWS)
    forest = fit_forest(
        split_runs(adoptions)[0],
        build.rng("trial forest", scope),
        trees=_TRIAL_TREES,
        criterion="gini",
    )
    return check_forest(build.db, scope, forest, adoptions)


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
