"""The control for the crowd: egos who respond to their whole crowd as others do to followees.

Contagion can fade, saturate and differ from ego to ego, and so it fits any burst well, whatever
caused it. Its twin can do all the same, but is stimulated by every post on the topic in the ego's
crowd, followed or not. Only what the ego's own followees add beyond that counts as contagion.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tagspread.compiled import lean_kernel, lean_part
from tagspread.posterior.audience import Audience, offsets_of, owners
from tagspread.posterior.crowds import Integers, Partition, in_order_of
from tagspread.posterior.feeds import Feeds, degrees_at
from tagspread.posterior.likelihood import Singles
from tagspread.posterior.responses import (
    BETAS,
    HALF_LIVES,
    TWIN_QS,
    TYPES,
    USUAL_DEGREE,
    Floats,
)
from tagspread.posterior.topic import Topic
from tagspread.terms import HOUR

_MOST_POSTS = 2000  # of one crowd; more are thinned, and weighted to stand for the rest
_LONGEST_LULL = 6 * HOUR  # a longer one counts as no more than this
_RISING_POWER = 1.5  # as in reinforcement by count
# The share of a dose that acts on the untagged posts, and on the adopting one, for each q and each
# number of untagged posts. After the last number, next to nothing is left.
_LEFT = (1 - np.array(TWIN_QS)[:, None]) ** np.arange(65)
_ACTING = np.array([1 - _LEFT, _LEFT * np.array(TWIN_QS)[:, None]])


def fill_twin(
    table: Singles,
    audience: Audience,
    topic: Topic,
    feeds: Feeds,
    partitions: Sequence[Partition],
    egos: NDArray[np.int32],
    half_lives: Floats = HALF_LIVES,
) -> None:
    """Fill `table`, which has shape (half-lives, partitions, twin forms, rows).

    The rows are those of `fill_contagion`. Each has the chance that the least β tags any of the
    ego's untagged posts, or in an adopter's further row, the adopting post. Other types follow by
    `doubled`, which is as quick as reading them.
    """
    posts = np.arange(len(topic.post_time))
    first_use = np.full(len(audience.follower_offsets), len(posts))
    np.minimum.at(first_use, topic.post_account, posts)
    is_first = first_use[topic.post_account] == posts
    degree = degrees_at(audience, egos, np.full(len(egos), topic.start)) + 1
    adopters = table.shape[-1] - len(egos)
    for level, partition in enumerate(partitions):
        crowd = partition.crowd[topic.post_account]
        talk = in_order_of(crowd)
        talk = talk[topic.post_time[talk] >= topic.start]
        own_crowd = partition.crowd[egos]
        offsets = offsets_of(crowd[talk], len(partition.sizes))
        weights = _weights(topic.post_time[talk], is_first[talk], offsets, partition.sizes)
        kept, stride = _thinned(offsets)
        talk, offsets = talk[kept], kept.searchsorted(offsets)
        doses = np.zeros((len(egos), 2, len(TWIN_QS), 4, len(half_lives)))
        _add_doses(
            doses,
            audience.post_time,
            np.array(
                [
                    audience.post_offsets[egos],
                    feeds.stop[egos],
                    offsets[own_crowd],
                    offsets[own_crowd + 1],
                ]
            ),
            adopters,
            topic.post_time[talk],
            np.array(weights[:, kept] * stride, np.float32, order="C"),
            half_lives,
            _ACTING,
            topic.window,
        )
        # As many of the crowd's posts count as an ego with the usual followees would see.
        seen = USUAL_DEGREE / partition.sizes[own_crowd]
        hearing = seen * np.array([np.ones(len(egos)), degree / USUAL_DEGREE])
        heard = np.concatenate([doses[:, 0], doses[len(egos) - adopters :, 1]]).T
        hearing = np.hstack([hearing, hearing[:, len(egos) - adopters :]])
        hazard = heard[:, :, :, None] * (BETAS[0] * hearing)  # in the order of `TWIN_FORMS`
        table[:, level] = -np.expm1(-hazard.astype(np.float32)).reshape(table[:, level].shape)


def twin_adopters(table: Singles, stands_for: Floats) -> Floats:
    """About how many would adopt if all egos were of one type, on a last axis in place of rows."""
    rows = table.reshape(-1, table.shape[-1])
    tagged = np.empty((len(rows), TYPES))
    _count_tagged(tagged, rows, stands_for.astype(np.float32), np.empty_like(rows[0]))
    return tagged.reshape(*table.shape[:-1], TYPES)


@lean_part
def doubled(chance: np.float32) -> np.float32:
    """The chance of a tag for the next type, whose β is twice as large."""
    return chance + chance * (np.float32(1) - chance)


def _weights(
    times: Integers, is_first: NDArray[np.bool_], offsets: Integers, sizes: Integers
) -> Floats:
    """The weight of each of the crowds' posts, for each choice of how the posts count.

    Weighted by the lulls, they add up to the time for which the talk has gone on. That stands for
    news which reaches people at a steady rate, however loud the talk is.
    """
    crowd, first_uses = owners(offsets), np.append(0, is_first.cumsum())
    heads = sizes[crowd] / USUAL_DEGREE
    so_far = (first_uses[1:] - first_uses[offsets[crowd]]) / heads
    lull = np.where(np.diff(crowd, prepend=-1), 0, np.diff(times, prepend=0)).clip(0, _LONGEST_LULL)
    return np.array(
        [np.ones(len(crowd)), heads * lull / HOUR, is_first, is_first * so_far**_RISING_POWER]
    )


def _thinned(offsets: Integers) -> tuple[Integers, Integers]:
    """The posts that are kept, evenly from each crowd's, and how many each stands for."""
    crowd = owners(offsets)
    stride = (np.diff(offsets) // _MOST_POSTS + 1)[crowd]
    kept = np.flatnonzero((np.arange(len(crowd)) - offsets[crowd]) % stride == 0)
    return kept, stride[kept]


@lean_kernel
def _add_doses(
    doses: Floats,
    own_time: Integers,
    bounds: Integers,
    adopters: int,
    talk_time: Integers,
    weights: Singles,
    half_lives: Floats,
    acting: Floats,
    window: int,
) -> None:
    """Sum the faded posts of each ego's crowd.

    The axes of `doses` are the ego; their untagged posts or the adopting one; q; which posts
    count; and the half-life. `bounds` has where each ego's own posts start and stop, and where
    their crowd's do.
    """
    for row in range(len(doses)):
        stop, first, end = bounds[1, row], bounds[2, row], bounds[3, row]
        for look in range(bounds[0, row], stop + (row >= len(doses) - adopters)):
            now = own_time[look]
            while first < end and now - talk_time[first] > window:
                first += 1
            last = first
            while last < end and talk_time[last] < now:
                last += 1
            later = min(stop - look, acting.shape[-1] - 1)
            for life in range(len(half_lives) if last > first else 0):
                unread = _faded_sums(talk_time, weights, first, last, now, half_lives[life])
                for place in range(acting.shape[1]):
                    passed, shown = acting[0, place, later], acting[1, place, later]
                    for kind, dose in enumerate(unread):
                        doses[row, 0, place, kind, life] += dose * passed
                        doses[row, 1, place, kind, life] += dose * shown
            first = last


@lean_part
def _faded_sums(
    times: Integers, weights: Singles, first: int, last: int, now: int, half_life: float
) -> tuple[float, float, float, float]:
    """Each of the four weights, summed over a run of posts as they have faded by now."""
    times, rate = times[first:last], np.float32(1 / half_life)
    w, x, y, z = weights[0, first:], weights[1, first:], weights[2, first:], weights[3, first:]
    a = b = c = d = np.float32(0)
    for post in range(len(times)):
        faded = np.float32(1) / (np.float32(1) + np.float32(now - times[post]) * rate)
        a, b = a + faded * w[post], b + faded * x[post]
        c, d = c + faded * y[post], d + faded * z[post]
    return float(a), float(b), float(c), float(d)


@lean_kernel
def _count_tagged(tagged: Floats, table: Singles, stands_for: Singles, chances: Singles) -> None:
    """An adopter's adopting post counts for half, and only if no earlier post is tagged."""
    egos, adopters = len(stands_for), len(chances) - len(stands_for)
    earlier, last = chances[egos - adopters :], chances[egos:]
    for form in range(len(table)):
        for row in range(len(chances)):
            chances[row] = table[form, row]
        for kind in range(TYPES):
            before = during = np.float32(0)
            for row in range(adopters):
                during += (np.float32(1) - earlier[row]) * last[row]
                last[row] = doubled(last[row])
            for row in range(egos):
                before += stands_for[row] * chances[row]
                chances[row] = doubled(chances[row])
            tagged[form, kind] = before + during / 2
