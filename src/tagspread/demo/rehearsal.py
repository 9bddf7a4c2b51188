"""Compiling the kernels on two cores, by running them on tiny inputs.

A process compiles one kernel at a time, and after an install that is most of the demo's wait. So
this module, run as a program, compiles the posterior's kernels while the demo compiles the others.
Each side imports only what it needs, so that the longer one starts soon.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa

_USERS = 12


@contextmanager
def rehearsing() -> Iterator[None]:
    """When the block ends, the kernels are in numba's cache. That takes no time if they were."""
    # A failure there loses nothing, since a kernel is also compiled when it is first used.
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as other:
        try:
            yield
            _rehearse_others(np.random.default_rng(0))
            other.wait()
        finally:
            other.kill()


def rehearse_posterior(rng: np.random.Generator) -> dict[str, pa.Table]:
    """Fit a topic that a ring of users has in the later half of their posts."""
    from tagspread.posterior.in_memory import posterior_of
    from tagspread.settings import Settings
    from tagspread.settings.posterior import PosteriorSettings
    from tagspread.simulation.timelines import Timelines

    posts = Timelines.draw(np.ones(_USERS), 20 * _USERS, rng).posts()
    tagged = posts.append_column("topic", pa.repeat("rehearsed", len(posts)))[len(posts) // 2 :]
    users = np.arange(_USERS, dtype=np.int32)
    follows = pa.table({"follower_id": users, "followee_id": np.roll(users, 1)})
    short = PosteriorSettings(min_adopters=_USERS, draws=200, max_draws=200)
    return posterior_of(posts, tagged, follows, Settings(posterior=short))


def _rehearse_others(rng: np.random.Generator) -> None:
    from tagspread.ranking.rank import rank_traces
    from tagspread.synchronous.population import draw_network, mixed_run

    # The first history is solved exactly, and the second is so tangled that it has to be sampled.
    for users, effort in ((_USERS, 1), (4 * _USERS, 0)):
        paths = [[-1, *rng.permutation(users)[:4].tolist(), -2] for _ in range(2 * users)]
        rank_traces(paths, nodes=True, chance=0.01, effort=effort)
    mixed_run(draw_network("erdos_renyi", rng), 1.0, rng)


if __name__ == "__main__":
    rehearse_posterior(np.random.default_rng(0))
