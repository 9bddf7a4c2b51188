"""Topics whose every parameter is drawn from the prior, and which spread by the written model.

Only topics of a moderate size are kept, since under most draws either nobody adopts or everybody
does. That choice looks at the data alone, so it leaves each kept topic's posterior as it was.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks import written_model as written
from benchmarks.written_model import Adoption, Follow, Stage
from tagspread.posterior.audience import NEVER
from tagspread.posterior.evidence import Replay, replay
from tagspread.posterior.prior import Prior
from tagspread.posterior.responses import BETAS, FORMS, HALF_LIVES, QS, TWIN_FORMS, TYPES
from tagspread.posterior.sampler.state import (
    ABSENT,
    CENTRE,
    FORM,
    HALF_LIFE,
    IMMUNE,
    ODDS,
    REPOSTED,
    SPREAD,
    TILT,
    TWIN,
    Q,
)
from tagspread.posterior.topic import NO_SOURCE
from tagspread.terms import COMPLEX, DAY, SIMPLE, SPONTANEOUS

EGOS, OTHERS, NICHES, GROUPS = 160, 24, 4, 2
START, SPAN, WINDOW = 18_600 * DAY, 4 * DAY, DAY
FEWEST_ADOPTERS, MOST_ADOPTERS = 15, 70
_POSTS_A_DAY = 4  # by the median ego
_REPEAT = 0.15  # the chance that an adopter's later post has the topic too


@dataclass(frozen=True)
class World:
    """Timelines and follows, and the posts with the topic by accounts that are no egos."""

    stage: Stage
    seeds: list[tuple[int, int]]
    sway: np.ndarray  # of each follow
    group: np.ndarray  # of each ego


@dataclass(frozen=True)
class PlantedTopic:
    parameters: np.ndarray  # laid out as the sampler's are
    mechanisms: np.ndarray  # of each adoption
    seen: Replay


def draw_world(rng: np.random.Generator) -> World:
    """Egos follow about twelve accounts, most in their niche, and some for part of the span."""
    niche, follows = np.arange(EGOS + OTHERS) % NICHES, []
    chance = np.where(niche[:, None] == niche[:EGOS], 0.17, 0.02) * rng.lognormal(0, 0.4, EGOS)
    for followee, follower in np.argwhere(rng.random(chance.shape) < chance).tolist():
        [moment] = _moments(START, 1, rng)
        spell = [(-NEVER, NEVER), (moment, NEVER), (-NEVER, moment)][
            rng.choice(3, p=[0.8, 0.1, 0.1])
        ]
        if followee != follower:
            follows.append(Follow(followee, follower, *spell))
    counts = rng.poisson(_POSTS_A_DAY * (SPAN + WINDOW) / DAY * rng.lognormal(0, 0.4, EGOS))
    own = [_moments(START - WINDOW, count, rng) for count in counts]
    labels = [np.zeros(EGOS, int), niche[:EGOS]]
    stage = Stage(own, EGOS + OTHERS, follows, labels, START, START + SPAN, WINDOW)
    seeds = sorted((t, a) for a in range(EGOS, EGOS + OTHERS) for t in _moments(START, 2, rng))
    sway = rng.lognormal(0, 0.5, len(follows)).astype(np.float32)
    return World(stage, seeds, sway, (niche[:EGOS] % GROUPS).astype(np.int32))


def _moments(since: int, count: int, rng: np.random.Generator) -> list[int]:
    ticks = np.array([since, START + SPAN]) // written.MILLISECOND
    return (written.MILLISECOND * np.unique(rng.integers(*ticks, count))).tolist()


def prior_topics(world: World, prior: Prior, rng: np.random.Generator) -> Iterator[PlantedTopic]:
    """Independent topics, without end."""
    stage = world.stage
    fixed = [each for crowds in stage.partitions for each in written.fixed_families(stage, crowds)]
    seeded = sum(_crowd_doses(stage, *seed) for seed in world.seeds)
    # The prior measures a crowd family's rate against its whole dose, which is not known until the
    # topic has spread. The seeds bring about half of it, and the prior is all but free of scale.
    units = 1 / (2 * seeded.sum(axis=1))
    fixed = [f._replace(doses=f.doses / f.doses.sum(axis=1, keepdims=True).clip(1)) for f in fixed]
    talk = [written.talk_family(unit * doses) for doses, unit in zip(seeded, units, strict=True)]
    while True:
        luck = rng.standard_exponential((len(fixed) + len(seeded), len(stage.time)))
        struck = np.zeros(len(stage.time), np.bool_)
        for family, needed in zip(fixed, luck, strict=False):
            struck |= _draw_rates(stage, family, needed, prior, rng)[1]
        if len(np.unique(stage.author[struck])) > MOST_ADOPTERS:
            continue
        rates = units * [
            _draw_rates(stage, family, needed, prior, rng)[0].item()
            for family, needed in zip(talk, luck[len(fixed) :], strict=True)
        ]
        spread = _Spread(world, prior, draw_parameters(prior, len(stage.labels), rng), rng)
        if spread.run(struck, rates, luck[len(fixed) :]):
            ties = np.tile(world.sway, (4, 1))
            topic = stage.topic(spread.talk, spread.adoptions)
            seen = replay(stage.audience, stage.partitions, ties, topic)
            yield PlantedTopic(spread.parameters, np.array(spread.mechanisms), seen)


def _crowd_doses(stage: Stage, time: int, account: int) -> np.ndarray:
    return np.vstack([written.crowd_doses(stage, each, time, account) for each in stage.partitions])


def _draw_rates(
    stage: Stage, family: written.Family, needed: np.ndarray, prior: Prior, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """One family's rates, and the posts whose hazard from it exceeds what is `needed` for a tag.

    A family that alone brings too many adopters would lose the topic, whatever else was drawn.
    Families are independent, so it is enough to draw that one again, together with its luck.
    """
    while True:
        concentration = rng.gamma(prior.concentration_shape, 1 / prior.concentration_rate)
        rates = rng.gamma(concentration * family.reach, family.scale)
        active = rates > 1e-9
        struck = stage.in_span & (rates[active] @ family.doses[active] > needed)
        if len(np.unique(stage.author[struck])) <= MOST_ADOPTERS:
            return rates, struck
        needed[:] = rng.standard_exponential(len(needed))


def draw_parameters(prior: Prior, partitions: int, rng: np.random.Generator) -> np.ndarray:
    """The parameters of the responses to followees and to the crowd."""
    parameters = np.zeros(TILT + IMMUNE * GROUPS)
    life = rng.choice(len(HALF_LIVES), p=prior.half_life_chances)
    parameters[HALF_LIFE:Q] = life, life, rng.integers(len(HALF_LIVES))
    q = rng.integers(len(written.Q_CHANCES))
    parameters[Q:FORM] = q, q, rng.integers(partitions)
    for kind in range(TWIN):
        parameters[FORM + kind] = rng.choice(prior.forms, p=prior.form_chances[life, kind])
    parameters[FORM + TWIN] = prior.forms + rng.integers(len(TWIN_FORMS))
    _, centres, spreads, _ = prior.type_weights.shape
    parameters[CENTRE:SPREAD] = rng.uniform(0, centres - 1, IMMUNE)
    parameters[SPREAD:ODDS] = rng.integers(spreads, size=IMMUNE)
    parameters[ODDS:REPOSTED] = np.log(
        rng.gamma([prior.kind_shape] * IMMUNE + [prior.immune_shape])
    )
    parameters[ODDS + np.flatnonzero(rng.random(IMMUNE) > prior.presence_chances[life])] = ABSENT
    parameters[REPOSTED] = rng.beta(prior.repost_shape, 1)
    is_tilted = rng.random(IMMUNE * GROUPS) < prior.tilt_chance
    parameters[TILT:] = is_tilted * -np.abs(rng.normal(0, prior.tilt_spread, IMMUNE * GROUPS))
    return parameters


class _Spread:
    """One topic's way through the timelines, post by post."""

    def __init__(
        self, world: World, prior: Prior, parameters: np.ndarray, rng: np.random.Generator
    ) -> None:
        self.world, self.stage, self.prior = world, world.stage, prior
        self.parameters, self.rng = parameters, rng
        self.talk: list[tuple[int, int]] = []
        self.adoptions: list[Adoption] = []
        self.mechanisms: list[int] = []
        tilts = np.pad(parameters[TILT:].reshape(GROUPS, IMMUNE), ((0, 0), (0, 1)))
        log_odds = (parameters[ODDS:REPOSTED] + tilts)[world.group]
        self.kind = (log_odds + rng.gumbel(size=log_odds.shape)).argmax(axis=1)
        types = [rng.choice(TYPES, EGOS, p=self._type_weights(kind)) for kind in range(IMMUNE)]
        self.type = np.choose(self.kind, [*types, 0])
        self.q = rng.choice(QS, EGOS, p=written.Q_CHANCES[self._choice(Q, 0)])
        self.episode: list[list[tuple[int, int]]] = [[] for _ in range(EGOS)]
        self.is_aware, self.lingering = np.zeros(EGOS, np.bool_), np.zeros(EGOS)
        self.twin_weights: list[float] = []  # of each post in `talk`

    def _choice(self, name: int, kind: int) -> int:
        return int(self.parameters[name + kind])

    def _type_weights(self, kind: int) -> np.ndarray:
        knot, part = divmod(self.parameters[CENTRE + kind], 1)
        weights = self.prior.type_weights[self._choice(FORM, kind), :, self._choice(SPREAD, kind)]
        mixed = np.array([1 - part, part]) @ weights[int(knot) : int(knot) + 2]
        return mixed / mixed.sum()

    def run(self, struck: np.ndarray, crowd_rates: np.ndarray, luck: np.ndarray) -> bool:
        """Play every post, and say whether the topic is of a size to keep.

        Outside causes tag a post if it is `struck`, or once a crowd family has used up its `luck`.
        """
        stage, rng, adopted = self.stage, self.rng, set()
        posts = zip(stage.time.tolist(), stage.author.tolist(), range(len(struck)), strict=True)
        events = sorted([*posts, *((time, account, -1) for time, account in self.world.seeds)])
        previous = [-NEVER] * EGOS
        for time, account, post in events[bisect_left(events, (stage.start,)) :]:
            if account in adopted:
                if rng.random() >= _REPEAT:
                    continue
            elif account < EGOS:
                first, end = (bisect_left(self.talk, (t,)) for t in (previous[account], time))
                previous[account] = time
                mechanism = self._response(account, time, range(first, end))
                if mechanism is None and not struck[post]:
                    continue
                self._adopt(account, time, SPONTANEOUS if mechanism is None else mechanism)
                adopted.add(account)
                if len(adopted) > MOST_ADOPTERS:
                    return False
            self._say(time, account)
            luck = luck - crowd_rates[:, None] * _crowd_doses(stage, time, account)
            struck = struck | (luck < 0).any(axis=0)
        return len(adopted) >= FEWEST_ADOPTERS

    def _adopt(self, ego: int, time: int, mechanism: int) -> None:
        is_seen = mechanism != SPONTANEOUS and self.rng.random() < self.parameters[REPOSTED]
        source = self.episode[ego][-1][1] if is_seen else NO_SOURCE
        self.adoptions.append(Adoption(time, ego, is_seen, source))
        self.mechanisms.append(mechanism)

    def _say(self, time: int, account: int) -> None:
        crowds = self.stage.partitions[self._choice(Q, TWIN)]
        crowd = crowds.crowd[account]
        self.talk.append((time, account))
        talk = [each for each in self.talk if crowds.crowd[each[1]] == crowd]
        self.twin_weights.append(
            written.twin_weight(self._twin_form, talk, self.stage.start, crowds.sizes[crowd])
        )

    @property
    def _twin_form(self):
        return TWIN_FORMS[self._choice(FORM, TWIN) - len(FORMS)]

    def _response(self, ego: int, now: int, unread: range) -> int | None:
        """The mechanism by which the ego's own kind of response tags this post, if it does."""
        kind = self.kind[ego]
        if kind == TWIN and self._follows_crowd(ego, now, unread):
            return SPONTANEOUS
        if kind < TWIN and self._follows_followees(ego, now, unread):
            return SIMPLE if self._choice(FORM, kind) < self.prior.simple_forms else COMPLEX
        return None

    def _follows_crowd(self, ego: int, now: int, unread: range) -> bool:
        form, crowd = self._twin_form, self.stage.partitions[self._choice(Q, TWIN)].crowd
        life = HALF_LIVES[self._choice(HALF_LIFE, TWIN)]
        for post in unread:
            time, account = self.talk[post]
            if crowd[account] == crowd[ego] and now - time <= WINDOW:
                self.lingering[ego] += self.twin_weights[post] * written.fading(now - time, life)
        dose = self.lingering[ego] * form.q
        self.lingering[ego] -= dose
        hazard = BETAS[self.type[ego]] * dose * written.twin_hearing(self.stage, form, ego)
        return self.rng.standard_exponential() < hazard

    def _follows_followees(self, ego: int, now: int, unread: range) -> bool:
        stage, kind, episode = self.stage, self.kind[ego], self.episode[ego]
        form, life = FORMS[self._choice(FORM, kind)], HALF_LIVES[self._choice(HALF_LIFE, kind)]
        for time, account in (self.talk[post] for post in unread):
            followees = stage.followees(ego, time)
            if account not in followees:
                continue
            self._lapse(ego, time)
            episode.append((time, account))
            authors = [author for _, author in episode]
            sources = len(set(authors))
            chances = written.convincing(
                form,
                sources,
                max(len(followees), sources),
                authors.count(account) == 1,
                self.world.sway[followees[account]],
                written.heat_of(stage, ego, time, self.adoptions) if form.by_heat else 1,
            )
            chance = chances[self.type[ego]] * written.fading(now - time, life)
            self.is_aware[ego] |= self.rng.random() < chance
        self._lapse(ego, now)
        return self.is_aware[ego] and self.rng.random() < self.q[ego]

    def _lapse(self, ego: int, now: int) -> None:
        if self.episode[ego] and now - self.episode[ego][-1][0] > WINDOW:
            self.episode[ego].clear()
            self.is_aware[ego] = False
