"""Small random histories, and what the written model says of them, post by post."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from benchmarks import written_model as written
from benchmarks.written_model import Adoption, Follow, Stage
from tagspread.posterior.audience import NEVER
from tagspread.posterior.evidence import replay
from tagspread.posterior.responses import BETAS, FORMS, HALF_LIVES, QS, TWIN_FORMS, TYPES
from tagspread.terms import MINUTE

EGOS, ACCOUNTS = 7, 10
# Times are so few that many coincide, with each other and with the ends of windows and follows.
EPOCH, STEP, STEPS = 1_600_000_020_000_000, 3 * MINUTE, 50


class Stimulus(NamedTuple):
    time: int
    post: int
    follow: int
    episode: int
    stimuli: int
    sources: int
    is_new: bool
    ever: int
    degree: int


@dataclass(frozen=True)
class History:
    stage: Stage
    talk: list[tuple[int, int]]
    adoptions: list[Adoption]
    earlier_users: list[int]
    sway: np.ndarray  # of each follow

    @property
    def topic(self):
        return self.stage.topic(self.talk, self.adoptions, self.earlier_users)

    def replay(self):
        ties = np.tile(self.sway, (4, 1))
        return replay(self.stage.audience, self.stage.partitions, ties, self.topic)

    def adopted_at(self, ego):
        return next((each.time for each in self.adoptions if each.ego == ego), None)

    def is_at_risk(self, ego, time):
        """Whether the ego had still to use the topic, and the span had not ended."""
        adopted_at = self.adopted_at(ego) or NEVER
        return ego not in self.earlier_users and time < adopted_at and time <= self.stage.end

    def untagged(self, ego):
        return [time for time in self.stage.own[ego] if self.is_at_risk(ego, time)]

    def stimuli(self, ego):
        found, authors, everyone, episode = [], [], set(), 0
        for post, (time, author) in enumerate(self.talk):
            followees = self.stage.followees(ego, time)
            if author not in followees or not self.is_at_risk(ego, time):
                continue
            if found and time - found[-1].time > self.stage.window:
                authors, episode = [], episode + 1
            authors.append(author)
            everyone.add(author)
            sources = len(set(authors))
            counts = len(authors), sources, authors.count(author) == 1, len(everyone)
            degree = max(len(followees), sources)
            found.append(Stimulus(time, post, followees[author], episode, *counts, degree))
        return found

    def episode_at(self, ego, time):
        """The stimuli before that time, of the episode that is then under way."""
        before = [each for each in self.stimuli(ego) if each.time < time]
        if not before or time - before[-1].time > self.stage.window:
            return []
        return [each for each in before if each.episode == before[-1].episode]


def draw_history(seed, window_steps, first_step):
    rng = np.random.default_rng(seed)

    def times(count):
        return sorted((EPOCH + STEP * rng.integers(STEPS, size=count)).tolist())

    follows = []
    for followee, follower in np.argwhere(rng.random((ACCOUNTS, EGOS)) < 0.7).tolist():
        a, b, c = times(3)
        spells = [[(-NEVER, NEVER)], [(a, NEVER)], [(-NEVER, c)], [(a, b), (c, NEVER)]]
        for since, until in spells[rng.choice(4, p=[0.55, 0.15, 0.15, 0.15])]:
            if followee != follower and since < until:
                follows.append(Follow(followee, follower, since, until))
    own = [times(rng.integers(0 if ego else 6, 14)) for ego in range(EGOS)]
    talk = [(time, ego) for ego in range(1, EGOS) for time in own[ego] if rng.random() < 0.15]
    talk += [(time, account) for account in range(EGOS, ACCOUNTS) for time in times(4)]
    talk = sorted([*talk, (own[0][-1], 0)])
    start = max(talk[0][0], min(EPOCH + STEP * first_step, own[0][-1]))
    end = max(own[0][-1], times(1)[0])
    talk = [each for each in talk if each[0] <= end]
    first_uses = {ego: time for time, ego in reversed(talk) if ego < EGOS}
    labels = [np.zeros(EGOS, int), rng.permutation(EGOS) % 2]
    return History(
        Stage(own, ACCOUNTS, follows, labels, start, end, STEP * window_steps),
        talk,
        sorted(Adoption(time, ego) for ego, time in first_uses.items() if time >= start),
        [ego for ego, time in first_uses.items() if time < start],
        rng.lognormal(0, 0.5, len(follows)).astype(np.float32),
    )


histories = st.builds(
    draw_history, st.integers(0, 2**32), st.sampled_from([2, 5, 100]), st.sampled_from([0, 15])
)


def posts_of(history, ego):
    """The ego's untagged posts and their adopting one, each with whether it is that one."""
    adopted_at = history.adopted_at(ego)
    return [(time, False) for time in history.untagged(ego)] + [(adopted_at, True)] * bool(
        adopted_at
    )


