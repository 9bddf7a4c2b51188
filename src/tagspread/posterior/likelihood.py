"""How likely each ego's posts are under each type of response, apart from outside influence.

A stimulus has its chance to convince at the ego's next post, weakened by its age. A convinced ego
then tags each post with chance q, until the episode ends.
"""

import math
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tagspread.compiled import lean_kernel, lean_part
from tagspread.posterior.audience import Audience
from tagspread.posterior.feeds import Feeds
from tagspread.posterior.responses import (
    BETAS,
    FORMS,
    HALF_LIVES,
    QS,
    SLOW_SHARES,
    TYPES,
    USUAL_DEGREE,
)
from tagspread.posterior.topic import Topic

Singles = NDArray[np.float32]

# No chance falls below this, since smaller floats are slow to compute with.
FLOOR = np.float32(1e-15)
LINE = 16  # the rows in one cache line, which are read together
_BLOCK = 2 * LINE  # rows that are written together


class Rules(NamedTuple):
    """The grids and forms of `responses`, as arrays for the kernels."""

    half_lives: NDArray[np.float64]
    qs: NDArray[np.float64]
    slow_shares: NDArray[np.float64]
    betas: Singles
    source_power: NDArray[np.float64]
    degree_power: NDArray[np.float64]
    repeats_count: NDArray[np.bool_]
    by_heat: NDArray[np.bool_]
    edges: Singles  # (forms, types + 1), all zero where the form is no threshold
    usual_degree: int


RULES = Rules(
    HALF_LIVES,
    QS,
    SLOW_SHARES,
    BETAS.astype(np.float32),
    np.array([form.source_power for form in FORMS], np.float64),
    np.array([form.degree_power for form in FORMS], np.float64),
    np.array([form.repeats_count for form in FORMS]),
    np.array([form.by_heat for form in FORMS]),
    np.array([np.zeros(TYPES + 1) if f.edges is None else f.edges for f in FORMS], np.float32),
    USUAL_DEGREE,
)


def aligned(*shape: int) -> Singles:
    """An empty array that starts on a cache line. Arrow's pool also reuses freed pages."""
    return np.frombuffer(pa.allocate_buffer(4 * math.prod(shape)), np.float32).reshape(shape)


def fill_contagion(
    table: Singles,
    audience: Audience,
    topic: Topic,
    feeds: Feeds,
    boosts: Singles,
    egos: NDArray[np.int32],
    adopts: NDArray[np.bool_],
    half_lives: NDArray[np.float64] = HALF_LIVES,
) -> None:
    """Fill `table`, which has shape (half-lives, qs, forms, types, rows).

    There is a row for each ego, with the chance that contagion tagged none of their posts. The
    last egos are adopters, and each has a further row with the chance that it tagged the adopting
    post and none before. `adopts` marks the egos who adopted within a window of a stimulus, and
    `boosts` has each stimulus's sway and heat.
    """
    lives, qs, forms, _, rows = table.shape
    block, scratch = aligned(2, _BLOCK, lives, qs, forms * TYPES), aligned(lives + 1, forms * TYPES)
    cells, flat = table.reshape(-1, rows), block.reshape(2, _BLOCK, -1)
    rules = RULES._replace(half_lives=half_lives)
    _fill(
        cells, audience.post_time, topic, feeds, boosts, egos, adopts, rules, block, flat, scratch
    )


def chances_to_convince(sources: int, degree: int) -> Singles:
    """The chance that a fresh post by the n-th source convinces, with shape (n, forms, types)."""
    chances = np.empty((sources, len(FORMS) * TYPES), np.float32)
    for number in range(sources):
        _convincing(chances[number], RULES, number + 1, degree, True, 1.0, 1.0)
    return np.minimum(chances, 1).reshape(sources, len(FORMS), TYPES)


@lean_kernel
def _fill(
    table: Singles,
    own_time: NDArray[np.int64],
    topic: Topic,
    feeds: Feeds,
    boosts: Singles,
    egos: NDArray[np.int32],
    adopts: NDArray[np.bool_],
    rules: Rules,
    block: Singles,
    flat: Singles,
    scratch: Singles,
) -> None:
    """`flat` is a view of `block` with one axis for all the cells of a row of `table`."""
    adopters = table.shape[-1] - len(egos)
    for first in range(0, len(egos), _BLOCK):
        size = min(_BLOCK, len(egos) - first)
        plain = max(0, len(egos) - adopters - first)  # the block's egos who are no adopters
        for place in range(size):
            unaware, aware, row = block[0, place], block[1, place], first + place
            _walk(
                unaware,
                aware,
                scratch,
                own_time,
                topic,
                feeds,
                boosts,
                egos[row],
                adopts[row],
                rules,
            )
            _add_mixtures(unaware, rules)
            _add_mixtures(aware, rules)
        for cell in range(len(table)):
            untagged, shown = table[cell, first:], table[cell, first + plain + adopters :]
            for place in range(size):
                untagged[place] = flat[0, place, cell]
            for place in range(size - plain):
                shown[place] = flat[1, plain + place, cell]


