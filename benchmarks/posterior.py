"""The posterior's sampler, beside a plain version of the written model in NumPyro.

python -m benchmarks.posterior [--topics 3] [--draws 2000] [--tiny]

Both fit the same small topics from the same table of each ego's chances, with two families of
outside causes: the whole span, and each day. NumPyro samples the continuous parameters by NUTS and
the choices on grids by Gibbs steps. Both times include warming up and leave out compiling. The
command fails if the two disagree on a topic on which NumPyro converges.
"""

import argparse
import sys
from functools import partial
from itertools import islice
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from numpyro import distributions as dist
from numpyro.infer import NUTS, DiscreteHMCGibbs

from benchmarks.measuring import timed
from benchmarks.prior_topics import draw_world, prior_topics
from benchmarks.written_model import twin_table
from tagspread.posterior.chains import Budget, sample_posterior, shares_of
from tagspread.posterior.convergence import Convergence, convergence, has_converged
from tagspread.posterior.evidence import Evidence, Replay, gather_evidence
from tagspread.posterior.outside import Doses
from tagspread.posterior.prior import Prior, default_prior
from tagspread.posterior.sampler.state import TINY
from tagspread.terms import MECHANISMS, SPONTANEOUS

_CHAINS = 4
_OUR_DRAWS = 100_000  # fewer would leave the effective sample size itself uncertain
_FAMILIES = (3, 4)  # in the generated timelines, these are everyone's days and the whole span
_ERRORS_APART = 4  # mean shares that differ by more Monte Carlo errors than this disagree


class Fit(NamedTuple):
    shares: np.ndarray  # (draws, mechanisms)
    causes: np.ndarray  # (adoptions, mechanisms)
    checks: Convergence
    seconds: float  # of processor time

    @property
    def speed(self) -> float:
        return self.checks.ess / self.seconds


def with_few_causes(seen: Replay) -> Replay:
    doses = seen.doses
    kept = np.isin(doses.family, _FAMILIES)
    pairs = kept[doses.cause]
    cause, family = (kept.cumsum() - 1)[doses.cause[pairs]], doses.family[kept] - _FAMILIES[0]
    reach, scale = doses.reach[kept], doses.scale[list(_FAMILIES)]
    few = Doses(doses.adoption[pairs], cause, doses.dose[pairs], family, reach, scale)
    return seen._replace(doses=few)


def plain_model(
    evidence: Evidence, doses: Doses, prior: Prior, tables: list[jax.Array], weights: jax.Array
) -> None:
    """docs/model.md for one group, with each ego's kind and type summed out.

    The likelihood's tables and the types' weights are arguments, as large constants compile slowly.
    """
    (lives, qs, _, _, all_rows), (_, partitions, twin_forms, _, _) = (t.shape for t in tables)
    _, centres, spreads, _ = weights.shape
    adopters = len(evidence.is_seen)
    holdouts = all_rows - 2 * adopters

    def choice(name, chances):
        return numpyro.sample(name, dist.Categorical(probs=jnp.asarray(chances / chances.sum())))

    life, q = choice("life", prior.half_life_chances), choice("q", np.ones(qs))
    forms = [
        choice("first form", jnp.asarray(prior.form_chances)[life, 0]),
        choice("second form", jnp.asarray(prior.form_chances)[life, 1]),
        prior.forms + choice("twin form", np.ones(twin_forms)),
    ]
    twin = choice("twin life", np.ones(lives)), choice("partition", np.ones(partitions))
    chances = jnp.asarray(prior.presence_chances)[life]
    present = [choice(f"presence {kind}", jnp.array([1 - p, p])) for kind, p in enumerate(chances)]
    shapes = jnp.array([prior.kind_shape] * 3 + [prior.immune_shape])
    kinds = numpyro.sample("kinds", dist.Dirichlet(shapes)) * jnp.array([*present, 1])
    kinds /= kinds.sum()
    centre = numpyro.sample("centre", dist.Uniform(0, centres - 1).expand([3]))
    rows = []
    for kind, (timing, form) in enumerate(zip([(life, q), (life, q), twin], forms, strict=True)):
        spread = choice(f"spread {kind}", np.ones(spreads))
        nearness = jnp.maximum(1 - jnp.abs(jnp.arange(centres) - centre[kind]), 0)
        table = (
            tables[1][(*timing, form - prior.forms)] if kind == 2 else tables[0][(*timing, form)]
        )
        rows.append(kinds[kind] * (nearness @ weights[form, :, spread]) @ table)
    untagged, shown = sum(rows) + kinds[-1], [row[holdouts + adopters :] for row in rows]
    numpyro.factor("holdouts", jnp.log(untagged[evidence.block_offsets[0] : holdouts]).sum())

    # A rate's gamma prior times its factor exp(-rate) is a constant times a gamma of rate
    # 1 + 1 / scale. Its tiny shape is written by way of a uniform, or NUTS could not move.
    law = dist.Gamma(prior.concentration_shape, prior.concentration_rate)
    concentration = numpyro.sample("concentration", law.expand([len(_FAMILIES)]))
    numpyro.factor("untagged posts", -concentration @ np.log1p(doses.scale))
    shape = concentration[doses.family] * doses.reach
    size = numpyro.sample("size", dist.Gamma(shape + 1, 1 + 1 / doses.scale[doses.family]))
    idleness = numpyro.sample("idleness", dist.Exponential(1).expand(shape.shape))
    rate = size * jnp.exp(-idleness / (shape + 1e-12))
    hazard = jnp.zeros(adopters).at[doses.adoption].add(rate[doses.cause] * doses.dose)

    reposted = numpyro.sample("reposted", dist.Beta(prior.repost_shape, 1))
    manner = jnp.where(evidence.is_seen, reposted, 1 - reposted)
    by_simple = sum(shown[kind] * (forms[kind] < prior.simple_forms) for kind in range(2))
    by_complex = sum(shown[kind] * (forms[kind] >= prior.simple_forms) for kind in range(2))
    outside = shown[2] + hazard * untagged[holdouts : holdouts + adopters]
    ways = jnp.stack([manner * by_simple, manner * by_complex, ~evidence.is_seen * outside], axis=1)
    ways += TINY  # a chain may start with no kind that could explain a repost
    numpyro.factor("adopters", jnp.log(ways.sum(axis=1)).sum())
    numpyro.deterministic("causes", ways / ways.sum(axis=1, keepdims=True))


