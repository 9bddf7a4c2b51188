"""The chances that the world outside the observed network had to make each ego adopt.

It acts in two ways. Any *post* may carry the tag unprompted. And *news* may reach an ego between
posts, to show in the next: those who post seldom then adopt at their first opportunity, just as
they would after a followee's stimulus. Without this second way, news passes for contagion.

Each way has a hazard for each period, times one factor for each trait of the ego or the moment.
What a trait explains is not put down to contagion, so the traits are the usual confounders.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.audience import Audience, Topic
from tagspread.posterior.history import CONTROL_GAP, CONTROL_POST, History
from tagspread.terms import DAY, HOUR, MINUTE

_MOST_PERIODS = 160
# News runs on a clock that ticks at each adoption. Its periods end at these shares of the ticks.
_NEWS_EDGES = np.array([0, 1e-9, 1 / 80, 1 / 40, *np.arange(1, 21) / 20])
_PHASES = 8  # stretches of the topic's life in which a community may run ahead or behind
_FEWEST_CONTROLS = 50  # in each period
_CONTROLS_PER_ADOPTER = 10
_GAP_EDGES = MINUTE * 4 ** np.arange(1, 8)
_QUANTILES = np.arange(1, 5) / 5
_NO_ADOPTION = 2**31


class Chances(NamedTuple):
    """Each adoption's chances, its own post last, then a sample of those that came to nothing."""

    offsets: NDArray[np.int64]  # adoption a has the chances offsets[a] to offsets[a + 1]
    period: NDArray[np.uint32]  # the periods of posts, then those of news
    periods: int
    post_periods: int
    size: NDArray[np.float64]  # in posts or whole periods of news, with those that it stands for
    unsampled: NDArray[np.float64]  # the share of the chances like it that were passed over
    classes: NDArray[np.uint32]  # (traits, chances), numbered from 0 within each trait
    class_counts: NDArray[np.int64]


class Periods(NamedTuple):
    """The periods of the hazard per post. Each includes its end, and the last has none."""

    ends: NDArray[np.int64]
    posts_at_risk: NDArray[np.int64]  # untagged, by egos yet to adopt
    sampled: NDArray[np.int64]  # positions among all those posts
    stride: NDArray[np.float64]  # the posts that a sampled one stands for


class _Rows(NamedTuple):
    adoption: NDArray[Any]
    period: NDArray[Any]
    size: NDArray[Any]
    stride: NDArray[Any]
    ego: NDArray[Any]
    time: NDArray[Any]
    silence: NDArray[Any]  # the class of the time since the ego's last post, or -1 for news


