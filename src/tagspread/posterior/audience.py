"""The egos' timelines and follows as arrays, read once and shared by every topic."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

if TYPE_CHECKING:
    from tagspread.warehouse.database import Database

NEVER = 2**62
# What is pooled over the study is learnt afresh each time that the posts have grown by this factor.
RENEWAL_GROWTH = 1.25


class Audience(NamedTuple):
    """Accounts are numbered with the egos first. Times are microseconds since 1970, UTC.

    An array of `offsets` cuts the arrays below it into slices: those of account `a` run from
    `offsets[a]` to `offsets[a + 1]`. Only follows of accounts whose timelines are held are kept.
    """

    post_offsets: NDArray[np.int64]  # (egos + 1,)
    post_time: NDArray[np.int64]  # each ego's posts, in order
    follower_offsets: NDArray[np.int64]  # (accounts + 1,)
    follower: NDArray[np.int32]  # each account's followers among the egos, in order
    followed_at: NDArray[np.int64]
    unfollowed_at: NDArray[np.int64]
    followee_offsets: NDArray[np.int64]  # (egos + 1,)
    followee_gained_at: NDArray[np.int64]  # for each ego, in order
    followee_lost_at: NDArray[np.int64]  # likewise


class Population(NamedTuple):
    """The audience, with what is needed to name its accounts and to find its communities."""

    audience: Audience
    user_ids: pa.ChunkedArray
    follows: csr_array  # (egos, accounts), whether or not the followee's timeline is held
    learnt_until: int  # see RENEWAL_GROWTH
    marks_reposts: bool  # whether any post until then names an author whom it reposts


def ego_count(audience: Audience) -> int:
    return len(audience.post_offsets) - 1


def owners(offsets: NDArray[np.int64]) -> NDArray[np.int32]:
    """For each entry of an array that `offsets` cuts into slices, the number of its slice."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def offsets_of(owner: NDArray[Any], count: int) -> NDArray[np.int64]:
    """The inverse of `owners`."""
    return np.append(0, np.bincount(owner, minlength=count).cumsum())


def read_population(db: Database) -> Population:
    """Read `posts`, `follows` and `egos`, and leave the table `accounts` behind."""
    db.make("posterior/accounts")
    accounts = db.fetch("posterior/account_list", never=NEVER)
    first_post_at = accounts["first_post_at"].to_numpy()
    egos = int(accounts["is_ego"].to_numpy().sum())
    [renewal] = db.fetch("posterior/renewal", growth=RENEWAL_GROWTH).to_pylist()
    learnt_until = renewal["learnt_until"]
    follows = fetch_arrays(db, "posterior/numbered_follows", never=NEVER)
    early = follows["followed_at"] <= learnt_until
    graph = csr_array(
        (early[early], (follows["ego"][early], follows["followee"][early])),
        shape=(egos, len(accounts)),
    )
    starts_at = first_post_at[follows["followee"]]
    held = starts_at < follows["unfollowed_at"]
    ego, followee, followed_at, unfollowed_at = (values[held] for values in follows.values())
    # A followee whose timeline begins after the renewal counts only from then, so that its arrival
    # does not change the degrees of the past.
    late_start = np.where(starts_at[held] > learnt_until, starts_at[held], -NEVER)
    gained_at = np.maximum(followed_at, late_start)
    posts = fetch_arrays(db, "posterior/ego_posts")
    audience = Audience(
        post_offsets=offsets_of(posts["ego"], egos),
        post_time=posts["posted_at"],
        follower_offsets=offsets_of(followee, len(accounts)),
        follower=ego,
        followed_at=followed_at,
        unfollowed_at=unfollowed_at,
        followee_offsets=offsets_of(ego, egos),
        followee_gained_at=gained_at[np.lexsort((gained_at, ego))],
        followee_lost_at=unfollowed_at[np.lexsort((unfollowed_at, ego))],
    )
    return Population(audience, accounts["user_id"], graph.astype(np.float32), **renewal)


def fetch_arrays(db: Database, query: str, **parameters: object) -> dict[str, NDArray[Any]]:
    """The columns of a query, by name."""
    rows = db.fetch(query, **parameters)
    # Arrow's buffers are read-only, for which numba would compile every kernel a second time.
    return {name: np.require(rows[name].to_numpy(), requirements="W") for name in rows.column_names}
