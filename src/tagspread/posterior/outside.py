"""The causes outside the observed follows that could have made each ego adopt.

The outside hazard of a post is a sum over many possible *causes*, nearly all of which are idle.
A cause has a rate and gives each post a dose. Causes come in *families*, of three kinds:

- A *spell* gives the same dose to every post of one crowd in one stretch of time.
- *News* reaches one crowd at one moment, and shows in each member's next post.
- *Talk* gives a dose for each recent post on the topic in the ego's crowd, followed or not.

The rates are integrated out, so only the causes that could explain some adoption are listed.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.audience import Audience, offsets_of, owners
from tagspread.posterior.crowds import (
    TICK,
    Integers,
    Ledger,
    Partition,
    in_order_of,
    keyed,
    waits_of,
)
from tagspread.posterior.feeds import Feeds
from tagspread.posterior.responses import HALF_LIVES, Floats, fading
from tagspread.posterior.topic import Topic
from tagspread.terms import DAY, HOUR, MINUTE

# The lengths of spells, and the times between moments of news. Each is about four times the last.
_LENGTHS = (
    np.array([MINUTE, 5 * MINUTE, 20 * MINUTE, 90 * MINUTE, 6 * HOUR, *DAY * 4 ** np.arange(6)])
    // TICK
)
_FEWEST_POSTS = 4  # in the average spell of a family; a shorter one could explain only one adoption
# News comes at most this far apart, in mean waits between an ego's posts: for all, and for a crowd.
_NEWS_SPACING = 0.5, 2.0
# The crowd's posts fade in steps that begin at these ages, by the three quickest half-lives. One is
# used if it is under this share of the mean wait: slower talk is left to the twin.
_CROWD_AGES = np.array([0, 3, 10, 30, 90, 300, 900, 2700]) * MINUTE // TICK
_CROWD_HALF_LIVES, _QUICK_TALK = 3, 0.2
_LARGEST_CAUSE = 2000  # adoptions


class Causes(NamedTuple):
    """The outside causes that could explain the adoptions.

    A rate is measured in the adoptions that it is expected to bring, so a dose is the adopting
    post's share of that of all posts at risk. Here the rates are also multiplied by 1 + 1 / scale,
    and the doses divided by it, so that each rate's conditional law is a standard gamma. Causes
    that could explain several adoptions are listed twice: by adoption, and by cause.
    """

    offsets: NDArray[np.uint32]  # (adoptions + 1,)
    cause: NDArray[np.uint32]
    dose: NDArray[np.float32]
    cause_offsets: NDArray[np.uint32]  # (causes + 1,)
    adoption: NDArray[np.uint32]
    cause_dose: NDArray[np.float32]
    family: NDArray[np.uint32]  # (causes,)
    reach: NDArray[np.float32]  # (causes,): the cause's share of its family's prior
    lone: NDArray[np.float32]  # (adoptions, families): reach times dose of all other causes
    scale: Floats  # (families,)


class Doses(NamedTuple):
    """Each pair of an adoption and a cause that could explain it, each cause, and each family."""

    adoption: NDArray[Any]
    cause: NDArray[Any]
    dose: NDArray[Any]
    family: NDArray[Any]
    reach: NDArray[Any]
    scale: Floats


class _Family(NamedTuple):
    adoption: NDArray[Any]  # for each pair of an adoption and a cause
    cause: NDArray[Any]
    dose: NDArray[Any]
    passed: NDArray[Any]  # for each cause, the dose of the untagged posts at risk
    reach: NDArray[Any]
    scale: float


class Spent(NamedTuple):
    """The posts that are not at risk, since their authors had adopted. Times are in ticks."""

    ego: NDArray[np.int32]
    posted: Integers
    waiting_since: Integers

    @classmethod
    def of(cls, audience: Audience, topic: Topic, feeds: Feeds) -> "Spent":
        # An ego's first post after the end is taken out too, since its wait began before the end.
        counts = np.minimum(feeds.beyond + 1, audience.post_offsets[1:]) - feeds.stop
        ego, post = ranges(feeds.stop, counts)
        return cls(ego, *waits_of(audience, ego, post, topic.window))


class RiskSet:
    """One partition's posts in the topic's span by egos yet to adopt. Times are in ticks."""

    def __init__(self, topic: Topic, spent: Spent, partition: Partition):
        self.partition = partition
        self.start, self.end = topic.start // TICK, topic.end // TICK + 1
        self._spent = Ledger.of(partition.crowd[spent.ego], spent.posted, spent.waiting_since)

    def posts(self, crowd: NDArray[Any], edges: Integers) -> tuple[Integers, Integers]:
        """The posts at risk between the edges, which run down, and all the posts there."""
        edges = edges.clip(self.start, self.end)
        made = self.partition.ledger.posts(crowd, edges)
        return made - self._spent.posts(crowd, edges), made

    def waits(self, crowd: NDArray[Any], tick: Integers) -> Integers:
        """The posts at risk that were their author's first after that moment."""
        return self.partition.ledger.waits(crowd, tick) - self._spent.waits(crowd, tick)


