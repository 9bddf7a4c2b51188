"""One topic's fit, as its rows of each table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tagspread.posterior.audience import Population
from tagspread.posterior.chains import Budget
from tagspread.posterior.convergence import has_converged
from tagspread.posterior.crowds import TICK, Partition
from tagspread.posterior.curves import (
    fading_curve,
    first_source_suffices,
    reinforcement_curve,
    types_of_ego,
)
from tagspread.posterior.descriptive import (
    exposure_curve,
    instants,
    shuffle_test,
    threshold_intervals,
)
from tagspread.posterior.estimates import (
    TAILS,
    Estimate,
    either_contagion,
    estimate_shares,
    share_columns,
)
from tagspread.posterior.evidence import Replay, replay
from tagspread.posterior.feeds import degrees_at
from tagspread.posterior.groups import Grouping, group_tables
from tagspread.posterior.outside import RiskSet, Spent
from tagspread.posterior.pooling import Pooled, pooled_draws
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import MEAN_QS, Floats
from tagspread.posterior.sampler.state import Q
from tagspread.posterior.sources import adoption_sources
from tagspread.posterior.topic import NO_SOURCE, Topic
from tagspread.posterior.verdict import (
    CENSORED,
    UNDETERMINED,
    Circumstances,
    judge,
    unconverged,
    visible_share,
)
from tagspread.randomness import named_rng
from tagspread.settings.posterior import PosteriorSettings
from tagspread.terms import MECHANISMS, SPONTANEOUS

Rows = list[tuple[str, pa.Table]]  # each after the name of its table

KEPT_DRAWS = 400
_RATE_PERIODS, _LEAST_PERIOD = (
    40,
    5,
)  # the most periods in `outside_rates`, and their least adoptions
_SURE = 1.2  # Monte Carlo errors by which an interval's end must clear what decides the verdict


class Task(NamedTuple):
    name: str
    coverage: float
    topic: Topic


@dataclass(frozen=True)
class Fitter:
    """All that the topics' fits share. It can be sent to another thread or machine."""

    population: Population
    partitions: list[Partition]  # everyone first, and the niches last
    ties: NDArray[np.float32]
    communities: Grouping
    groupings: list[tuple[Grouping, Partition]]
    prior: Prior
    settings: PosteriorSettings
    seed: int

    def fit(self, task: Task) -> Rows:
        topic, rng = task.topic, named_rng(self.seed, "posterior", task.name)
        seen = replay(self.population.audience, self.partitions, self.ties, topic)
        users = self.population.user_ids.take(topic.adopter)
        rows = [
            ("threshold_intervals", threshold_intervals(seen).append_column("user_id", users)),
            ("exposure_curves", exposure_curve(seen)),
            ("shuffle_tests", shuffle_test(seen, self.settings.shuffles, rng)),
        ]
        if len(seen.modelled):
            rows += self._model_rows(task, seen, rng)
        else:
            words = {"explained": 0, "censored": len(users), **CENSORED._asdict()}
            labels = {"user_id": users, "mechanism": [UNDETERMINED] * len(users)}
            rows += [
                ("topic_fits", pa.Table.from_pylist([words])),
                ("classifications", pa.table(labels)),
            ]
        return _of_topic(task.name, rows)

    def compare(self, task: Task, attribute: int) -> Rows:
        """Fit the groups of one of `groupings` apart, so that adding it changes no other result."""
        grouping, partition = self.groupings[attribute]
        partitions = [self.partitions[0], partition, *self.partitions[1:]]
        seen = replay(self.population.audience, partitions, self.ties, task.topic)
        if not len(seen.modelled):
            return []
        rng = named_rng(self.seed, "groups", task.name, grouping.attribute)
        prior = self.prior._replace(tilt_chance=self.prior.attribute_tilt_chance)
        fit = pooled_draws(seen, grouping.group, prior, self._budget, rng, lambda shares, ess: True)
        return _of_topic(
            task.name, group_tables(grouping, task.topic, fit, _kept(fit), rng).items()
        )

    @property
    def _budget(self) -> Budget:
        return Budget(self.settings.draws, self.settings.max_draws)

    def _model_rows(self, task: Task, seen: Replay, rng: np.random.Generator) -> Rows:
        topic, user_ids = task.topic, self.population.user_ids
        is_seen = topic.seen_source != NO_SOURCE
        explained = ~topic.by_repost | is_seen
        degree = int(np.median(degrees_at(seen.audience, topic.adopter, topic.adopted_at)))
        given = Circumstances(
            seen=float(is_seen[explained].mean()),
            censored=float(1 - explained.mean()),
            visible=visible_share(task.coverage, degree),
            mixed_width=self.settings.mixed_width,
        )
        fit = pooled_draws(
            seen, self.communities.group, self.prior, self._budget, rng, partial(_is_decided, given)
        )
        shares = estimate_shares(fit.shares, fit.causes[explained].mean(axis=0), given.seen)
        kept, checks = _kept(fit), fit.convergence
        parameters = fit.parameters[kept]
        sources = adoption_sources(seen, fit, self.population.marks_reposts)
        if first_source_suffices(parameters, degree):
            shares = either_contagion(shares)
        verdict = (
            judge(shares, given)
            if has_converged(checks.rhat, checks.ess)
            else unconverged(checks.rhat, checks.ess)
        )
        facts = {
            "explained": explained.sum(),
            "censored": (~explained).sum(),
            **verdict._asdict(),
            "reposted_from_followee": given.seen,
            "chain_gap": checks.gap,
            "rhat": checks.rhat,
            "ess": checks.ess,
        }
        q = Estimate.of(MEAN_QS[parameters[:, [Q]].astype(int)]).columns("q")
        draws = {"draw": np.arange(len(kept))} | dict(
            zip(MECHANISMS, fit.shares[kept].T, strict=True)
        )
        credited = {
            "user_id": user_ids.take(topic.adopter[sources.adoption]),
            "source_id": user_ids.take(sources.account),
            "probability": sources.probability,
        }
        return [
            (
                "topic_fits",
                pa.table({k: [v] for k, v in facts.items()} | share_columns(shares) | q),
            ),
            (
                "classifications",
                _classifications(fit, is_seen).append_column(
                    "user_id", user_ids.take(topic.adopter)
                ),
            ),
            ("adoption_sources", pa.table(credited)),
            ("share_draws", pa.table(draws)),
            ("outside_rates", _outside_rates(seen, fit)),
            ("type_weights", types_of_ego(parameters)),
            ("fading_curves", fading_curve(parameters, topic.window)),
            ("reinforcement_curves", reinforcement_curve(parameters, degree)),
            *group_tables(self.communities, topic, fit, kept, rng).items(),
        ]


