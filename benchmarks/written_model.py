"""The rules of docs/model.md, written out plainly and apart from the code that fits them.

The calibration simulates by these rules, and the tests' oracles compute likelihoods from them.
Only the grids of `responses` are shared with the fit. Times are in microseconds.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagspread.posterior.audience import NEVER, Audience, Population, offsets_of
from tagspread.posterior.crowds import Partition, partitions_of
from tagspread.posterior.responses import (
    BETAS,
    HALF_LIVES,
    QS,
    SLOW_SHARES,
    USUAL_DEGREE,
    Form,
    TwinForm,
)
from tagspread.posterior.topic import NO_SOURCE, Topic
from tagspread.terms import DAY, HOUR, MINUTE

LENGTHS = [MINUTE, 5 * MINUTE, 20 * MINUTE, 90 * MINUTE, 6 * HOUR, *(DAY * 4**n for n in range(6))]
CROWD_AGES = [minutes * MINUTE for minutes in (0, 3, 10, 30, 90, 300, 900, 2700)]
MILLISECOND, LARGEST_CAUSE = 1000, 2000
# For each choice of q, the share of egos at each of QS: all at one, or split between the two ends.
_AT_ONE = np.eye(len(QS))
Q_CHANCES = np.vstack([_AT_ONE, *(s * _AT_ONE[0] + (1 - s) * _AT_ONE[-1] for s in SLOW_SHARES)])


class Follow(NamedTuple):
    followee: int
    follower: int
    since: int = -NEVER
    until: int = NEVER


class Adoption(NamedTuple):
    time: int
    ego: int
    by_repost: bool = False
    source: int = NO_SOURCE


class Family(NamedTuple):
    """Outside causes whose doses do not depend on who adopts."""

    doses: np.ndarray  # (causes, posts)
    reach: np.ndarray  # (causes,)
    scale: float


@dataclass(frozen=True)
class Stage:
    """All that is fixed before a topic spreads. Accounts are numbered with the egos first."""

    own: list[list[int]]  # the times of each ego's posts, in order
    accounts: int
    follows: list[Follow]  # in order
    labels: list[np.ndarray]  # each ego's crowd in each partition; everyone first, the niches last
    start: int
    end: int
    window: int

    @cached_property
    def author(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.own)), [len(times) for times in self.own])

    @cached_property
    def time(self) -> np.ndarray:
        return np.array([time for times in self.own for time in times], np.int64)

    @cached_property
    def waiting_since(self) -> np.ndarray:
        """For each post, its author's previous post, or a window before it if that is later."""
        previous = [time for times in self.own for time in [-NEVER, *times][:-1]]
        return np.maximum(previous, self.time - self.window)

    @cached_property
    def in_span(self) -> np.ndarray:
        return (self.start <= self.time) & (self.time <= self.end)

    @cached_property
    def followed(self) -> list[list[tuple[int, Follow]]]:
        """Each ego's follows, with their numbers."""
        numbered = list(enumerate(self.follows))
        return [[(n, f) for n, f in numbered if f.follower == ego] for ego in range(len(self.own))]

    def followees(self, ego: int, time: int) -> dict[int, int]:
        """Whom the ego follows at that time, each with the number of the follow."""
        return {f.followee: n for n, f in self.followed[ego] if f.since <= time < f.until}

    @cached_property
    def audience(self) -> Audience:
        followee, follower, since, until = np.array(self.follows, np.int64).T.copy()
        return Audience(
            post_offsets=offsets_of(self.author, len(self.own)),
            post_time=self.time,
            follower_offsets=offsets_of(followee, self.accounts),
            follower=follower.astype(np.int32),
            followed_at=since,
            unfollowed_at=until,
            followee_offsets=offsets_of(follower, len(self.own)),
            followee_gained_at=since[np.lexsort((since, follower))],
            followee_lost_at=until[np.lexsort((until, follower))],
        )

    @cached_property
    def partitions(self) -> list[Partition]:
        population = Population(self.audience, None, None, NEVER, True)
        return partitions_of(population, [x.astype(np.int32) for x in self.labels], self.window)

    def topic(self, talk: list[tuple[int, int]], adoptions: list[Adoption], earlier=()) -> Topic:
        """`talk` has the time and the account of each post with the topic, in order."""
        return Topic(
            post_time=np.array([time for time, _ in talk], np.int64),
            post_account=np.array([account for _, account in talk], np.int32),
            adopter=np.array([each.ego for each in adoptions], np.int32),
            adopted_at=np.array([each.time for each in adoptions], np.int64),
            by_repost=np.array([each.by_repost for each in adoptions], np.bool_),
            seen_source=np.array([each.source for each in adoptions], np.int32),
            earlier_users=np.array(earlier, np.int32),
            start=self.start,
            end=self.end,
            window=self.window,
        )


def fading(age, half_life):
    return 1 / (1 + age / half_life)