class _Adoptions(NamedTuple):
    crowd: NDArray[np.int32]
    posted: Integers
    waiting_since: Integers


def ranges(first: Integers, counts: Integers) -> tuple[NDArray[np.int32], Integers]:
    """All of several ranges of numbers, end to end, each after the number of its range."""
    offsets = np.append(0, counts.cumsum())
    owner = owners(offsets)
    return owner, np.arange(len(owner)) + (first - offsets[:-1])[owner]


def outside_doses(
    audience: Audience, topic: Topic, feeds: Feeds, partitions: Sequence[Partition]
) -> Doses:
    """The causes of all the topic's adoptions. The first partition has everyone in one crowd."""
    return _joined(_families(audience, topic, feeds, partitions))


def _families(
    audience: Audience, topic: Topic, feeds: Feeds, partitions: Sequence[Partition]
) -> list[_Family]:
    waits = waits_of(audience, topic.adopter, feeds.stop[topic.adopter], topic.window)
    spent = Spent.of(audience, topic, feeds)
    families: list[_Family] = []
    for partition in partitions:
        risk = RiskSet(topic, spent, partition)
        adoptions = _Adoptions(partition.crowd[topic.adopter], *waits)
        if not families:
            _, [[posts]] = risk.posts(np.zeros(1), np.array([[risk.start], [risk.end]]))
            wait = partition.sizes.sum() * (risk.end - risk.start) / posts  # between an ego's posts
        families += [
            *_spells(risk, adoptions, posts),
            _news(risk, adoptions, wait),
            *_talk(risk, adoptions, topic, wait),
        ]
    return families


def _scale(partition: Partition) -> float:
    """About the most adoptions that a cause brings if it acts on one crowd.

    With one scale for all, the many small causes that move many small crowds would be so unlikely
    that contagion within those crowds would be taken to explain them.
    """
    crowds = len(partition.sizes)
    return float(np.clip(partition.sizes.mean(), _LARGEST_CAUSE / crowds, _LARGEST_CAUSE))


def _spells(risk: RiskSet, adoptions: _Adoptions, posts: int) -> Iterator[_Family]:
    span, count = risk.end - risk.start, len(adoptions.crowd)
    scale = _scale(risk.partition)
    shortest = _FEWEST_POSTS * len(risk.partition.sizes) * span / posts
    everyone, alike = np.arange(count), np.ones(count)
    for length in [*_LENGTHS[(shortest <= _LENGTHS) & (span > _LENGTHS)], None]:
        opens = adoptions.posted // length * length if length else np.full(count, risk.start)
        _, first, cause = np.unique(keyed(adoptions.crowd, opens), True, True)
        edges = opens[first] + np.array([[0], [length or span]])
        [passed], [made] = risk.posts(adoptions.crowd[first], edges)
        yield _Family(everyone, cause.astype(np.int32), alike, passed, made / posts, scale)


