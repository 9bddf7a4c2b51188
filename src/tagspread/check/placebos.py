"""Fits to stimuli that cannot have caused anything, each beside its real counterpart.

Repost marks would give the real side away, so both sides are fitted with the marks hidden.
"""

from typing import Any

import numpy as np
import pyarrow as pa

from tagspread.check.subject import Answer, Follows, Outcome, Subject, percent
from tagspread.posterior.audience import ego_count, owners
from tagspread.posterior.estimates import TAILS
from tagspread.posterior.prior import default_prior
from tagspread.posterior.topic import NO_SOURCE
from tagspread.warehouse.workers import Mapper

FUTURE, REVERSED = "future stimuli", "reversed follows"
_MEANINGS = {
    "passed": "is passed",
    "failed": "is failed, so the timing alone may reflect something other than influence",
    "unclear": "is unclear, since the two cannot be told apart",
    "idle": "is idle, since neither side shows clear contagion",
}


def placebos(subject: Subject, mapper: Mapper) -> Outcome:
    """Fit each placebo and its real counterpart, and compare their social shares."""
    plain = without_marks(subject)
    pairs = {FUTURE: (plain.with_follows(plain.follows), backwards(plain))}
    one_way = one_way_follows(plain)
    if len(one_way.follower):
        turned = one_way._replace(follower=one_way.followee, followee=one_way.follower)
        pairs[REVERSED] = plain.with_follows(one_way), plain.with_follows(turned)
    answers = mapper(Subject.answer, [each for pair in pairs.values() for each in pair], "Placebos")
    rows = [
        {"test": name, "follows": len(sides[0].follows.follower), **compare(real, placebo)}
        for (name, sides), real, placebo in zip(
            pairs.items(), answers[::2], answers[1::2], strict=True
        )
    ]
    sentences = [
        f"The test with {row['test']} {_MEANINGS[row['result']]}: the social share is"
        f" {percent(row, 'real')} on the real side and {percent(row, 'placebo')} in the placebo."
        for row in rows
    ]
    if REVERSED not in pairs:
        sentences.append("No follow between two egos runs one way only, so none can be reversed.")
    return Outcome(" ".join(sentences), {"placebos": pa.Table.from_pylist(rows)})


def without_marks(subject: Subject) -> Subject:
    """The topic as it would look in data that do not mark reposts."""
    topic = subject.topic
    prior = subject.fitter.prior._replace(repost_shape=default_prior(False).repost_shape)
    return subject.with_fitter(prior=prior).with_topic(
        topic._replace(
            by_repost=np.zeros_like(topic.by_repost),
            seen_source=np.full_like(topic.seen_source, NO_SOURCE),
        )
    )


def one_way_follows(subject: Subject) -> Follows:
    """The follows between egos that were never returned. Reversing any other changes nothing."""
    egos, follows = np.int64(ego_count(subject.audience)), subject.follows
    follows = follows.where(follows.followee < egos)
    is_returned = np.isin(
        follows.follower * egos + follows.followee, follows.followee * egos + follows.follower
    )
    return follows.where(~is_returned)


def backwards(subject: Subject) -> Subject:
    """The same adoptions with time reversed, so that their stimuli are the posts that came next.

    News surrounds an adoption with posts on both sides, and influence comes only before it.
    """
    audience, topic, follows = subject.audience, subject.topic, subject.follows
    pivot = int(audience.post_time.min()) + max(int(audience.post_time.max()), topic.end)
    post_time = pivot - audience.post_time
    kept = topic.post_time >= topic.start
    mirrored = topic._replace(
        post_time=pivot - topic.post_time[kept][::-1],
        post_account=topic.post_account[kept][::-1].copy(),
        adopter=topic.adopter[::-1].copy(),
        adopted_at=pivot - topic.adopted_at[::-1],
        by_repost=topic.by_repost[::-1].copy(),
        seen_source=topic.seen_source[::-1].copy(),
        start=pivot - int(topic.post_time[-1]),
        end=pivot - topic.start,
    )
    return (
        subject.with_topic(mirrored)
        .with_audience(post_time=post_time[np.lexsort((post_time, owners(audience.post_offsets)))])
        .with_follows(follows._replace(since=pivot - follows.until, until=pivot - follows.since))
        .recounted()
    )


def compare(real: Answer, placebo: Answer) -> dict[str, Any]:
    """Both social shares, and whether the real one is surely the larger."""
    outside = [each.tables["share_draws"]["spontaneous"].to_numpy() for each in (real, placebo)]
    chance = float((outside[0][:, None] < outside[1]).mean())
    if real.finds_contagion and chance >= TAILS[1]:
        result = "passed"
    elif placebo.finds_contagion:
        result = "failed"
    else:
        result = "unclear" if real.finds_contagion else "idle"
    shares = {
        side + end: answer.fit[f"social{end}"]
        for side, answer in (("real", real), ("placebo", placebo))
        for end in ("", "_low", "_high")
    }
    return {**shares, "chance_real_is_larger": chance, "result": result}
