"""The demo's world as the files that a collector of Twitter's API v1.1 would hold."""

import gzip
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from tagspread.demo.folder import FOLLOWS, TWEETS, USERS
from tagspread.demo.world import World
from tagspread.simulation.cascade import NEVER
from tagspread.terms import WEEK

_FIRST_USER_ID = 2_000_000_001
_FIRST_POST_ID = 1_764_000_000_000_000_001  # beyond 2⁵³, as real ids are
_TEXTS = (
    "Good morning, all",
    "Still thinking about this",
    "On the train again",
    "Worth a look",
    "What a week",
    "Tea first, then work",
    "Who else is in?",
)


def collected_files(world: World, rng: np.random.Generator) -> dict[str, bytes]:
    """A gzipped file of tweets for each week, the follows and the users, by path in the study."""
    week = (world.timelines.times - world.timelines.times[0]) // WEEK + 1
    files = {
        f"{TWEETS}/week_{number}.jsonl.gz": gzip.compress(
            "".join(json.dumps(tweet) + "\n" for _, tweet in tweets).encode(), 1, mtime=0
        )
        for number, tweets in groupby(zip(week, _tweets(world, rng), strict=True), itemgetter(0))
    }
    follows = zip(world.network.followers.tolist(), world.network.followees.tolist(), strict=True)
    lines = [f"{_FIRST_USER_ID + ego},{_FIRST_USER_ID + followee}\n" for ego, followee in follows]
    roles = [
        f"{_FIRST_USER_ID + user},{'staff' if is_staff else 'student'}\n"
        for user, is_staff in enumerate(world.is_staff)
    ]
    return files | {
        FOLLOWS: "".join(["follower_id,followee_id\n", *lines]).encode(),
        USERS: "".join(["user_id,role\n", *roles]).encode(),
    }


def _tweets(world: World, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    tags: dict[int, list[str]] = defaultdict(list)
    for name, cascade in world.cascades.items():
        for post in np.flatnonzero(cascade.tagged).tolist():
            tags[post].append(name)
    originals = _reposts(world, tags, rng)
    for post in range(len(world.timelines)):
        if post in originals:
            original = _tweet(world, originals[post], tags[post])
            prefix = f"RT @{original['user']['screen_name']}: "
            text = prefix + _TEXTS[originals[post] % len(_TEXTS)]
            yield _tweet(world, post, tags[post], text) | {"retweeted_status": original}
        else:
            yield _tweet(world, post, tags[post])


def _reposts(world: World, tags: dict[int, list[str]], rng: np.random.Generator) -> dict[int, int]:
    """Some users adopt by reposting the post that convinced them: each such post's original."""
    originals = {}
    for cascade in world.cascades.values():
        for user in cascade.adopters:
            post, original = int(cascade.adoption_post[user]), int(cascade.aware_post[user])
            # A repost carries its original's tags, which must not change what was planted.
            if original != NEVER and tags[post] == tags[original] and rng.random() < 0.5:
                originals[post] = original
    return {post: original for post, original in originals.items() if original not in originals}


def _tweet(world: World, post: int, tags: list[str], text: str = "") -> dict[str, Any]:
    author = int(world.timelines.authors[post])
    text = text or _TEXTS[post % len(_TEXTS)]
    hashtags = []
    for tag in tags:
        start = len(text) + 1
        text += f" #{tag}"
        hashtags.append({"text": tag, "indices": [start, len(text)]})
    # asctime is in English whatever the locale.
    clock = time.asctime(time.gmtime(world.timelines.times[post] // 1_000_000)).replace("  ", " 0")
    return {
        "created_at": f"{clock[:-4]}+0000 {clock[-4:]}",
        "id": _FIRST_POST_ID + post,
        "id_str": str(_FIRST_POST_ID + post),
        "full_text": text,
        "entities": {"hashtags": hashtags},
        "user": {
            "id": _FIRST_USER_ID + author,
            "id_str": str(_FIRST_USER_ID + author),
            "screen_name": f"demo_{author:04}",
        },
    }
