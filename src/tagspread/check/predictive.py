"""Whether the fit reproduces what adopters had seen when they adopted.

The fit holds that an outside adoption owes nothing to the ego's followees. It could as well have
fallen on any post that was made at about that time, in the same niche, by someone yet to adopt.
So each replicate draws every adoption's cause from the fit, and moves the outside ones to such a
post. If the fit missed contagion, fewer replicated adoptions than real ones follow a stimulus. If
it claimed too much, more do.
"""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tagspread.check.subject import Outcome, Subject
from tagspread.posterior.audience import offsets_of
from tagspread.posterior.feeds import read_feeds
from tagspread.posterior.outside import ranges
from tagspread.randomness import named_rng
from tagspread.terms import DAY, HOUR, MINUTE

_REPLICATES = 2000
_TAILS = (0.005, 0.995)  # wider than usual, since about ten counts are compared
_NEIGHBOURS = 8  # consecutive posts of a niche, among which an adoption may move
_AGE, _SOURCES = "age of the latest stimulus", "number of sources"
# Each bin by its least value. A post with no stimulus in its window has age -1.
_BINS = {
    _AGE: {
        "no stimulus": -1,
        "under 10 minutes": 0,
        "10 to 60 minutes": 10 * MINUTE,
        "1 to 6 hours": HOUR,
        "6 to 24 hours": 6 * HOUR,
        "over a day": DAY,
    },
    _SOURCES: {"0": 0, "1": 1, "2": 2, "3 or 4": 3, "5 to 9": 5, "10 or more": 10},
}


def predictive(subject: Subject, p_spontaneous: NDArray[np.float64]) -> Outcome:
    """`p_spontaneous` is in the order of the topic's adopters, and NaN for the unexplained."""
    explained = np.isfinite(p_spontaneous)
    posts = _posts_at_risk(subject, subject.topic.adopter[explained])
    own, niche = posts["adoption"], posts["niche"]
    bounds = offsets_of(niche, niche.max() + 1)
    first = own - (own - bounds[niche[own]]) % _NEIGHBOURS
    stop = np.minimum(first + _NEIGHBOURS, bounds[niche[own] + 1])
    bins = {
        name: np.searchsorted(list(least.values()), posts[name], "right") - 1
        for name, least in _BINS.items()
    }
    rng = named_rng(subject.fitter.seed, "predictive", subject.task.name)
    counts: dict[str, list[NDArray[np.int64]]] = {name: [] for name in bins}
    for _ in range(_REPLICATES):
        moves = rng.random(len(own)) < p_spontaneous[explained]
        replicate = np.where(moves, rng.integers(first, stop), own)
        for name, bin_of in bins.items():
            counts[name].append(np.bincount(bin_of[replicate], minlength=len(_BINS[name])))
    rows = []
    for name, labels in _BINS.items():
        for place, (label, found) in enumerate(zip(labels, np.array(counts[name]).T, strict=True)):
            low, high = np.quantile(found, _TAILS, method="nearest").tolist()
            observed = int((bins[name][own] == place).sum())
            rows.append(
                {"statistic": name, "bin": label, "observed": observed, "expected": found.mean()}
                | {"expected_low": low, "expected_high": high, "fits": low <= observed <= high}
            )
    return Outcome(_describe(rows), {"predictive": pa.Table.from_pylist(rows)})


def _posts_at_risk(subject: Subject, adopters: NDArray[np.int32]) -> dict[str, NDArray[Any]]:
    """The egos' posts up to their adoption, by niche and time, each with what they had seen.

    `adoption` has the place among them of each of the adopters' adopting posts.
    """
    audience, topic = subject.audience, subject.topic
    feeds, starts = read_feeds(audience, topic), audience.post_offsets[:-1]
    stop = feeds.stop.copy()
    stop[adopters] += 1
    ego, post = ranges(starts, stop - starts)
    in_span = audience.post_time[post] >= topic.start
    ego, post = ego[in_span], post[in_span]
    time, niche = audience.post_time[post], subject.fitter.partitions[-1].crowd[ego]
    # The extra entry is read for posts that come before every stimulus.
    latest = feeds.look.searchsorted(post, "right") - 1
    age = time - np.append(topic.post_time[feeds.post], 0)[latest]
    is_shown = (latest >= feeds.offsets[ego]) & (age <= topic.window)
    order = np.lexsort((time, niche))
    return {
        "niche": niche[order],
        "adoption": order.argsort()[post.searchsorted(feeds.stop[adopters])],
        _AGE: np.where(is_shown, age, -1)[order],
        _SOURCES: np.where(is_shown, np.append(feeds.sources, 0)[latest], 0)[order],
    }


def _describe(rows: list[dict[str, Any]]) -> str:
    misses = [
        f"{row['observed']:,} adoptions have “{row['bin']}” as their {row['statistic']}, where it"
        f" expects {row['expected_low']:,} to {row['expected_high']:,}"
        for row in rows
        if not row["fits"]
    ]
    if not misses:
        return (
            f"The fit reproduces all {len(rows)} counts of adoptions by the {_AGE} and by the"
            f" {_SOURCES}."
        )
    return f"The fit misses {len(misses)} of {len(rows)} counts: {'; '.join(misses)}."
