"""One topic's spread, with the true cause of every adoption."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tagspread.simulation.timelines import Timelines, instants
from tagspread.simulation.traits import Traits
from tagspread.terms import DAY, MECHANISMS

NEVER = -1


@dataclass(frozen=True)
class Cascade:
    timelines: Timelines
    traits: Traits
    tagged: NDArray[np.bool_]  # (posts,)
    aware_post: NDArray[np.int64]  # (users,), the followee's post that convinced them, or NEVER
    adoption_post: NDArray[np.int64]  # (users,), their first tagged post, or NEVER

    @property
    def adopters(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.adoption_post != NEVER)

    def posts(self) -> pa.Table:
        """Every post, tagged or not, as `post_id, author_id, posted_at`."""
        return self.timelines.posts()

    def topic_posts(self, topic: str = "simulated") -> pa.Table:
        """The tagged posts, as `topic, post_id, author_id, posted_at`."""
        posts = self.timelines.posts(np.flatnonzero(self.tagged))
        return posts.add_column(0, "topic", pa.repeat(topic, len(posts)))

    def labels(self, topic: str = "simulated") -> pa.Table:
        """One row per adopter, by user.

        `beta` is null for a complex user and `phi` for a simple one. `waiting_days` runs from
        aware to detected, and like `aware_post_id` is null for a spontaneous adoption.
        """
        users = self.adopters
        is_complex = self.traits.is_complex[users]
        spontaneous = self.aware_post[users] == NEVER
        adopted_at = self.timelines.times[self.adoption_post[users]]
        waited = adopted_at - self.timelines.times[self.aware_post[users]]
        return pa.table(
            {
                "user_id": users.astype(np.int32),
                "topic": pa.repeat(topic, len(users)),
                "adopted_at": instants(adopted_at),
                "mechanism": pa.array(MECHANISMS).take(np.where(spontaneous, 2, is_complex)),
                "beta": pa.array(self.traits.beta[users], mask=is_complex),
                "phi": pa.array(self.traits.phi[users], mask=~is_complex),
                "aware_post_id": pa.array(self.aware_post[users], mask=spontaneous),
                "waiting_days": pa.array(waited / DAY, mask=spontaneous),
            }
        )
