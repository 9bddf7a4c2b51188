"""The chain's moves and its likelihood, each by itself."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

from benchmarks.prior_topics import draw_world, prior_topics
from benchmarks.written_model import twin_table
from tagspread.posterior import chains
from tagspread.posterior.evidence import gather_evidence
from tagspread.posterior.guide import learnt_guide
from tagspread.posterior.prior import default_prior
from tagspread.posterior.responses import CENTRES
from tagspread.posterior.sampler.state import (
    CENTRE,
    FORM,
    HALF_LIFE,
    IMMUNE,
    ODDS,
    OUTSIDE,
    REPOSTED,
    SPREAD,
    TILT,
    TWIN,
    Q,
)

PRIOR = default_prior(True)


@pytest.fixture
def chain():
    """A function that runs the responses alone, with proposals that lean some random way."""
    rng = np.random.default_rng(0)
    world = draw_world(rng)
    seen = next(t.seen for t in prior_topics(world, PRIOR, rng) if t.seen.topic.by_repost.any())
    evidence = gather_evidence(seen, world.group, seen.modelled)
    state, tally = chains._start(evidence, PRIOR, 0, rng)
    is_on_grid = learnt_guide(evidence, PRIOR)[:-1] > 0
    guide = learnt_guide(evidence, PRIOR, rng.exponential(100, tally.shape) * is_on_grid)

    def run(powers):
        state.parameters[REPOSTED] = rng.beta(PRIOR.repost_shape, 1)
        return chains._advance(evidence, PRIOR, state, powers, guide, rng, OUTSIDE)

    return evidence, run


def test_without_the_likelihood_the_moves_draw_from_the_prior(chain):
    _, run = chain
    draws = np.array([run(np.zeros(25)).parameters[-1] for _ in range(4000)])
    lives, odds = draws[:, HALF_LIFE].astype(int), draws[:, ODDS : ODDS + IMMUNE]
    present, chances = np.isfinite(odds), PRIOR.half_life_chances
    assert_allclose(np.bincount(lives) / len(draws), chances, atol=0.04)
    assert_allclose(present.mean(axis=0), chances @ PRIOR.presence_chances, atol=0.04)
    for kind in range(2):
        forms = np.bincount(draws[:, FORM + kind].astype(int), minlength=PRIOR.forms)
        assert_allclose(forms / len(draws), chances @ PRIOR.form_chances[:, kind], atol=0.04)
    assert_allclose(draws[:, CENTRE:SPREAD].mean(axis=0), (CENTRES - 1) / 2, rtol=0.05)
    assert np.exp(odds[present]).mean() == pytest.approx(PRIOR.kind_shape, rel=0.07)
    assert (draws[:, TILT:] < 0).mean() == pytest.approx(PRIOR.tilt_chance, abs=0.02)


def test_log_likelihood_equals_the_plain_sum_over_egos(chain):
    evidence, run = chain
    draws, adopters = run(np.full(60, 0.5)), len(evidence.group)
    tables = evidence.likelihood, twin_table(evidence.twin, adopters)
    sizes = np.diff(evidence.block_offsets)
    group, weight = np.repeat(evidence.block_group, sizes), np.repeat(evidence.block_weight, sizes)
    for drawn, fit in zip(draws.parameters, draws.fit, strict=True):
        tilts = np.pad(drawn[TILT:].reshape(-1, IMMUNE), ((0, 0), (0, 1)))
        shares = softmax(drawn[ODDS:REPOSTED] + tilts, axis=1)[group].T
        rows = []
        for kind in range(IMMUNE):
            life, q, form, spread = drawn[np.array([HALF_LIFE, Q, FORM, SPREAD]) + kind].astype(int)
            nearness = (1 - np.abs(np.arange(CENTRES) - drawn[CENTRE + kind])).clip(0)
            table = tables[kind == TWIN][life, q, form - PRIOR.forms * (kind == TWIN)]
            counted = table[:, evidence.block_offsets[0] :]
            rows.append(nearness @ PRIOR.type_weights[form, :, spread] @ counted)
        factors = (shares[:IMMUNE] * np.array(rows)[:, :-adopters]).sum(axis=0) + shares[IMMUNE]
        shown = shares[:IMMUNE, -adopters:] * np.array(rows)[:, -adopters:]
        social, outside = shown[0] + shown[1], shown[2] + chains._FAINT * factors[-adopters:]
        factors[-adopters:] = 1e-30 + np.where(
            evidence.is_seen, drawn[REPOSTED] * social, (1 - drawn[REPOSTED]) * social + outside
        )
        assert fit == pytest.approx(weight @ np.log(factors), abs=1e-3)