def convincing(
    form: Form, sources: int, degree: int, is_new: bool, sway: float, heat: float
) -> np.ndarray:
    """Each type's chance of being convinced by a stimulus that has not faded."""
    if not (is_new or form.repeats_count):
        return 0 * BETAS
    if form.edges is None:
        rise = sources**form.source_power * (USUAL_DEGREE / degree) ** form.degree_power
        return BETAS * sway * rise * (heat if form.by_heat else 1)
    high, low = form.edges[:-1], form.edges[1:]
    before, now = (
        np.clip((high - count / degree**form.degree_power) / (high - low), 0, 1)
        for count in (sources - 1, sources)
    )
    # These are the chances that the threshold lay, and still lies, above the exposure.
    return 1 - now / np.maximum(before, 1e-300)


def heat_of(stage: Stage, ego: int, time: int, adoptions: list[Adoption]) -> float:
    """The share of the ego's niche that has adopted, in tenths."""
    niche = stage.labels[-1]
    adopted = sum(each.time <= time and niche[each.ego] == niche[ego] for each in adoptions)
    return 10 * (adopted + 0.5) / (niche == niche[ego]).sum()


def twin_weight(form: TwinForm, talk: list[tuple[int, int]], since: int, crowd_size: int) -> float:
    """What the last post counts for. `talk` has the crowd's posts, and the span begins `since`."""
    per_head, (time, author) = USUAL_DEGREE / crowd_size, talk[-1]
    is_first = all(author != other for _, other in talk[:-1])
    first_uses = len({a for _, a in talk} - {a for t, a in talk if t < since})
    lull = min([6 * HOUR, *(time - t for t, _ in talk[:-1] if t >= since)])
    lull *= any(t >= since for t, _ in talk[:-1])
    rising = is_first * (first_uses * per_head) ** 1.5
    return (per_head, lull / HOUR, per_head * is_first, per_head * rising)[form.posts]


def twin_hearing(stage: Stage, form: TwinForm, ego: int) -> float:
    return (len(stage.followees(ego, stage.start)) + 1) / USUAL_DEGREE if form.by_degree else 1


def fixed_families(stage: Stage, crowds: Partition) -> list[Family]:
    """One partition's spells, from the shortest to the whole span, and then its news."""
    crowd, sizes, time = crowds.crowd[stage.author], crowds.sizes, stage.time
    span, posts = stage.end - stage.start + MILLISECOND, stage.in_span.sum()
    spells = [
        time // length for length in LENGTHS if 4 * len(sizes) * span / posts <= length < span
    ]
    families, scale = [], min(LARGEST_CAUSE, max(LARGEST_CAUSE, len(stage.own)) / len(sizes))
    for spell in [*spells, 0 * time]:
        cell = spell * len(sizes) + crowd
        doses = (cell == np.unique(cell[stage.in_span])[:, None]) & stage.in_span
        families.append(Family(doses, doses.sum(axis=1) / posts, scale))
    wanted = min(span, (0.5 if len(sizes) == 1 else 2) * len(stage.own) * span / posts)
    spacing = max([LENGTHS[0], *(length for length in LENGTHS if length <= wanted)])
    moments = spacing * np.arange(stage.start // spacing, stage.end // spacing + 1)[:, None]
    shows = (stage.waiting_since < moments) & (moments <= time) & (time <= stage.end)
    doses = np.concatenate([shows & (crowd == each) for each in range(len(sizes))])
    reach = np.repeat(sizes / len(stage.own) / (span / spacing + 1), len(moments))
    return [*families, Family(doses, reach, scale)]


def talk_family(doses: np.ndarray) -> Family:
    """A family of talk has one cause, which acts on all the crowds."""
    return Family(doses[None], np.ones(1), LARGEST_CAUSE)


def crowd_doses(stage: Stage, crowds: Partition, time: int, account: int) -> np.ndarray:
    """The dose that one post with the topic gives every post, in each family of talk."""
    age, crowd = stage.time - time, crowds.crowd[account]
    hears = (
        stage.in_span & (crowds.crowd[stage.author] == crowd) & (age > 0) & (age <= stage.window)
    )
    edges = np.array([*(edge for edge in CROWD_AGES if edge < stage.window), stage.window])
    step = edges.searchsorted(age[hears]) - 1
    wait = len(stage.own) * (stage.end - stage.start + MILLISECOND) / stage.in_span.sum()
    lives = np.array([life for life in HALF_LIVES[:3] if life < wait / 5])
    doses = np.zeros((len(lives), len(age)))
    doses[:, hears] = fading(0.6 * edges[step] + 0.4 * edges[step + 1], lives[:, None])
    return doses / crowds.sizes[crowd]


def twin_table(least: np.ndarray, adopters: int) -> np.ndarray:
    """The twin's rows for every type, laid out as contagion's are, from those for the least β."""
    untagged = (1 - least[..., None, :].astype(float)) ** (BETAS / BETAS[0])[:, None]
    holdouts, before, last = np.split(untagged, least.shape[-1] - adopters * np.array([2, 1]), -1)
    return np.concatenate([holdouts, before * last, before * (1 - last)], axis=-1)
