"""How many egos, watched for how many weeks, give a usable answer about a planted topic.

python -m benchmarks.sample_size [--worlds 3] [--tiny]

Each world has three topics: one of simple contagion, one of complex contagion, and one of news
alone. A sample holds some egos' follows, and the timelines of those egos and all their followees.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tagspread.posterior.in_memory import posterior_of
from tagspread.simulation.activity_driven import spread
from tagspread.simulation.cascade import Cascade
from tagspread.simulation.network import Network, clustered_network
from tagspread.simulation.timelines import Timelines
from tagspread.simulation.traits import Traits
from tagspread.terms import DAY, MECHANISMS

USERS = 3_000
EGOS = (100, 300, 1_000)
# Counted from the topics' start. The timelines begin `QUIET_WEEKS` before it.
WEEKS = (1, 2, 4)
QUIET_WEEKS = 2
POSTS_PER_WEEK = 10
WEEK = 7 * DAY


@dataclass(frozen=True)
class Answer:
    """What a sample said of one topic. `width` is that of the interval of the social share."""

    adopters: int
    verdict: str | None
    truth: str
    width: float | None


def planted_world(users: int, rng: np.random.Generator) -> tuple[Network, dict[str, Cascade]]:
    """Users follow 20 others on average, and differ widely in how much they post."""
    network, weeks = clustered_network(users, rng), QUIET_WEEKS + max(WEEKS)
    activity = rng.lognormal(0, 0.8, users)
    authors = Timelines.draw(activity, users * POSTS_PER_WEEK * weeks, rng).authors
    timelines = Timelines(authors, np.sort(rng.integers(weeks * WEEK, size=len(authors))))
    days = timelines.times / DAY - 7 * QUIET_WEEKS
    # The chance that a post takes the topic up from outside: a spark, then a trickle; or news.
    spark = (days > 0) * (0.0005 + 0.02 * np.exp(-np.abs(days)))
    news = (days > 0) * 0.05 * np.exp(-np.abs(days) / 7)
    plans = {
        "simple": (False, rng.uniform(0.01, 0.03, users), spark),
        "complex": (True, np.zeros(users), spark),
        "news": (False, np.zeros(users), news),
    }
    cascades = {}
    for name, (is_complex, beta, outside) in plans.items():
        traits = Traits(activity, np.full(users, is_complex), beta, rng.uniform(0.1, 0.35, users))
        cascades[name] = spread(
            network, traits, timelines, rng, outside_rate=outside, repeat=0.3, window_days=7
        )
    return network, cascades


def answers(
    network: Network, cascades: dict[str, Cascade], egos: NDArray[np.int64], weeks: int
) -> Iterator[Answer]:
    """Fit what a collection of these egos would hold, so many weeks after the topics began."""
    follows = network.follows().filter(pc.field("follower_id").isin(egos))
    collected = np.union1d(egos, follows["followee_id"])
    end = (QUIET_WEEKS + weeks) * WEEK
    is_held = pc.field("author_id").isin(collected) & (pc.field("posted_at").cast("int64") < end)
    posts = cascades["news"].posts().filter(is_held)
    tagged = pa.concat_tables(each.topic_posts(name) for name, each in cascades.items())
    topics = posterior_of(posts, tagged.filter(is_held), follows)["topics"]
    for row in topics.to_pylist():
        labels = cascades[row["topic"]].labels()
        labels = labels.filter(
            pc.field("user_id").isin(egos) & (pc.field("adopted_at").cast("int64") < end)
        )
        mechanisms = labels["mechanism"].to_numpy()
        leading = [name for name in MECHANISMS if np.mean(mechanisms == name) > 0.5]
        width = row["social_high"] - row["social_low"] if row["fitted"] else None
        yield Answer(len(labels), row["verdict"], leading[0] if leading else "mixed", width)


def describe(egos: int, weeks: int, found: Sequence[Answer]) -> str:
    named = [answer for answer in found if answer.verdict in MECHANISMS]
    right = sum(answer.verdict == answer.truth for answer in named)
    widths = [answer.width for answer in found if answer.width is not None]
    width = f"{100 * np.median(widths):.0f} points" if widths else "no fit"
    adopters = np.median([answer.adopters for answer in found])
    return (
        f"| {egos:,} | {weeks} | {adopters:.0f} | {right} of {len(found)} | {len(named) - right}"
        f" | {width} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=3)
    parser.add_argument("--tiny", action="store_true", help="only check that it all works")
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)
    users, count = (200, 1) if arguments.tiny else (USERS, arguments.worlds)
    worlds = [planted_world(users, rng) for _ in range(count)]
    print("| Egos | Weeks | Adopting egos | Named rightly | Named wrongly | Width of `social` |")
    print("|---" * 6 + "|")
    for egos, weeks in [(150, 2)] if arguments.tiny else product(EGOS, WEEKS):
        found = [
            answer
            for network, cascades in worlds
            for answer in answers(network, cascades, rng.choice(users, egos, replace=False), weeks)
        ]
        print(describe(egos, weeks, found), flush=True)


if __name__ == "__main__":
    main()
