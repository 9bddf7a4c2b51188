"""One topic's fit, as its rows of each table."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tagspread.posterior.audience import Audience, Topic
from tagspread.posterior.descriptive import exposure_curve, shuffle_test, threshold_intervals
from tagspread.posterior.evidence import Observed, observe
from tagspread.posterior.likelihood import BETAS, PHI_EDGES, TYPES
from tagspread.posterior.pooling import pooled_draws
from tagspread.posterior.sampler import Draws
from tagspread.posterior.verdict import (
    CENSORED,
    Estimate,
    Verdict,
    either_contagion,
    judge,
    one_followee_suffices,
    visible_share,
    with_margin,
)
from tagspread.randomness import named_rng
from tagspread.settings.posterior import PosteriorSettings
from tagspread.simulation.timelines import instants
from tagspread.terms import MECHANISMS

Rows = dict[str, pa.Table]  # by the name of their table


class Task(NamedTuple):
    name: str
    coverage: float
    topic: Topic


@dataclass(frozen=True)
class Fitter:
    """All that the topics' fits share. It can be sent to another thread or machine."""

    audience: Audience
    ego_ids: pa.ChunkedArray
    settings: PosteriorSettings
    window: int  # microseconds
    seed: int

    def fit_all(self, tasks: list[Task]) -> list[Rows]:
        return [self.fit(task) for task in tasks]

    def fit(self, task: Task) -> Rows:
        audience, topic = self.audience, task.topic
        rng = named_rng(self.seed, "posterior", task.name)
        observed = observe(audience, topic, self.window, rng)
        users = self.ego_ids.take(topic.adopter)
        rows = self._model_rows(task, observed, rng) | {
            "threshold_intervals": threshold_intervals(audience, topic, observed),
            "exposure_curves": exposure_curve(audience, topic, observed.history.exposure),
            "shuffle_tests": shuffle_test(audience, topic, self.settings.shuffles, rng),
        }
        for name in ("classifications", "threshold_intervals"):
            rows[name] = rows[name].add_column(0, "user_id", users)
        return {
            name: table.add_column(0, "topic", pa.repeat(task.name, len(table)))
            for name, table in rows.items()
        }

    def _model_rows(self, task: Task, observed: Observed, rng: np.random.Generator) -> Rows:
        explained, adopters = len(observed.counted), len(task.topic.adopter)
        counts = {"explained": [explained], "censored": [adopters - explained]}
        if not explained:
            return {
                "topic_fits": pa.table(counts | _words(CENSORED)),
                "classifications": pa.table({"mechanism": ["undetermined"] * adopters}),
            }
        draws, gap = pooled_draws(self.audience, task.topic, observed, self.settings.draws, rng)
        shares = with_margin(Estimate.of(draws.shares, draws.causes.mean(axis=0)))
        degree = self.audience.degree[task.topic.adopter]
        if one_followee_suffices(draws.weights.mean(axis=0), degree):
            shares = either_contagion(shares)
        visible = visible_share(task.coverage, float(np.median(degree)))
        censored = 1 - explained / adopters
        verdict = judge(shares, task.coverage, visible, censored, self.settings.mixed_width)
        summary = counts | _words(verdict) | Estimate.of(draws.q[:, None]).columns("q")
        for index, mechanism in enumerate(MECHANISMS):
            summary |= shares.columns(mechanism, index)
        return {
            "topic_fits": pa.table(summary | {"chain_gap": [gap]}),
            "classifications": _classifications(draws, observed.counted, adopters),
            "outside_rates": _outside_rates(self.audience, task.topic, observed, draws),
            "type_weights": _type_weights(draws),
        }


def _words(verdict: Verdict) -> dict[str, Any]:
    return {"verdict": [verdict.verdict], "reason": [verdict.reason]}


def _classifications(draws: Draws, counted: NDArray[np.intp], adopters: int) -> pa.Table:
    explained = pa.table(
        {"mechanism": pa.array(MECHANISMS).take(draws.causes.argmax(axis=1))}
        | {f"p_{name}": draws.causes[:, index] for index, name in enumerate(MECHANISMS)}
        | {"outside_chance": draws.outside_chance}
    )
    row = np.full(adopters, -1)
    row[counted] = np.arange(len(counted))
    rows = explained.take(pa.array(row, mask=row < 0))
    return rows.set_column(0, "mechanism", rows["mechanism"].fill_null("undetermined"))


def _outside_rates(audience: Audience, topic: Topic, observed: Observed, draws: Draws) -> pa.Table:
    ends = observed.periods.ends
    period = np.searchsorted(ends, topic.adopted_at[observed.counted])
    adoptions = np.bincount(period, minlength=len(ends) + 1)
    posts = observed.periods.posts_at_risk + adoptions
    rates = {
        "starts_at": instants(np.append(audience.post_time[0], ends)),
        "ends_at": instants(np.append(ends, audience.post_time[-1])),
        "posts_at_risk": posts,
        "adoptions": adoptions,
        "rate": np.minimum(draws.outside_tags / np.maximum(posts, 1), 1),
    }
    return pa.table(rates).filter(posts > 0)


def _type_weights(draws: Draws) -> pa.Table:
    simple, bins = len(BETAS), len(PHI_EDGES) - 1
    types = {
        "type_number": np.arange(TYPES),
        "type": ["simple"] * simple + ["complex"] * bins + ["immune"],
        "beta": [*BETAS, *[None] * bins, None],
        "phi_low": [*[None] * simple, *PHI_EDGES[:-1], None],
        "phi_high": [*[None] * simple, *PHI_EDGES[1:], None],
    }
    return pa.table(types | Estimate.of(draws.weights).columns("weight"))
