"""Whether the answer survives another window, another seed and other priors."""

from typing import Any

import numpy as np
import pyarrow as pa

from tagspread.check.subject import Answer, Outcome, Subject
from tagspread.posterior.estimates import SHARES
from tagspread.posterior.prior import Prior, default_prior
from tagspread.posterior.topic import read_topics
from tagspread.settings import Settings
from tagspread.terms import microseconds
from tagspread.warehouse.database import Database
from tagspread.warehouse.workers import Mapper

_WINDOW_FACTORS = (1 / 7, 1 / 2, 2)
_SEEDS = 3
_PRIOR_FACTOR = 4  # by which a prior's shape or chance is raised or lowered


def sensitivity(
    db: Database, subject: Subject, answer: Answer, settings: Settings, mapper: Mapper
) -> Outcome:
    """Refit with one choice changed at a time. `answer` is the fit with none changed."""
    variants = {}
    for days in (factor * settings.windows.days for factor in _WINDOW_FACTORS):
        [topic] = read_topics(db, [subject.task.name], settings.period, microseconds(days))
        name = f"{days:.3g} day{'s' * (days != 1)}"
        variants["window", name] = subject.with_topic(topic).recounted()
    for seed in range(settings.seed + 1, settings.seed + 1 + _SEEDS):
        variants["seed", str(seed)] = subject.with_fitter(seed=seed)
    for name, prior in _other_priors(subject).items():
        variants["prior", name] = subject.with_fitter(prior=prior)
    answers = [answer, *mapper(Subject.answer, variants.values(), "Changing the choices")]
    rows = [
        {"choice": choice, "value": value, **each.summary}
        for (choice, value), each in zip([("none", "the study's"), *variants], answers, strict=True)
    ]
    return Outcome(describe_sensitivity(*rows), {"sensitivity": pa.Table.from_pylist(rows)})


def _other_priors(subject: Subject) -> dict[str, Prior]:
    prior = subject.fitter.prior
    factor, presence, lives = _PRIOR_FACTOR, prior.presence_chances, len(prior.half_life_chances)
    changes: dict[str, dict[str, Any]] = {
        "all mixes of egos alike": {
            "presence_chances": np.full_like(presence, 0.5),
            "immune_shape": 1.0,
        },
        "simple and complex swapped": {"presence_chances": presence[:, [1, 0, 2]].copy()},
        "contagion rarer": {"presence_chances": presence / [factor, factor, 1]},
        "more outside causes": {"concentration_shape": prior.concentration_shape * factor},
        "fewer outside causes": {"concentration_shape": prior.concentration_shape / factor},
        "all rates of fading alike": {"half_life_chances": np.full(lives, 1 / lives)},
    }
    if subject.fitter.population.marks_reposts:
        changes["no reposts expected"] = {"repost_shape": default_prior(False).repost_shape}
    return {name: prior._replace(**change) for name, change in changes.items()}


def describe_sensitivity(own: dict[str, Any], *others: dict[str, Any]) -> str:
    """What the rows of `sensitivity` say. The first is the study's own fit."""
    social = [row["social"] for row in others]
    span = f"The social share runs from {min(social):.0%} to {max(social):.0%}"
    changed = [
        f"{row['verdict']} with {_label(row)}"
        + " (the sampler did not converge)" * (not row["converged"])
        for row in others
        if row["verdict"] != own["verdict"]
    ]
    moved = [
        _label(row)
        for row in others
        if not all(own[f"{name}_low"] <= row[name] <= own[f"{name}_high"] for name in SHARES)
    ]
    verdict = (
        f"The verdict changes in {len(changed)} of {len(others)} refits: it is"
        f" {'; '.join(changed)}."
        if changed
        else f"The verdict is the same in all {len(others)} refits."
    )
    if moved:
        return f"{verdict} {span}, and a share leaves its interval with {', '.join(moved)}."
    return f"{verdict} {span}, and every share stays within its interval."


def _label(row: dict[str, Any]) -> str:
    wording = {"window": "a window of {}", "seed": "seed {}", "prior": "the prior “{}”"}
    return wording[row["choice"]].format(row["value"])
