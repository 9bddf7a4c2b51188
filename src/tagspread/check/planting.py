"""Topics of a known mechanism, planted in the study's own timelines and follows.

A planted topic keeps all that the real one does not explain: when it was in the air, the niches
that it appealed to, and when accounts other than the explained adopters first used it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.check.subject import Answer, Subject
from tagspread.posterior.audience import NEVER, ego_count, fetch_arrays
from tagspread.posterior.topic import NO_SOURCE, Topic
from tagspread.simulation import cascade as simulated
from tagspread.simulation.activity_driven import spread
from tagspread.simulation.network import Network
from tagspread.simulation.timelines import Timelines
from tagspread.simulation.traits import Traits
from tagspread.terms import DAY, MECHANISMS, SPONTANEOUS
from tagspread.warehouse.database import Database

# Where contagion is planted, outside influence brings up to this share of the adopters.
_OUTSIDE_SHARE = 0.2
# Where no contagion is planted, or the strongest falls short, it grows by up to this factor.
_MOST_OUTSIDE_GROWTH = 250.0
_Q = 0.8  # the chance that a convinced ego's post has the topic
_WEAKEST_BETA = 1e-4
_BETA_SPREAD = 0.5  # the standard deviation of log β among egos
_LOWEST_THRESHOLD = 0.003
_THRESHOLD_RANGE = (0.5, 1.5)  # egos' thresholds, as multiples of the usual one
_LEAST_SOURCES = 2  # since a threshold of one source is simple contagion
_HALVINGS = 9  # of the range in which the strength is sought
# The last few adopters of a topic that reaches nearly everyone would need an absurd strength.
_NEAR_ENOUGH = 0.95


class Planted(NamedTuple):
    subject: Subject
    shares: NDArray[np.float64]  # the true share of each mechanism


@dataclass(frozen=True)
class Ground:
    """What topics are planted in. It can be sent to another thread or machine."""

    subject: Subject  # with the follows that held at the real topic's median adoption
    network: Network
    timelines: Timelines  # over the real topic's span
    can_adopt: NDArray[np.bool_]  # of each account
    is_seed: NDArray[np.bool_]  # of each post: whether it is a first use by any other account
    outside: NDArray[np.float64]  # of each post: its share of all outside influence
    repeat: float  # the share of its users' later posts that had the real topic
    reposted: float  # the share of the study's transmissions that were reposts

    def plant(self, mechanism: str, size: int, rng: np.random.Generator) -> Planted:
        """The weakest spread by this mechanism that reaches so many egos, cut at the last."""
        seed = int(rng.integers(2**63))
        cascade = _weakest(
            lambda strength: self._spread(mechanism, size, strength, np.random.default_rng(seed)),
            lambda found: self.can_adopt[found.adopters].sum() >= _NEAR_ENOUGH * size,
        )
        authors, times = self.timelines.authors, self.timelines.times
        adoptions = np.sort(cascade.adoption_post[cascade.adopters])
        adoptions = adoptions[self.can_adopt[authors[adoptions]]]
        real = self.subject.topic
        end = int(times[adoptions[size - 1]]) if len(adoptions) > size else real.end
        adoptions = adoptions[times[adoptions] <= end]
        convinced_by = cascade.aware_post[authors[adoptions]]
        is_social = convinced_by != simulated.NEVER
        by_repost = is_social & (rng.random(len(adoptions)) < self.reposted)
        tagged = cascade.tagged & (times <= end)
        egos = ego_count(self.subject.audience)
        topic = Topic(
            post_time=times[tagged],
            post_account=authors[tagged],
            adopter=authors[adoptions],
            adopted_at=times[adoptions],
            by_repost=by_repost,
            seen_source=np.where(by_repost, authors[convinced_by], NO_SOURCE).astype(np.int32),
            earlier_users=np.flatnonzero(~self.can_adopt[:egos]).astype(np.int32),
            start=int(times[tagged][0]),
            end=end,
            window=real.window,
        )
        causes = np.where(is_social, MECHANISMS.index(mechanism), SPONTANEOUS)
        shares = np.bincount(causes, minlength=len(MECHANISMS)) / len(causes)
        return Planted(self.subject.with_topic(topic), shares)

    def _spread(
        self, mechanism: str, size: int, strength: float, rng: np.random.Generator
    ) -> simulated.Cascade:
        """Contagion grows as `strength` goes from 0 to 1, and outside influence from 1 to 2."""
        accounts, degree = self.network.size, self.network.followee_counts
        pull = min(strength, 1)
        growth = strength / 2 if mechanism == "spontaneous" else strength - pull
        beta = _WEAKEST_BETA ** (1 - pull) * rng.lognormal(0, _BETA_SPREAD, accounts)
        phi = _LOWEST_THRESHOLD**pull * rng.uniform(*_THRESHOLD_RANGE, accounts)
        traits = Traits(
            activity=np.ones(accounts),
            is_complex=self.can_adopt & (degree >= _LEAST_SOURCES) & (mechanism == "complex"),
            beta=np.minimum(beta, 1) * (self.can_adopt & (mechanism == "simple")),
            phi=np.minimum(np.maximum(phi, _LEAST_SOURCES / np.maximum(degree, 1)), 1),
        )
        outside = self.outside * (_OUTSIDE_SHARE * size * _MOST_OUTSIDE_GROWTH**growth)
        return spread(
            self.network,
            traits,
            self.timelines,
            rng,
            outside_rate=np.minimum(outside + self.is_seed, 1),
            q=_Q,
            repeat=self.repeat,
            window_days=self.subject.topic.window / DAY,
        )


def _weakest(
    spread_with: Callable[[float], simulated.Cascade],
    is_enough: Callable[[simulated.Cascade], bool],
) -> simulated.Cascade:
    low, high, best = 0.0, 2.0, None
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        if is_enough(cascade := spread_with(middle)):
            high, best = middle, cascade
        else:
            low = middle
    return best or cascade


def prepare_ground(db: Database, subject: Subject, answer: Answer) -> Ground:
    """`db` has `posts`, `topic_fits` and `accounts`, and `answer` is the subject's own."""
    topic, accounts = subject.topic, len(subject.fitter.population.user_ids)
    users = np.unique(topic.post_account).tolist()
    posts = fetch_arrays(db, "check/timelines", users=users, start=topic.start, end=topic.end)
    authors, times = posts["account"], posts["posted_at"]

    can_adopt = np.arange(accounts) < ego_count(subject.audience)
    is_explained = answer.tables["classifications"]["p_spontaneous"].is_valid().to_numpy()
    can_adopt[topic.earlier_users] = can_adopt[topic.adopter[~is_explained]] = False
    in_span = topic.post_time >= topic.start
    first_use = np.full(accounts, NEVER)
    np.minimum.at(first_use, topic.post_account[in_span], topic.post_time[in_span])
    repeats = in_span.sum() - (first_use < NEVER).sum()

    periods = answer.tables["outside_rates"]
    period = periods["ends_at"].cast("int64").to_numpy()[:-1].searchsorted(times)
    appeal = (_appeal(subject, topic.adopter[is_explained]) * can_adopt)[authors]
    outside = periods["adoptions"].to_numpy()[period] * appeal
    outside /= np.maximum(np.bincount(period, appeal), 1)[period]

    middle, follows = np.median(topic.adopted_at), subject.follows
    held = follows.where((follows.since <= middle) & (middle < follows.until))
    always = np.full(len(held.follower), NEVER)
    frozen = subject.with_follows(held._replace(since=-always, until=always))
    degree = np.bincount(held.follower, minlength=accounts).astype(np.int32)
    return Ground(
        subject=frozen,
        network=Network(frozen.audience.follower_offsets, frozen.audience.follower, degree),
        timelines=Timelines(authors, times),
        can_adopt=can_adopt,
        is_seed=~can_adopt[authors] & (times == first_use[authors]),
        outside=outside / outside.sum(),
        repeat=min(repeats / max((times > first_use[authors]).sum(), 1), 1),
        reposted=db.fetch("check/reposted_share")["share"][0].as_py(),
    )


def _appeal(subject: Subject, adopters: NDArray[np.int32]) -> NDArray[np.float64]:
    """For each account, its niche's adopters over the number due, with one added to both."""
    niches = subject.fitter.partitions[-1]
    found = np.bincount(niches.crowd[adopters], minlength=len(niches.sizes))
    due = len(adopters) * niches.sizes / niches.sizes.sum()
    return np.asarray(((found + 1) / (due + 1))[niches.crowd])
