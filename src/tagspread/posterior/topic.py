"""One topic's posts and adoptions as arrays, and the span of time that its fit looks at."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.audience import NEVER, fetch_arrays

if TYPE_CHECKING:
    from tagspread.settings.windows import PeriodSettings
    from tagspread.warehouse.database import Database

# An account's posts on one topic are thinned to this many, so that no bot sets the cost of a fit.
MOST_POSTS_OF_AN_ACCOUNT = 1000
NO_SOURCE = -1


class Topic(NamedTuple):
    """Posts and adoptions are each in time order. Times are in microseconds."""

    post_time: NDArray[np.int64]  # every post with the topic, by anyone
    post_account: NDArray[np.int32]
    adopter: NDArray[np.int32]  # the egos whose adoptions are fresh
    adopted_at: NDArray[np.int64]
    by_repost: NDArray[np.bool_]
    seen_source: NDArray[np.int32]  # the followee who was reposted, or NO_SOURCE
    earlier_users: NDArray[np.int32]  # egos who were using the topic already, and cannot adopt it
    start: int  # the first and the last moment at which an ego's post is evidence
    end: int
    window: int


def read_topics(db: Database, names: list[str], period: PeriodSettings, window: int) -> list[Topic]:
    """The named topics, from `topic_posts`, `adoptions`, `follows` and `accounts`."""
    db.make("posterior/chosen_topics", topics=names)
    db.make("posterior/seen_transmissions")
    posts = fetch_arrays(db, "posterior/tagged_posts", most=MOST_POSTS_OF_AN_ACCOUNT)
    adoptions = fetch_arrays(db, "posterior/ego_adoptions")
    bounds = _microseconds(period.start, -NEVER), _microseconds(period.end, NEVER)
    return [
        _topic(*parts, bounds, window)
        for parts in zip(_by_topic(posts, names), _by_topic(adoptions, names), strict=True)
    ]


def _topic(
    posts: dict[str, NDArray[Any]],
    first_uses: dict[str, NDArray[Any]],
    period: tuple[int, int],
    window: int,
) -> Topic:
    """The span runs from the first post with the topic until a window after the last adoption."""
    fresh = first_uses["is_fresh"]
    adopted_at = first_uses["adopted_at"][fresh]
    end = min(int(adopted_at[-1]) + window, period[1] - 1)
    posted = int(np.searchsorted(posts["post_time"], end, "right"))
    return Topic(
        post_time=posts["post_time"][:posted],
        post_account=posts["post_account"][:posted],
        adopter=first_uses["adopter"][fresh],
        adopted_at=adopted_at,
        by_repost=first_uses["by_repost"][fresh],
        seen_source=first_uses["seen_source"][fresh],
        earlier_users=first_uses["adopter"][~fresh & (first_uses["adopted_at"] <= end)],
        start=max(int(posts["post_time"][0]), period[0]),
        end=end,
        window=window,
    )


def _by_topic(columns: dict[str, NDArray[Any]], names: list[str]) -> list[dict[str, NDArray[Any]]]:
    cuts = np.searchsorted(columns["topic_number"], np.arange(1, len(names)))
    pieces = [np.split(values, cuts) for values in columns.values()]
    return [dict(zip(columns, parts, strict=True)) for parts in zip(*pieces, strict=True)]


def _microseconds(moment: datetime | None, default: int) -> int:
    if moment is None:
        return default
    return (moment - datetime.fromtimestamp(0, UTC)) // timedelta(microseconds=1)
