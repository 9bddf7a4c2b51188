"""A topic with all that its fit needs, the ways in which the checks alter it, and its answer."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tagspread.posterior.audience import Audience, ego_count, offsets_of, owners
from tagspread.posterior.convergence import has_converged
from tagspread.posterior.crowds import partitions_of
from tagspread.posterior.estimates import SHARES
from tagspread.posterior.fit import Fitter, Task
from tagspread.posterior.topic import Topic
from tagspread.posterior.verdict import SURELY_SOME

_SHARE_COLUMNS = [name + end for name in SHARES for end in ("", "_low", "_high")]


class Outcome(NamedTuple):
    """What one check found, in sentences for a reader, and its tables by name."""

    finding: str
    tables: dict[str, pa.Table]


class Follows(NamedTuple):
    """One entry for each spell in which an ego followed an account."""

    follower: NDArray[np.int32]
    followee: NDArray[np.int32]
    since: NDArray[np.int64]
    until: NDArray[np.int64]

    def where(self, kept: NDArray[Any]) -> Self:
        return type(self)(*(values[kept] for values in self))


class Answer(NamedTuple):
    """A fit's rows of the study's tables, by name."""

    tables: dict[str, pa.Table]

    @property
    def fit(self) -> dict[str, Any]:
        """Its row of `topic_fits`."""
        row: dict[str, Any] = self.tables["topic_fits"].to_pylist()[0]
        return row

    @property
    def summary(self) -> dict[str, Any]:
        """The verdict, whether the sampler converged, and each share with its interval."""
        fit = self.fit
        converged = has_converged(fit["rhat"], fit["ess"])
        shares = {name: fit[name] for name in _SHARE_COLUMNS}
        return {"verdict": fit["verdict"], "converged": converged, **shares}

    @property
    def finds_contagion(self) -> bool:
        return bool(self.fit["social_low"] > SURELY_SOME)


class Subject(NamedTuple):
    """A topic and its fitter. It can be sent to another thread or machine."""

    fitter: Fitter
    task: Task

    @property
    def topic(self) -> Topic:
        return self.task.topic

    @property
    def audience(self) -> Audience:
        return self.fitter.population.audience

    @property
    def follows(self) -> Follows:
        audience = self.audience
        followee = owners(audience.follower_offsets)
        return Follows(audience.follower, followee, audience.followed_at, audience.unfollowed_at)

    def answer(self) -> Answer:
        """Fit the topic by the same code as the study does."""
        return Answer(dict(self.fitter.fit(self.task)))

    def with_fitter(self, **changes: Any) -> Self:
        return self._replace(fitter=replace(self.fitter, **changes))

    def with_topic(self, topic: Topic) -> Self:
        return self._replace(task=self.task._replace(topic=topic))

    def with_audience(self, **changes: Any) -> Self:
        audience = self.audience._replace(**changes)
        return self.with_fitter(population=self.fitter.population._replace(audience=audience))

    def with_follows(self, follows: Follows) -> Self:
        """Other follows, all of equal sway, since what the study learnt is of its own follows."""
        follower, followee, since, until = follows.where(
            np.lexsort((follows.since, follows.follower, follows.followee))
        )
        return self.with_audience(
            follower_offsets=offsets_of(followee, len(self.fitter.population.user_ids)),
            follower=follower,
            followed_at=since,
            unfollowed_at=until,
            followee_offsets=offsets_of(follower, ego_count(self.audience)),
            followee_gained_at=since[np.lexsort((since, follower))],
            followee_lost_at=until[np.lexsort((until, follower))],
        ).with_fitter(ties=np.ones((len(self.fitter.ties), len(follower)), np.float32))

    def recounted(self) -> Self:
        """Count the crowds' posts afresh, which a change of the window or the timelines needs."""
        old, egos = self.fitter.partitions, ego_count(self.audience)
        labels = [each.crowd[:egos] for each in old]
        new = partitions_of(self.fitter.population, labels, self.topic.window)
        return self.with_fitter(
            partitions=[a._replace(crowd=b.crowd) for a, b in zip(new, old, strict=True)]
        )


def percent(row: dict[str, Any], name: str = "social") -> str:
    """A share and its interval, as in "16% (6 to 26%)"."""
    mean, low, high = (100 * row[name + end] for end in ("", "_low", "_high"))
    return f"{mean:.0f}% ({low:.0f} to {high:.0f}%)"