def contagion(history, ego):
    """The chances that contagion tags no post, and the adopting post alone.

    Each has the shape (half-lives, choices of q, forms, types).
    """
    unaware = np.ones((len(HALF_LIVES), len(QS), len(FORMS), TYPES))
    aware, shown, q, answered = 0 * unaware, 0 * unaware, QS[:, None, None], []
    for time, adopts in posts_of(history, ego):
        episode = history.episode_at(ego, time)
        if episode[:1] != answered[:1]:
            unaware, aware, answered = unaware + aware, 0 * aware, []
        for each in episode[len(answered) :]:
            if each.time >= history.stage.start:
                heat = written.heat_of(history.stage, ego, each.time, history.adoptions)
                facts = each.sources, each.degree, each.is_new, history.sway[each.follow], heat
                fresh = np.array([written.convincing(form, *facts) for form in FORMS])
                weight = written.fading(time - each.time, HALF_LIVES)[:, None, None, None]
                convinced = unaware * np.minimum(weight * fresh, 1)
                unaware, aware = unaware - convinced, aware + convinced
        shown, aware, answered = adopts * q * aware, (1 - q) * aware, episode
    return np.einsum("cq,rlqft->rlcft", written.Q_CHANCES, [unaware + aware, shown])


def twin(history, ego, crowds):
    """The same for the response to the crowd, with the shape (half-lives, twin forms, types)."""
    stage, posts, crowd = history.stage, posts_of(history, ego), crowds.crowd[ego]
    doses = np.zeros((2, len(HALF_LIVES), len(TWIN_FORMS)))
    talk = [each for each in history.talk if crowds.crowd[each[1]] == crowd]
    for post, (time, _) in enumerate(talk):
        later = [each for each in posts if each[0] > time]
        if time < stage.start or not later or later[0][0] - time > stage.window:
            continue
        for number, form in enumerate(TWIN_FORMS):
            dose = written.fading(later[0][0] - time, HALF_LIVES)
            dose *= written.twin_weight(form, talk[: post + 1], stage.start, crowds.sizes[crowd])
            dose *= written.twin_hearing(stage, form, ego)
            for passed, (_, adopts) in enumerate(later):
                doses[int(adopts), :, number] += dose * form.q * (1 - form.q) ** passed
    untagged, last = np.exp(-doses[..., None] * BETAS)
    return untagged * last, untagged * (1 - last)


def outside(history):
    """For each adoption and family, each cause's share of the dose at risk, reach and scale."""
    stage, families = history.stage, []
    for crowds in stage.partitions:
        families += written.fixed_families(stage, crowds)
        heard = sum(written.crowd_doses(stage, crowds, *each) for each in history.talk)
        families += map(written.talk_family, heard)
    exposure = np.array(list(map(history.is_at_risk, stage.author, stage.time)), float)
    adopting = [
        np.flatnonzero((stage.author == each.ego) & (stage.time == each.time))[0]
        for each in history.adoptions
    ]
    exposure[adopting] = 0.5
    return {
        (adoption, number): sorted(
            (dose[post] / (dose @ exposure), reach, family.scale)
            for dose, reach in zip(family.doses, family.reach, strict=True)
            if dose[post]
        )
        for adoption, post in enumerate(adopting)
        for number, family in enumerate(families)
    }
