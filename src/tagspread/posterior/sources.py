"""Which followee each social adoption came from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.evidence import Replay
from tagspread.posterior.outside import ranges
from tagspread.posterior.pooling import Pooled
from tagspread.posterior.responses import HALF_LIVES, MEAN_QS, Floats, fading
from tagspread.posterior.sampler.state import HALF_LIFE, Q
from tagspread.posterior.topic import NO_SOURCE
from tagspread.terms import SPONTANEOUS

_LATEST_STIMULI = 200  # of an adoption; earlier ones are too faded or too many to matter
_MOST_PASSED_OVER = 10  # own posts; further ones cost no more, so that no weight underflows
# An account's pull in one topic is gamma with this shape: a few accounts have most of it.
_PULL_SHAPE = 0.4
# That is assumed only where the study's ties vary by this much. Elsewhere followees are alike.
_VARIED_SWAY = 0.25
_PULL_ROUNDS = 6
_LEAST_SHARE = 0.02  # of the likeliest source's weight; a source with less is left out


class Sources(NamedTuple):
    adoption: NDArray[np.int64]
    account: NDArray[np.int64]
    probability: Floats


def adoption_sources(seen: Replay, fit: Pooled, marks_reposts: bool) -> Sources:
    """A reposted followee is the source for certain. Otherwise the adoption's chance of being
    social is shared among the stimuli in its window, by their sway and by how far they had faded.

    Their sway counts only if it was learnt from reposts. Learnt from echoes alone, it shows who
    posts at the same time as the ego, and picks out the source no better than chance.
    """
    topic, feeds = seen.topic, seen.feeds
    social = fit.causes[:, :SPONTANEOUS].sum(axis=1)
    inferred = np.flatnonzero(~topic.by_repost & (seen.last_stimulus >= 0) & (social > 0))
    end = seen.last_stimulus[inferred] + 1
    counts = np.minimum(end - feeds.offsets[topic.adopter[inferred]], _LATEST_STIMULI)
    owner, stimulus = ranges(end - counts, counts)
    adoption, post = inferred[owner], feeds.post[stimulus]
    # A draw says something of the fading only as far as it has contagion in it.
    belief = 1 - fit.shares[:, SPONTANEOUS] + 1e-9
    lives = np.bincount(fit.parameters[:, HALF_LIFE].astype(int), belief, len(HALF_LIVES))
    q = np.average(MEAN_QS[fit.parameters[:, Q].astype(int)], weights=belief)
    age = topic.adopted_at[adoption] - topic.post_time[post]
    passed_over = feeds.stop[topic.adopter[adoption]] - feeds.look[stimulus]
    weight = (
        (age <= topic.window)
        * seen.boosts[0, stimulus] ** int(marks_reposts)
        * (1 - q + 1e-3) ** passed_over.clip(0, _MOST_PASSED_OVER)
    )
    by_life = weight[:, None] * fading(age)
    totals = np.array([np.bincount(owner, each, len(inferred)) for each in by_life.T]).T
    weight = by_life / totals[owner] @ lives
    accounts = len(seen.audience.follower_offsets)
    pairs, pair = np.unique(adoption * accounts + topic.post_account[post], return_inverse=True)
    (adoption, account), weight = (
        np.divmod(pairs, accounts),
        np.bincount(pair, weight, len(pairs)).astype(float),
    )
    if len(stimulus) and seen.boosts[0].std() > _VARIED_SWAY:
        weight = _with_pull(seen, adoption, account, weight)
    likeliest = np.zeros(len(social))
    np.maximum.at(likeliest, adoption, weight)
    kept = weight > _LEAST_SHARE * likeliest[adoption]
    adoption, account, weight = adoption[kept], account[kept], weight[kept]
    probability = social[adoption] * weight / np.bincount(adoption, weight)[adoption]
    reposts = np.flatnonzero(topic.seen_source != NO_SOURCE)
    return Sources(
        np.append(adoption, reposts),
        np.append(account, topic.seen_source[reposts]),
        np.append(probability.clip(0, 1), np.ones(len(reposts))),
    )


def _with_pull(
    seen: Replay,
    adoption: NDArray[np.int64],
    account: NDArray[np.int64],
    weight: Floats,
) -> Floats:
    """Raise the weights of the accounts that the topic's other adoptions point to."""
    topic = seen.topic
    accounts = len(seen.audience.follower_offsets)
    certain = np.bincount(topic.seen_source[topic.seen_source != NO_SOURCE], minlength=accounts)
    pulled = weight
    for _ in range(_PULL_ROUNDS):
        credit = pulled / np.bincount(adoption, pulled)[adoption]
        others = (np.bincount(account, credit, accounts) + certain)[account] - credit
        pulled = weight * (_PULL_SHAPE + others.clip(0))
    return pulled
