"""A topic's draws, pooled over the chains and, in a very large topic, over groups of egos."""

import numpy as np

from tagspread.posterior.audience import Audience, Topic
from tagspread.posterior.chains import sample_posterior
from tagspread.posterior.evidence import Observed, gather_evidence
from tagspread.posterior.sampler import Draws

# A fit takes about 10 kB an adopter, and with this many the prior no longer matters.
MOST_ADOPTERS = 10_000


def pooled_draws(
    audience: Audience, topic: Topic, observed: Observed, draws: int, rng: np.random.Generator
) -> tuple[Draws, float]:
    """The draws, with means in place of sums, and the largest gap between the chains' shares."""
    adopters = topic.adopter[observed.counted]
    groups = -(-len(adopters) // MOST_ADOPTERS)
    group_of = rng.integers(groups, size=len(audience.degree))
    fits = []
    for group in range(groups):
        evidence = gather_evidence(audience, topic, observed, group_of == group, rng)
        fits.append(sample_posterior(evidence, draws // min(groups, 3), rng))
    sizes = np.bincount(group_of[adopters])
    place = np.argsort(np.argsort(group_of[adopters], kind="stable"))
    chains = [
        Draws(
            shares=np.average([part.shares for part in parts], axis=0, weights=sizes),
            q=np.average([part.q for part in parts], axis=0, weights=sizes),
            weights=np.average([part.weights for part in parts], axis=0, weights=sizes),
            causes=np.concatenate([part.causes for part in parts])[place],
            outside_chance=np.concatenate([part.outside_chance for part in parts])[place],
            outside_tags=np.sum([part.outside_tags for part in parts], axis=0),
        )
        for parts in zip(*fits, strict=True)
    ]
    gap = np.ptp([chain.shares.mean(axis=0) for chain in chains], axis=0).max()
    return _as_one(chains), float(gap)


def _as_one(chains: list[Draws]) -> Draws:
    count = sum(len(chain.q) for chain in chains)
    return Draws(
        shares=np.concatenate([chain.shares for chain in chains]),
        q=np.concatenate([chain.q for chain in chains]),
        weights=np.concatenate([chain.weights for chain in chains]),
        causes=np.sum([chain.causes for chain in chains], axis=0) / count,
        outside_chance=np.sum([chain.outside_chance for chain in chains], axis=0) / count,
        outside_tags=np.sum([chain.outside_tags for chain in chains], axis=0) / count,
    )
