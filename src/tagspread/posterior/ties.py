"""How much each followee sways each ego, learnt from the whole study.

An ego shows a tie by reposting a followee, or by echoing them: using a topic soon after they did.
The days are dealt into folds, and a post's sway is learnt from the other folds alone. So no
adoption can vouch for its own source, and no burst for itself.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from tagspread.compiled import lean_kernel, lean_part
from tagspread.posterior.audience import Audience, Population, fetch_arrays, owners
from tagspread.posterior.responses import HALF_LIVES, Floats
from tagspread.terms import DAY

if TYPE_CHECKING:
    from tagspread.warehouse.database import Database

_FOLDS = 4
_HALF_LIFE = float(HALF_LIVES[0])  # a quick echo says most about who prompted it
_LOOK_BACK = 100  # posts on the topic, by anyone
_UNPROMPTED = 0.05  # the weight of no source at all: that of a usual post of about an hour's age
# Every account and follow begins with so many echoes of a usual strength. The folds choose the
# number that predicts them best, so the last is chosen where all followees are alike.
_PRIOR_ECHOES = (0.25, 1.0, 4.0, 16.0, 1e6)


def learn_ties(db: Database, population: Population) -> NDArray[np.float32]:
    """The sway of each follow in the audience, with shape (folds, follows). The usual is 1."""
    audience, until, accounts = (
        population.audience,
        population.learnt_until,
        len(population.user_ids),
    )
    ego, followee = audience.follower, owners(audience.follower_offsets)
    topic, time, account = fetch_arrays(db, "posterior/all_tagged_posts", until=until).values()
    fold = fold_of(time)
    echoes = np.zeros((_FOLDS, len(ego)))
    _credit_echoes(echoes, audience, topic, time, account, fold, np.empty((3, _LOOK_BACK)))
    posts = np.bincount(fold * accounts + account, minlength=_FOLDS * accounts)
    expected = (posts.reshape(_FOLDS, -1).astype(np.float64) + 0.5)[:, followee]
    reposter, author, time = fetch_arrays(db, "posterior/ego_reposts", until=until).values()
    _credit_reposts(echoes, audience, reposter, author, time, fold_of(time))
    expected *= audience.followed_at <= until
    expected *= (echoes.sum() + 1) / (expected.sum() + 1)
    expected *= _excess_of(ego, echoes, expected)  # how readily an ego echoes is nobody's sway
    pull = _excess_of(followee, echoes, expected)
    expected *= pull
    return np.multiply(pull, _excess(echoes, expected), out=pull)


def fold_of(time: NDArray[np.int64]) -> NDArray[np.int64]:
    return time // DAY % _FOLDS


def _excess_of(owner: NDArray[np.int32], echoes: Floats, expected: Floats) -> NDArray[np.float32]:
    """For each fold and follow, the excess of all the follows that have the same owner."""
    found, due = (
        np.array([np.bincount(owner, row) for row in each], float) for each in (echoes, expected)
    )
    return _excess(found, due).take(owner, axis=1)


def _excess(found: Floats, due: Floats) -> NDArray[np.float32]:
    """For each fold, the echoes over those expected in the other folds."""
    all_found, all_due = found.sum(axis=0), due.sum(axis=0)

    def excess(fold: int, prior: float) -> Floats:
        return np.asarray((all_found - found[fold] + prior) / (all_due - due[fold] + prior))

    def fit(prior: float) -> float:
        rates = (excess(fold, prior) for fold in range(_FOLDS))
        return float(sum((xlogy(found[f], r) - due[f] * r).sum() for f, r in enumerate(rates)))

    best = max(_PRIOR_ECHOES, key=fit)
    return np.array([excess(fold, best).astype(np.float32) for fold in range(_FOLDS)])


@lean_part
def _follow_at(audience: Audience, followee: int, ego: int, now: int) -> int:
    """The place in the audience of the ego's follow of that account at that time, or -1."""
    low, high = audience.follower_offsets[followee], audience.follower_offsets[followee + 1]
    while low < high:
        middle = (low + high) // 2
        follower = audience.follower[middle]
        if follower < ego or (follower == ego and audience.unfollowed_at[middle] <= now):
            low = middle + 1
        elif follower > ego or now < audience.followed_at[middle]:
            high = middle
        else:
            return int(middle)
    return -1


@lean_kernel
def _credit_reposts(
    echoes: Floats,
    audience: Audience,
    ego: NDArray[np.int32],
    author: NDArray[np.int32],
    time: NDArray[np.int64],
    fold: NDArray[np.int64],
) -> None:
    for repost in range(len(ego)):
        follow = _follow_at(audience, author[repost], ego[repost], time[repost])
        if follow >= 0:
            echoes[fold[repost], follow] += 1


@lean_kernel
def _credit_echoes(
    echoes: Floats,
    audience: Audience,
    topic: NDArray[np.uint64],
    time: NDArray[np.int64],
    account: NDArray[np.int32],
    fold: NDArray[np.int64],
    found: Floats,
) -> None:
    """Share each post by an ego among the followees who used its topic shortly before."""
    for post, ego in enumerate(account):
        if ego >= len(audience.post_offsets) - 1:
            continue
        count, total = 0, _UNPROMPTED
        for earlier in range(post - 1, max(post - _LOOK_BACK, 0) - 1, -1):
            if topic[earlier] != topic[post]:
                break
            follow = _follow_at(audience, account[earlier], ego, time[earlier])
            if follow >= 0 and time[earlier] < time[post]:
                weight = 1 / (1 + (time[post] - time[earlier]) / _HALF_LIFE)
                found[0, count], found[1, count], found[2, count] = fold[earlier], follow, weight
                count, total = count + 1, total + weight
        for place in range(count):
            echoes[int(found[0, place]), int(found[1, place])] += found[2, place] / total
