"""One topic's history, boiled down to what the sampler reads.

The cost of a fit follows the number of adopters, not the size of the data: where very many egos
were exposed and did not adopt, a sample of them stands for the rest.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.audience import Audience, offsets_of, owners
from tagspread.posterior.crowds import TICK, Partition, keyed
from tagspread.posterior.feeds import Feeds, last_stimuli, read_feeds
from tagspread.posterior.likelihood import LINE, Singles, aligned, fill_contagion
from tagspread.posterior.outside import Causes, Doses, causes_of, outside_doses
from tagspread.posterior.responses import (
    CENTRES,
    FORMS,
    HALF_LIVES,
    MEAN_QS,
    TWIN_FORMS,
    TYPES,
    Floats,
    type_weights,
)
from tagspread.posterior.ties import fold_of
from tagspread.posterior.topic import NO_SOURCE, Topic
from tagspread.posterior.twin import fill_twin, twin_adopters

# Of the egos who did not adopt, so many of the exposed are kept, or one for each adopter if that is
# more, and half as many of the unexposed.
_HOLDOUTS = 1000
# Strength must rise strictly from type to type, even where every ego is convinced by both.
_LEAST_RISE = 1e-3
_USUAL_HEAT = 0.1  # β is for a niche in which this share has adopted


class Replay(NamedTuple):
    """What all the fits of one topic share."""

    audience: Audience
    partitions: Sequence[Partition]
    topic: Topic
    feeds: Feeds
    doses: Doses
    boosts: Singles  # (2, stimuli): the sway of the follow, and the heat of the ego's niche
    last_stimulus: NDArray[np.int64]  # of each adoption, or -1 if its window had none

    @property
    def modelled(self) -> NDArray[np.intp]:
        """The adoptions in own words, and the reposts of a followee that follow a stimulus."""
        is_seen = (self.topic.seen_source != NO_SOURCE) & (self.last_stimulus >= 0)
        return np.flatnonzero(~self.topic.by_repost | is_seen)


class Timings(NamedTuple):
    """The half-lives of responses to followees and to the crowd, and the crowds' partitions."""

    followees: Floats
    crowd: Floats
    partitions: Sequence[Partition]


class Evidence(NamedTuple):
    """The rows of `likelihood` are the holdouts, in blocks, and then the adopters twice.

    A holdout is an ego with no modelled adoption. Each group has two blocks of them: those who were
    exposed, and those who were not. Further blocks are runs of adopters from one group. A few
    rows before the first block count for nothing, and only make the rows fill whole cache lines.
    """

    likelihood: Singles  # (half-lives, qs, forms, types, rows)
    twin: Singles  # (half-lives, partitions, twin forms, rows): see `fill_twin`
    # About how many would adopt if all egos were of one kind, with shape (half-lives, qs or
    # partitions, forms and then twin forms, spreads, centres).
    reach: Singles
    block_offsets: NDArray[np.int64]
    block_group: NDArray[np.int32]
    block_weight: NDArray[np.float64]  # the egos that each of its rows stands for
    group: NDArray[np.int32]  # of each adoption
    group_weight: NDArray[np.float64]  # each group's share of the adoptions
    is_seen: NDArray[np.bool_]  # whether it reposts a followee
    outside: Causes


