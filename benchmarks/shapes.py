"""Generated studies of a given shape, in which nothing spreads: they measure speed, not answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

START = np.datetime64("2019-01-01T00:00:00", "s")
DAYS = 182
TAGGED_SHARE = 0.25
ZIPF_EXPONENT = 1.1
FIRST_USER_ID = 10**9
FIRST_POST_ID = 10**18
POSTS_PER_FILE = 1_000_000


@dataclass(frozen=True)
class Shape:
    """Followee counts, popularity and activity are log-normal; egos are as busy as the others."""

    accounts: int
    egos: int
    median_followees: float
    posts: int
    hashtags: int

    def scaled(self, share: float) -> "Shape":
        """The shape with that share of its egos, accounts and posts."""
        sizes = {name: int(getattr(self, name) * share) for name in ("accounts", "egos", "posts")}
        return replace(self, **sizes)


SHAPES = {
    "sparse": Shape(200_000, 200_000, 15.2, 10_000_000, 100_000),
    "paper": Shape(500_000, 8_500, 500, 50_000_000, 1_000_000),
}


def follows_of(shape: Shape, rng: np.random.Generator) -> pa.Table:
    """Each ego's followees, among which a few celebrities take a large share."""
    counts = np.ceil(rng.lognormal(np.log(shape.median_followees), 1, shape.egos)).astype(int)
    followers = np.repeat(np.arange(shape.egos), np.minimum(counts, shape.accounts // 2))
    followees = _draw(rng.lognormal(0, 1.5, shape.accounts), len(followers), rng)
    pairs = np.unique((followers * shape.accounts + followees)[followers != followees])
    followers, followees = np.divmod(pairs, shape.accounts)
    return pa.table(
        {
            "follower_id": _ids(FIRST_USER_ID + followers),
            "followee_id": _ids(FIRST_USER_ID + followees),
        }
    )


def posts_of(shape: Shape, rng: np.random.Generator) -> Iterator[pa.Table]:
    """The posts in order of time, a file's worth at once, each with its one hashtag or none."""
    activity = rng.lognormal(0, 1, shape.accounts)
    popularity = np.arange(1, shape.hashtags + 1) ** -ZIPF_EXPONENT
    for first in range(0, shape.posts, POSTS_PER_FILE):
        count = min(POSTS_PER_FILE, shape.posts - first)
        elapsed = (first + np.sort(rng.random(count)) * count) / shape.posts
        seconds = (elapsed * DAYS * 86_400).astype("timedelta64[s]")
        ranks = pa.array(_draw(popularity, count, rng), mask=rng.random(count) >= TAGGED_SHARE)
        yield pa.table(
            {
                "post_id": _ids(FIRST_POST_ID + first + np.arange(count)),
                "author_id": _ids(FIRST_USER_ID + _draw(activity, count, rng)),
                "posted_at": pa.array(START + seconds).cast(pa.timestamp("us", "UTC")),
                "topic": pc.binary_join_element_wise("tag", ranks.cast(pa.string()), ""),
            }
        )


def write_inputs(shape: Shape, folder: Path, seed: int = 0) -> None:
    """Write `posts/` and `follows.parquet` as a collector might, with hashtags only in the text."""
    rng = np.random.default_rng(seed)
    (folder / "posts").mkdir(parents=True)
    pq.write_table(follows_of(shape, rng), folder / "follows.parquet")
    for number, posts in enumerate(posts_of(shape, rng)):
        tags = pc.binary_join_element_wise("#", posts["topic"], "").fill_null("")
        text = pc.binary_join_element_wise(
            "What I have to say in post", posts["post_id"], tags, " "
        )
        pq.write_table(
            posts.drop_columns("topic").append_column("text", text),
            folder / "posts" / f"{number:03}.parquet",
        )


def _draw(weights: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    draws = np.repeat(np.arange(len(weights)), rng.multinomial(count, weights / weights.sum()))
    return rng.permutation(draws)


def _ids(numbers: np.ndarray) -> pa.Array:
    return pa.array(numbers).cast(pa.string())