def period_ends(adopted_at: NDArray[np.int64]) -> NDArray[np.int64]:
    """The hazard may change after any adoption, so periods are short just where much happens."""
    stride = -(-len(adopted_at) // _MOST_PERIODS)
    return np.unique(adopted_at[::-stride])


def sample_evenly(
    counts: NDArray[np.int64], adopters: int, rng: np.random.Generator
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Positions among the items of consecutive periods, and each period's stride."""
    wanted = max(_FEWEST_CONTROLS, _CONTROLS_PER_ADOPTER * adopters // len(counts))
    taken = np.minimum(counts, wanted)
    stride = counts / np.maximum(taken, 1)
    period = np.repeat(np.arange(len(counts)), taken)
    step = np.arange(len(period)) - (taken.cumsum() - taken)[period]
    within = (step + rng.random(len(counts))[period]) * stride[period]
    return (counts.cumsum() - counts)[period] + within.astype(np.int64), stride


def outside_chances(
    audience: Audience,
    topic: Topic,
    history: History,
    periods: Periods,
    members: NDArray[np.bool_],
    counted: NDArray[np.intp],
    rng: np.random.Generator,
) -> Chances:
    """The chances of the `counted` adoptions, in that order, and those that `members` let pass."""
    post_periods = len(periods.ends) + 1
    news = _news_rows(audience, topic, history, members, counted, rng)
    news = news._replace(period=news.period + post_periods)
    kept = members[audience.post_ego[history.controls[:, CONTROL_POST]]]
    posts = _post_rows(
        audience, topic, history._replace(controls=history.controls[kept]), periods, counted
    )
    order = np.argsort(np.append(news.adoption, posts.adoption), kind="stable")
    rows = _Rows(*(np.append(*pair)[order] for pair in zip(news, posts, strict=True)))
    classes = [np.unique(trait, return_inverse=True)[1] for trait in _traits(audience, topic, rows)]
    return Chances(
        offsets=np.searchsorted(rows.adoption, np.arange(len(counted) + 1)),
        period=rows.period.astype(np.uint32),
        periods=max(int(rows.period.max()), post_periods) + 1,
        post_periods=post_periods,
        size=rows.size * rows.stride,
        unsampled=1 - 1 / rows.stride,
        classes=np.array(classes, np.uint32),
        class_counts=np.max(classes, axis=1) + 1,
    )


def _post_rows(
    audience: Audience, topic: Topic, history: History, periods: Periods, counted: NDArray[np.intp]
) -> _Rows:
    controls, adopters = history.controls[:, CONTROL_POST], topic.adopter[counted]
    time = np.append(topic.adopted_at[counted], audience.post_time[controls])
    waited = topic.adopted_at[counted] - history.exposure.last_post_at[adopters]
    period = np.searchsorted(periods.ends, time)
    return _Rows(
        adoption=np.append(np.arange(len(counted)), np.full(len(controls), _NO_ADOPTION)),
        period=period,
        size=np.ones(len(time)),
        stride=np.append(np.ones(len(counted)), periods.stride[period[len(counted) :]]),
        ego=np.append(adopters, audience.post_ego[controls]),
        time=time,
        silence=np.searchsorted(_GAP_EDGES, np.append(waited, history.controls[:, CONTROL_GAP])),
    )


def _news_rows(
    audience: Audience,
    topic: Topic,
    history: History,
    members: NDArray[np.bool_],
    counted: NDArray[np.intp],
    rng: np.random.Generator,
) -> _Rows:
    """An ego had not heard by their last untagged post. An adopter may have heard since."""
    edges = np.unique(np.ceil(_NEWS_EDGES * len(topic.adopter))).astype(np.intp)
    unheard_until = np.searchsorted(topic.adopted_at, history.exposure.last_post_at)
    heard_by = np.searchsorted(topic.adopted_at, topic.adopted_at[counted])
    open_to = _elapsed(heard_by, edges) - _elapsed(unheard_until[topic.adopter[counted]], edges)
    adoption, adoption_period = np.nonzero(open_to > 0)

    egos = np.flatnonzero(members)
    egos = egos[np.lexsort(audience.communities[::-1, egos])]  # so that each community is sampled
    passed = _elapsed(unheard_until[egos], edges)
    control_period, control = np.nonzero(passed.T)
    counts = np.bincount(control_period, minlength=len(edges) - 1)
    sampled, stride = sample_evenly(counts, len(counted), rng)
    control, control_period = control[sampled], control_period[sampled]

    period = np.append(adoption_period, control_period)
    return _Rows(
        adoption=np.append(adoption, np.full(len(control), _NO_ADOPTION)),
        period=period,
        size=np.append(open_to[adoption, adoption_period], passed[control, control_period]),
        stride=np.append(np.ones(len(adoption)), stride[control_period]),
        ego=np.append(topic.adopter[counted][adoption], egos[control]),
        time=topic.adopted_at[edges[period]],
        silence=np.full(len(period), -1),
    )


def _elapsed(ticks: NDArray[np.intp], edges: NDArray[np.intp]) -> NDArray[np.float64]:
    """The share of each period of news that has passed, shape (ticks, periods)."""
    shares: NDArray[np.float64] = (ticks[:, None] - edges[:-1]) / np.diff(edges)
    return shares.clip(0, 1)


def _traits(audience: Audience, topic: Topic, rows: _Rows) -> list[NDArray[Any]]:
    is_news = rows.silence < 0
    phase = np.searchsorted(topic.adopted_at, rows.time) * _PHASES // (len(topic.adopter) + 1)
    other_topics = audience.topics - np.bincount(topic.adopter, minlength=len(audience.topics))
    communities = audience.communities[:, rows.ego]
    return [
        is_news,  # lets each hazard lie between the sampler's levels
        np.where(is_news, -1, rows.time // DAY % 7),  # weekday
        np.where(is_news, -1, rows.time // (3 * HOUR) % 8),  # time of day
        rows.silence,
        rows.ego,  # some egos care for the topic and most do not
        _quantile(audience.posts)[rows.ego] * 2 + is_news,
        _quantile(other_topics / np.maximum(audience.posts, 1))[rows.ego],  # readiness to tag
        *communities,
        *(communities * _PHASES + phase),
    ]


def _quantile(values: NDArray[Any]) -> NDArray[np.intp]:
    return np.searchsorted(np.quantile(values, _QUANTILES), values)