def _of_topic(name: str, rows: Iterable[tuple[str, pa.Table]]) -> Rows:
    return [(key, table.append_column("topic", pa.repeat(name, len(table)))) for key, table in rows]


def _kept(fit: Pooled) -> NDArray[np.intp]:
    return np.arange(KEPT_DRAWS) * len(fit.parameters) // KEPT_DRAWS


def _is_decided(given: Circumstances, shares: Floats, ess: float) -> bool:
    """Whether the verdict is the same with the intervals as narrow and as wide as may be true."""
    error = _SURE * (TAILS[0] * TAILS[1] / ess) ** 0.5
    tails = (max(TAILS[0] - error, 0), TAILS[0] + error)
    estimates = (
        estimate_shares(shares, shares.mean(axis=0), given.seen, (t, 1 - t)) for t in tails
    )
    return len({judge(each, given).verdict for each in estimates}) == 1


def _classifications(fit: Pooled, is_seen: NDArray[np.bool_]) -> pa.Table:
    unexplained = np.isnan(fit.outside_hazard)
    causes = np.nan_to_num(fit.causes)
    label = np.where(unexplained, len(MECHANISMS), causes.argmax(axis=1))
    return pa.table(
        {"mechanism": pa.array([*MECHANISMS, UNDETERMINED]).take(label)}
        | {
            f"p_{name}": pa.array(causes[:, place], mask=unexplained)
            for place, name in enumerate(MECHANISMS)
        }
        | {
            "outside_chance": pa.array(-np.expm1(-fit.outside_hazard), mask=unexplained),
            "reposted_from_followee": is_seen,
        }
    )


def _outside_rates(seen: Replay, fit: Pooled) -> pa.Table:
    topic = seen.topic
    stride = max(_LEAST_PERIOD, -(-len(topic.adopter) // _RATE_PERIODS))
    ends = np.unique(np.append(topic.adopted_at[::-stride], topic.end) // TICK)
    risk = RiskSet(topic, Spent.of(seen.audience, topic, seen.feeds), seen.partitions[0])
    untagged, _ = risk.posts(np.zeros(1), np.append(risk.start, ends + 1))
    explained = np.isfinite(fit.outside_hazard)
    period = ends.searchsorted(topic.adopted_at[explained] // TICK)
    adoptions = np.bincount(period, minlength=len(ends))
    posts = untagged + adoptions
    rates = {
        "starts_at": instants(np.append(topic.start, ends[:-1] * TICK)),
        "ends_at": instants(ends * TICK),
        "posts_at_risk": posts,
        "adoptions": adoptions,
        "rate": np.bincount(period, fit.causes[explained, SPONTANEOUS], len(ends))
        / np.maximum(posts, 1),
    }
    return pa.table(rates).filter(posts > 0)
