"""The egos' timelines and follows as arrays, read once and shared by every topic."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tagspread.posterior.communities import find_communities

if TYPE_CHECKING:
    from tagspread.warehouse.database import Database


class Audience(NamedTuple):
    """Accounts are numbered with the egos first. Times are microseconds since 1970, UTC."""

    post_time: NDArray[np.int64]  # (egos' posts,), in order
    post_ego: NDArray[np.int32]
    post_is_repost: NDArray[np.bool_]
    offsets: NDArray[np.int64]  # account a reaches followers[offsets[a] : offsets[a + 1]]
    followers: NDArray[np.int32]
    degree: NDArray[np.int64]  # (egos,), followees whose timelines we hold
    posts: NDArray[np.int64]  # (egos,)
    topics: NDArray[np.int64]  # (egos,), topics adopted
    communities: NDArray[np.int32]  # (resolutions, egos)


class Topic(NamedTuple):
    """One topic's tagged posts and ego adoptions, each in time order."""

    post_time: NDArray[np.int64]
    post_account: NDArray[np.int32]
    adopter: NDArray[np.int32]
    adopted_at: NDArray[np.int64]
    by_repost: NDArray[np.bool_]


def read_audience(db: Database, rng: np.random.Generator) -> Audience:
    """Needs `posts`, `follows`, `egos` and `adoptions`, and leaves `accounts` behind."""
    db.make("posterior/accounts")
    accounts = _arrays(db, "posterior/account_counts")
    egos = int(accounts["is_ego"].sum())
    follows = _arrays(db, "posterior/numbered_follows")
    graph = csr_array(
        (np.ones(len(follows["ego"]), np.float32), (follows["followee"], follows["ego"])),
        shape=(len(accounts["posts"]), egos),
    )
    posts = _arrays(db, "posterior/ego_posts")
    has_timeline = accounts["posts"] > 0
    return Audience(
        post_time=posts["posted_at"],
        post_ego=posts["ego"],
        post_is_repost=posts["is_repost"],
        offsets=graph.indptr.astype(np.int64),
        followers=graph.indices.astype(np.int32),
        degree=np.bincount(follows["ego"][has_timeline[follows["followee"]]], minlength=egos),
        posts=accounts["posts"][:egos],
        topics=accounts["topics"][:egos],
        communities=find_communities(graph.T.tocsr(), rng),
    )


def read_topics(db: Database, names: list[str]) -> list[Topic]:
    """The named topics, in that order. Needs `topic_posts`, `adoptions` and `accounts`."""
    posts = _arrays(db, "posterior/tagged_posts", topics=names)
    adoptions = _arrays(db, "posterior/ego_adoptions", topics=names)
    numbers = np.arange(1, len(names))
    post_cuts = np.searchsorted(posts.pop("topic_number"), numbers)
    adoption_cuts = np.searchsorted(adoptions.pop("topic_number"), numbers)
    columns = {name: np.split(values, post_cuts) for name, values in posts.items()}
    columns |= {name: np.split(values, adoption_cuts) for name, values in adoptions.items()}
    return [Topic(**{name: parts[n] for name, parts in columns.items()}) for n in range(len(names))]


def _arrays(db: Database, query: str, **parameters: object) -> dict[str, NDArray[Any]]:
    rows = db.fetch(query, **parameters)
    # Arrow's buffers are read-only, for which numba would compile every kernel a second time.
    return {name: np.require(rows[name].to_numpy(), requirements="W") for name in rows.column_names}