@lean_part
def _add_mixtures(chances: Singles, rules: Rules) -> None:
    """Fill in the choices of q that mix the slowest egos with the quickest."""
    for number, slow in enumerate(rules.slow_shares):
        for life in range(len(chances)):
            slowest, quickest = chances[life, 0], chances[life, len(rules.qs) - 1]
            mixed = chances[life, len(rules.qs) + number]
            for kind in range(len(mixed)):
                mixed[kind] = (
                    np.float32(slow) * slowest[kind] + np.float32(1 - slow) * quickest[kind]
                )


@lean_part
def _walk(
    unaware: Singles,
    aware: Singles,
    scratch: Singles,
    own_time: NDArray[np.int64],
    topic: Topic,
    feeds: Feeds,
    boosts: Singles,
    ego: int,
    adopts: bool,
    rules: Rules,
) -> None:
    """Follow one ego through their feed, for all half-lives, qs and types at once.

    `unaware` and `aware` hold the chance of the untagged posts so far and of that state. They end
    as the ego's two rows of the table.
    """
    chance, unmoved = scratch[-1], scratch[:-1]
    stop, end = feeds.stop[ego], feeds.offsets[ego + 1]
    _set(unaware, 1)
    _set(aware, 0)
    _set(unmoved, 1)
    for stimulus in range(feeds.offsets[ego], end):
        look, post = feeds.look[stimulus], feeds.post[stimulus]
        if look >= stop + adopts:
            break
        if topic.post_time[post] >= topic.start:
            sources, degree = feeds.sources[stimulus], feeds.degree[stimulus]
            sway, heat = float(boosts[0, stimulus]), float(boosts[1, stimulus])
            _convincing(chance, rules, sources, degree, feeds.is_new[stimulus], sway, heat)
            age = own_time[look] - topic.post_time[post]
            for life in range(len(unmoved)):
                weight = np.float32(1 / (1 + age / rules.half_lives[life]))
                for kind in range(len(chance)):
                    left = unmoved[life, kind] * (np.float32(1) - weight * chance[kind])
                    unmoved[life, kind] = left if left > FLOOR else FLOOR
        goes_on = stimulus + 1 < end
        lapses = goes_on and feeds.stimuli[stimulus + 1] == 1
        until = min(feeds.look[stimulus + 1] if goes_on else stop, feeds.lapse[stimulus])
        if until > look or lapses or not goes_on:
            _answer(unaware, aware, unmoved, rules.qs, min(until, stop) - look)
        if lapses:
            _leave_episode(unaware, aware, rules.qs, False)
    _leave_episode(unaware, aware, rules.qs, adopts)


@lean_kernel
def _convincing(
    chance: Singles, rules: Rules, sources: int, degree: int, is_new: bool, sway: float, heat: float
) -> None:
    """Set each type's chance of being convinced by a fresh stimulus. It may exceed 1."""
    log_sources, log_degree = np.log(sources), np.log(rules.usual_degree / degree)
    for form in range(len(rules.edges)):
        first = form * TYPES
        if is_new and rules.edges[form, 0]:
            step = np.float32(1 / degree if rules.degree_power[form] else 1)
            reached, before = np.float32(sources) * step, np.float32(sources - 1) * step
            for kind in range(TYPES):
                high, low = rules.edges[form, kind], rules.edges[form, kind + 1]
                left = max(high - max(before, low), FLOOR)
                chance[first + kind] = 1 - max(high - max(reached, low), np.float32(0)) / left
        else:
            power = rules.source_power[form] * log_sources + rules.degree_power[form] * log_degree
            dose = np.float32(0)
            if is_new or rules.repeats_count[form]:
                dose = np.float32(sway * np.exp(power) * (heat if rules.by_heat[form] else 1))
            for kind in range(TYPES):
                chance[first + kind] = dose * rules.betas[kind]


@lean_part
def _answer(
    unaware: Singles, aware: Singles, unmoved: Singles, qs: NDArray[np.float64], posts: int
) -> None:
    """Let the stimuli since the last post convince, and then so many untagged posts pass."""
    for level in range(len(qs)):
        silent = np.float32(max((1 - qs[level]) ** posts, FLOOR))
        for life in range(len(unmoved)):
            for kind in range(unmoved.shape[1]):
                before = unaware[life, level, kind]
                after = before * unmoved[life, kind]
                waiting = (aware[life, level, kind] + (before - after)) * silent
                unaware[life, level, kind] = after if after > FLOOR else FLOOR
                aware[life, level, kind] = waiting if waiting > FLOOR else FLOOR
    _set(unmoved, 1)


@lean_part
def _set(values: Singles, value: int) -> None:
    """Set every cell, in one flat loop."""
    for place in range(values.size):
        values.flat[place] = value


@lean_part
def _leave_episode(unaware: Singles, aware: Singles, qs: NDArray[np.float64], posts: bool) -> None:
    """Make everyone unaware, but for those who show it in one last post, if there is one."""
    for level in range(len(qs)):
        q = np.float32(qs[level] * posts)
        for life in range(len(aware)):
            for kind in range(aware.shape[2]):
                shown = q * aware[life, level, kind]
                unaware[life, level, kind] += aware[life, level, kind] - shown
                aware[life, level, kind] = shown