def replay(
    audience: Audience, partitions: Sequence[Partition], ties: Singles, topic: Topic
) -> Replay:
    """The first partition has everyone in one crowd, and the last has the niches."""
    feeds, niches = read_feeds(audience, topic), partitions[-1]
    adopted = np.sort(keyed(niches.crowd[topic.adopter], topic.adopted_at // TICK))
    niche = niches.crowd[owners(feeds.offsets)]
    so_far = adopted.searchsorted(keyed(niche, topic.post_time[feeds.post] // TICK), "right")
    before = offsets_of(niches.crowd[topic.adopter], len(niches.sizes))[niche]
    heat = ((so_far - before + 0.5) / niches.sizes[niche] / _USUAL_HEAT).astype(np.float32)
    sway = ties[fold_of(topic.post_time)[feeds.post], feeds.follow]
    doses = outside_doses(audience, topic, feeds, partitions)
    return Replay(
        audience,
        partitions,
        topic,
        feeds,
        doses,
        np.array([sway, heat]),
        last_stimuli(feeds, topic),
    )


def gather_evidence(
    seen: Replay,
    group: NDArray[np.int32],
    adoptions: NDArray[np.intp],
    known: Timings | None = None,
) -> Evidence:
    """The evidence of some of the modelled adoptions, with a like share of all that did not happen.

    `group` gives each ego's group. Responses that are already `known` need only their own
    timings, and no holdouts.
    """
    audience, topic, feeds = seen.audience, seen.topic, seen.feeds
    share, adopters = len(adoptions) / len(seen.modelled), topic.adopter[adoptions]
    timings = known or Timings(HALF_LIVES, HALF_LIVES, seen.partitions)
    blocks, weights = (
        ([], np.empty(0)) if known else _holdouts(seen, group, max(_HOLDOUTS, len(adopters)))
    )
    sizes = list(map(len, blocks))
    filler = -(sum(sizes) + 2 * len(adopters)) % LINE
    egos = np.concatenate([adopters[:1].repeat(filler), *blocks, adopters])
    adopts = np.append(np.zeros(filler + sum(sizes), np.bool_), seen.last_stimulus[adoptions] >= 0)
    rows = len(egos) + len(adopters)
    contagion = aligned(len(timings.followees), len(MEAN_QS), len(FORMS), TYPES, rows)
    twin = aligned(len(timings.crowd), len(timings.partitions), len(TWIN_FORMS), rows)
    fill_contagion(contagion, audience, topic, feeds, seen.boosts, egos, adopts, timings.followees)
    fill_twin(twin, audience, topic, feeds, timings.partitions, egos, timings.crowd)
    stands_for = np.repeat([0, *share * weights, 1], [filler, *sizes, len(adopters)])
    runs = np.flatnonzero(np.diff(group[adopters], prepend=-1))
    place = np.full(len(topic.adopter), -1)
    in_own_words = ~topic.by_repost[adoptions]
    place[adoptions[in_own_words]] = np.flatnonzero(in_own_words)
    return Evidence(
        likelihood=contagion,
        twin=twin,
        reach=_reach(contagion, twin, stands_for, len(adopters)),
        block_offsets=np.cumsum([filler, *sizes, *np.diff(runs, append=len(adopters))]),
        block_group=np.append(np.arange(len(blocks), dtype=np.int32) // 2, group[adopters[runs]]),
        block_weight=np.append(share * weights, np.ones(len(runs))),
        group=group[adopters],
        group_weight=np.bincount(group[adopters], minlength=group.max() + 1) / len(adopters),
        is_seen=~in_own_words,
        outside=causes_of(seen.doses, place, len(adoptions), share),
    )


def _reach(contagion: Singles, twin: Singles, stands_for: Floats, adopters: int) -> Singles:
    """An adopter counts up to the middle of the adopting post."""
    forms, _, spreads, _ = type_weights().shape
    reach = np.zeros((*contagion.shape[:2], forms, spreads, CENTRES), np.float32)
    untagged = np.vecdot(contagion, np.append(stands_for, [0.5] * adopters).astype(np.float32))
    for counts, own in (
        (stands_for.sum() - untagged, np.s_[: len(FORMS)]),
        (twin_adopters(twin, stands_for), np.s_[len(FORMS) :]),
    ):
        tagged = np.maximum.accumulate(counts.clip(0), axis=-1)
        tagged = (tagged + _LEAST_RISE) * (1 + _LEAST_RISE) ** np.arange(TYPES)
        weights = type_weights()[own].transpose(0, 3, 2, 1).reshape(-1, TYPES, spreads * CENTRES)
        mixed = np.vecmat(tagged.astype(np.float32), weights)
        reach[:, : counts.shape[1], own] = mixed.reshape(*counts.shape[:3], spreads, CENTRES)
    return reach


def _holdouts(
    seen: Replay, group: NDArray[np.int32], most: int
) -> tuple[list[NDArray[np.int32]], NDArray[np.float64]]:
    """Each block's egos, taken evenly over their exposure or their crowds, and its weight."""
    stimuli = np.diff(seen.feeds.offsets)
    posts = seen.feeds.stop - seen.audience.post_offsets[:-1]
    posts[seen.topic.adopter[seen.modelled]] = 0
    egos = np.flatnonzero(posts).astype(np.int32)
    # Keys of 16 bits sort far more quickly, and larger counts are too rare to need an order.
    keys = np.array([posts[egos], seen.partitions[-1].crowd[egos], stimuli[egos]])
    egos = egos[np.lexsort(keys.clip(max=2**16 - 1).astype(np.uint16))]
    unexposed = stimuli[egos] == 0
    rates = [most / max((~unexposed).sum(), most), most / max(2 * unexposed.sum(), most)]
    block_of, blocks, weights = 2 * group[egos] + unexposed, [], []
    for block in range(2 * (int(group.max()) + 1)):
        members = egos[block_of == block]
        count = int(np.ceil(len(members) * rates[block % 2]))
        blocks.append(members[(2 * np.arange(count) + 1) * len(members) // (2 * max(count, 1))])
        weights.append(len(members) / count if count else 1)
    return blocks, np.array(weights)