def _news(risk: RiskSet, adoptions: _Adoptions, wait: float) -> _Family:
    sizes, span = risk.partition.sizes, risk.end - risk.start
    wanted = _NEWS_SPACING[len(sizes) > 1] * wait
    spacing = _LENGTHS[max(_LENGTHS.searchsorted(min(wanted, span), "right") - 1, 0)]
    # Moment m is the last tick before m spacings, so that a post on the hour can show its news.
    earliest = np.maximum(adoptions.waiting_since // spacing + 1, risk.start // spacing)
    adoption, moment = ranges(earliest, adoptions.posted // spacing + 1 - earliest)
    crowd, tick = adoptions.crowd[adoption], moment * spacing - 1
    _, first, cause = np.unique(keyed(crowd, tick), True, True)
    reach = sizes[crowd[first]] / sizes.sum() / (span / spacing + 1)
    passed = risk.waits(crowd[first], tick[first])
    return _Family(adoption, cause, np.ones(len(cause)), passed, reach, _scale(risk.partition))


def _talk(risk: RiskSet, adoptions: _Adoptions, topic: Topic, wait: float) -> Iterator[_Family]:
    """Doses are per head of the crowd, so that they stand for how much it talks of the topic."""
    crowd, posted = risk.partition.crowd[topic.post_account], topic.post_time // TICK
    order = in_order_of(crowd)
    crowd, posted = crowd[order], posted[order]
    talk, per_head = Ledger(keyed(crowd, posted), posted[:0]), 1 / risk.partition.sizes
    ages = np.append(_CROWD_AGES[topic.window // TICK > _CROWD_AGES], topic.window // TICK)
    lives = (HALF_LIVES[:_CROWD_HALF_LIVES] < _QUICK_TALK * wait * TICK).sum()
    weights = fading(TICK * (0.6 * ages[:-1] + 0.4 * ages[1:]))[:, :lives].T
    doses = weights[:, ::-1] @ talk.posts(adoptions.crowd, adoptions.posted - ages[::-1, None])
    passed = weights @ (risk.posts(crowd, posted + 1 + ages[:, None])[0] @ per_head[crowd])
    for dose, total in zip(doses, passed, strict=True):
        adoption = np.flatnonzero(dose)
        dose_per_head: Floats = (dose * per_head[adoptions.crowd])[adoption]
        yield _Family(
            adoption, 0 * adoption, dose_per_head, np.array([total]), np.ones(1), _LARGEST_CAUSE
        )


def _joined(families: list[_Family]) -> Doses:
    adoptions, causes, doses, passed, reach, scale = zip(*families, strict=True)
    counts = list(map(len, passed))
    adoption, cause = (np.concatenate(each, dtype=np.int32) for each in (adoptions, causes))
    cause += np.cumsum([0, *counts[:-1]], dtype=np.int32).repeat(list(map(len, causes)))
    dose = np.concatenate(doses)
    # An adopting post is at risk until its tag comes, which is halfway through it on average.
    dose /= (np.concatenate(passed) + np.bincount(cause, dose, sum(counts)) / 2)[cause]
    family = np.repeat(range(len(counts)), counts)
    return Doses(adoption, cause, dose, family, np.concatenate(reach), np.array(scale, float))


def causes_of(doses: Doses, place: NDArray[np.intp], adoptions: int, share: float) -> Causes:
    """The causes of the adoptions that have a `place` other than -1, in the order of those places.

    Their egos are taken to have made this share of all posts.
    """
    kept = np.flatnonzero((place >= 0).take(doses.adoption))
    adoption, cause = place[doses.adoption[kept]], doses.cause[kept]
    dose = doses.dose[kept] / share / (1 + 1 / doses.scale)[doses.family[cause]]
    is_shared = np.bincount(cause, minlength=len(doses.reach)) > 1
    lone, alone = np.zeros((adoptions, len(doses.scale)), np.float32), ~is_shared[cause]
    np.add.at(
        lone, (adoption[alone], doses.family[cause[alone]]), (dose * doses.reach[cause])[alone]
    )
    adoption, dose = adoption[~alone].astype(np.uint32), dose[~alone].astype(np.float32)
    cause = (is_shared.cumsum() - 1)[cause[~alone]].astype(np.uint32)
    by_cause = np.argsort(cause, kind="stable")
    # The widest causes come first, since a draw among them then ends soonest.
    by_adoption = np.lexsort((-np.bincount(cause)[cause], adoption))
    return Causes(
        offsets=offsets_of(adoption, adoptions).astype(np.uint32),
        cause=cause[by_adoption],
        dose=dose[by_adoption],
        cause_offsets=offsets_of(cause, int(is_shared.sum())).astype(np.uint32),
        adoption=adoption[by_cause],
        cause_dose=dose[by_cause],
        family=doses.family[is_shared].astype(np.uint32),
        reach=doses.reach[is_shared].astype(np.float32),
        lone=lone,
        scale=doses.scale,
    )
