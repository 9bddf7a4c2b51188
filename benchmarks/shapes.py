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
POSTS_OF_A_FLOODED_EGO = 31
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


@dataclass(frozen=True)
class Flood:
    """A bot that every ego follows posts one hashtag for `days`, and then each ego adopts it."""

    egos: int
    bot_posts: int
    days: int

    def scaled(self, share: float) -> "Flood":
        """The shape with that share of its egos and of the bot's posts."""
        return replace(self, egos=int(self.egos * share), bot_posts=int(self.bot_posts * share))


SHAPES: dict[str, Shape | Flood] = {
    "flood": Flood(1_000, 50_000, days=7),
    "long_flood": Flood(1_000, 200_000, days=60),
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
        ranks = pa.array(_draw(popularity, count, rng), mask=rng.random(count) >= TAGGED_SHARE)
        yield pa.table(
            {
                "post_id": _ids(FIRST_POST_ID + first + np.arange(count)),
                "author_id": _ids(FIRST_USER_ID + _draw(activity, count, rng)),
                "posted_at": _times(elapsed * DAYS * 86_400),
                "topic": pc.binary_join_element_wise("tag", ranks.cast(pa.string()), ""),
            }
        )


def flood_of(shape: Flood, rng: np.random.Generator) -> tuple[pa.Table, pa.Table]:
    """The follows and the posts. The bot is user 0, and egos adopt in the hour after it stops."""
    egos, span = np.arange(1, shape.egos + 1), shape.days * 86_400
    untagged = np.repeat(egos, POSTS_OF_A_FLOODED_EGO - 1)
    authors = np.concatenate([untagged, np.zeros(shape.bot_posts, int), egos])
    seconds = rng.integers(span, size=len(authors))
    seconds[-shape.egos :] = span + rng.integers(3_600, size=shape.egos)
    follows = {"follower_id": egos, "followee_id": np.zeros_like(egos)}
    posts = {
        "post_id": _ids(FIRST_POST_ID + np.arange(len(authors))),
        "author_id": _ids(FIRST_USER_ID + authors),
        "posted_at": _times(seconds),
        "topic": [None] * len(untagged) + ["flood"] * (shape.bot_posts + shape.egos),
    }
    return pa.table({k: _ids(FIRST_USER_ID + v) for k, v in follows.items()}), pa.table(posts)


def write_inputs(shape: Shape | Flood, folder: Path, seed: int = 0) -> None:
    """Write `posts/` and `follows.parquet` as a collector might, with hashtags only in the text."""
    rng = np.random.default_rng(seed)
    if isinstance(shape, Flood):
        follows, *files = flood_of(shape, rng)
    else:
        follows, files = follows_of(shape, rng), posts_of(shape, rng)
    (folder / "posts").mkdir(parents=True)
    pq.write_table(follows, folder / "follows.parquet")
    for number, posts in enumerate(files):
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


def _times(seconds: np.ndarray) -> pa.Array:
    return pa.array(START + seconds.astype("timedelta64[s]")).cast(pa.timestamp("us", "UTC"))


def _ids(numbers: np.ndarray) -> pa.Array:
    return pa.array(numbers).cast(pa.string())