def fit_by_numpyro(
    evidence: Evidence, doses: Doses, prior: Prior, draws: int, rng: np.random.Generator
) -> Fit:
    """Each chain warms up for half as many steps as it then draws."""
    kernel = DiscreteHMCGibbs(NUTS(partial(plain_model, evidence, doses, prior)))
    twin = twin_table(evidence.twin, len(evidence.group))
    warm_up, arrays = draws // 2, jax.device_put(([evidence.likelihood, twin], prior.type_weights))

    def chain(key, arrays):
        def step(state, _):
            state = kernel.sample(state, arrays, {})
            return state, kernel.postprocess_fn(arrays, {})(state.z)["causes"]

        start = kernel.init(key, warm_up, None, arrays, {})
        return jax.lax.scan(step, start, length=warm_up + draws)[1][warm_up:]

    keys = jax.random.split(jax.random.PRNGKey(rng.integers(2**31)), _CHAINS)
    compiled, chains = jax.jit(chain).lower(keys[0], arrays).compile(), []
    timing = timed(lambda: chains.extend(np.asarray(compiled(key, arrays)) for key in keys))
    causes = np.concatenate(chains)
    # Our sampler reports the shares of drawn causes, so the same is done here.
    drawn = (causes.cumsum(axis=2)[..., :-1] < rng.random((*causes.shape[:2], 1))).sum(axis=2)
    shares = (drawn[..., None] == np.arange(len(MECHANISMS))).mean(axis=1)
    checks = convergence(shares.reshape(_CHAINS, draws, -1))
    return Fit(shares, causes.mean(axis=0), checks, timing.cpu)


def fit_by_tagspread(evidence: Evidence, prior: Prior, rng: np.random.Generator) -> Fit:
    fits, budget = [], Budget(_OUR_DRAWS, _OUR_DRAWS)
    sample_posterior(evidence, prior, Budget(200, 200), rng)  # compiles the kernels
    timing = timed(lambda: fits.append(sample_posterior(evidence, prior, budget, rng)))
    [(draws, checks)] = fits
    return Fit(shares_of(draws.adoptions), draws.causes, checks, timing.cpu)


def compare(ours: Fit, theirs: Fit) -> bool:
    """Print both fits, and say whether they agree."""
    for name, fit in (("tagspread", ours), ("NumPyro", theirs)):
        print(
            f"  {name:<9} shares {fit.shares.mean(axis=0).round(3)}, their standard deviations"
            f" {fit.shares.std(axis=0).round(3)}, R-hat {fit.checks.rhat:.3f},"
            f" {fit.checks.ess:.0f} effective draws in {fit.seconds:.1f} s"
        )
    gap = np.abs(ours.shares.mean(axis=0) - theirs.shares.mean(axis=0)).max()
    error = np.hypot(ours.checks.error, theirs.checks.error)
    print(
        f"  The shares differ by up to {gap:.3f}, with a Monte Carlo error of {error:.3f}, and an"
        f" adoption's probabilities by up to {np.abs(ours.causes - theirs.causes).max():.3f}.\n"
        f"  Ours gives {ours.speed / theirs.speed:.0f} times the effective draws per second.",
        flush=True,
    )
    return gap <= _ERRORS_APART * error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", type=int, default=5)
    parser.add_argument("--draws", type=int, default=4000, help="in each of NumPyro's chains")
    parser.add_argument("--tiny", action="store_true", help="only show that it runs")
    options = parser.parse_args()
    count, draws = (1, 30) if options.tiny else (options.topics, options.draws)
    numpyro.enable_x64()
    jax.config.update("jax_disable_most_optimizations", options.tiny)
    prior, (simulation, sampling) = default_prior(True), np.random.default_rng(0).spawn(2)
    world, agreed = draw_world(simulation), []
    mixed = (
        topic
        for topic in prior_topics(world, prior, simulation)
        if 0.25 < np.mean(topic.mechanisms == SPONTANEOUS) < 0.75
    )
    for topic in islice(mixed, count):
        seen = with_few_causes(topic.seen)
        evidence = gather_evidence(seen, 0 * world.group, seen.modelled)
        print(f"{len(topic.mechanisms)} adopters, {len(seen.doses.reach)} outside causes")
        ours = fit_by_tagspread(evidence, prior, sampling)
        theirs = fit_by_numpyro(evidence, seen.doses, prior, draws, sampling)
        agrees = compare(ours, theirs)
        if has_converged(theirs.checks.rhat, theirs.checks.ess):
            agreed.append(agrees)
        else:
            print("  NumPyro has not converged, so this topic shows nothing either way.")
    if not all(agreed):
        sys.exit("The two samplers disagree.")
    if not agreed and not options.tiny:
        sys.exit("NumPyro converged on no topic. Give it more --draws.")


if __name__ == "__main__":
    main()
