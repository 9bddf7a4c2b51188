import random
from math import comb

import numpy as np
import pytest

from tagspread.ranking import effects, elimination, planning, rare_sampling
from tagspread.ranking.history import History
from tagspread.ranking.incidence import reduce
from tagspread.ranking.rank import rank_traces
from tests.ranking import oracle


def closely(expected):
    return pytest.approx(expected, rel=1e-7, abs=0)


def offer_one_form(monkeypatch, circuit):
    def find_plan(graphs, cells):
        return planning.find_plan([graph for graph in graphs if graph.is_circuit == circuit], cells)

    monkeypatch.setattr(elimination, "find_plan", find_plan)


@pytest.fixture(params=[True, False], ids=["circuit", "inclusion and exclusion"])
def either_form(request, monkeypatch):
    offer_one_form(monkeypatch, request.param)


@pytest.mark.usefixtures("either_form")
def test_dce_agrees_with_brute_force_in_either_form():
    rng = random.Random(8)
    for _ in range(300):
        paths = [
            ["s", *rng.sample("abcdefg", rng.randint(1, 4)), "t"] for _ in range(rng.randint(1, 15))
        ]
        traces, chance = oracle.node_sets(paths), rng.random()
        expected = oracle.outcomes(traces, dict.fromkeys(set().union(*traces), chance))
        for row in rank_traces(paths, nodes=True, chance=chance).to_pylist():
            decides, fails, succeeds = expected[row["user_id"]]
            assert [row["dce"], row["ps"], row["pn"]] == closely(
                [decides, decides / fails, decides / succeeds]
            )


@pytest.mark.usefixtures("either_form")
def test_long_chain_keeps_its_tiny_dce_and_is_necessary():
    rows = rank_traces([range(101)]).to_pylist()
    assert [row["dce"] for row in rows] == closely([2.0**-99] * 100)
    assert [row["pn"] for row in rows] == closely([1] * 100)


@pytest.mark.usefixtures("either_form")
@pytest.mark.parametrize(("size", "chance"), [(6, 0.5), (7, 0.999), (7, 1e-9)])
def test_signed_sums_that_cancel_are_still_exact(size, chance):
    """Every user of one layer reaches every user of the next, so the answer has a closed form."""
    paths = [["s", f"a{i}", f"b{j}", "t"] for i in range(size) for j in range(size)]
    ranking = rank_traces(paths, nodes=True, chance=chance)
    layer_up = sum(
        comb(size, k) * chance**k * (1 - chance) ** (size - k) for k in range(1, size + 1)
    )
    assert set(ranking["dce_method"].to_pylist()) == {"exact"}
    assert ranking["dce"].to_pylist() == closely([(1 - chance) ** (size - 1) * layer_up] * 2 * size)


def test_rows_that_cancel_in_a_large_history_are_sampled_instead(monkeypatch):
    monkeypatch.setattr("tagspread.ranking.elimination._MOST_DECIMAL_WORK", 0)
    offer_one_form(monkeypatch, circuit=False)
    paths = [["s", f"a{i}", f"b{j}", "t"] for i in range(4) for j in range(4)]
    for row in rank_traces(paths, nodes=True, chance=1e-12, effort=0.1).to_pylist():
        assert row["dce_method"] == "sampled"
        assert row["dce"] == pytest.approx(4e-12, rel=1e-3, abs=0)
        assert row["pn"] == pytest.approx(1, rel=1e-3)


def random_participants(seed, traces, users, lengths, chance):
    rng = random.Random(seed)
    paths = [["s", *rng.sample(range(users), rng.randint(*lengths)), "t"] for _ in range(traces)]
    return History.from_paths(paths).nodes(chance)


def exact_and_sampled(participants, monkeypatch, seeds):
    history = reduce(participants), participants.chances
    exact = effects.trace_effects(*history, 1, np.random.default_rng(0))
    monkeypatch.setattr(planning, "_MOST_FACTORS", 0)
    runs = [
        effects.trace_effects(*history, 0.125, np.random.default_rng(seed)) for seed in range(seeds)
    ]
    assert exact.exact.all()
    return exact, runs


@pytest.mark.parametrize(
    "shape",
    [
        (30, 150, (3, 18), 0.5),
        (110, 200, (2, 3), 0.5),
        (30, 60, (4, 6), 0.1),
        (40, 60, (2, 5), 0.8),
    ],
    ids=["long traces", "rare failure", "rare success", "reliable users"],
)
def test_sampled_dce_is_close_and_its_stated_errors_hold(shape, monkeypatch):
    exact, runs = exact_and_sampled(random_participants(5, *shape), monkeypatch, 8)
    live = exact.dce > 0
    misses = np.array([(run.dce - exact.dce)[live] for run in runs])
    scores = misses / np.array([run.errors[live] for run in runs])
    assert np.median(np.abs(misses) / exact.dce[live]) < 0.01
    assert 0.5 < np.sqrt(np.mean(scores**2)) < 1.4
    assert runs[0].sufficiency == pytest.approx(exact.sufficiency, rel=0.2, abs=0)
    assert runs[0].necessity == pytest.approx(exact.necessity, rel=0.2, abs=0)


def test_dense_history_is_sampled_without_forcing_traces(monkeypatch):
    monkeypatch.setattr(effects, "_TRACE_VISITS", 0)
    monkeypatch.setattr(rare_sampling, "_afford", lambda *_: (False, 64, 32))
    exact, [run] = exact_and_sampled(random_participants(6, 60, 16, (3, 4), 0.5), monkeypatch, 1)
    assert np.all(np.abs(run.dce - exact.dce) <= 4 * run.errors)
    assert np.all(run.errors <= 0.05 * exact.dce)


def test_sampling_leaves_out_only_participants_that_never_fail(monkeypatch):
    participants = random_participants(7, 20, 20, (3, 4), 0.5)
    participants.chances[:2] = 1
    exact, [run] = exact_and_sampled(participants, monkeypatch, 1)
    assert np.isnan(run.dce[:2]).all()
    assert np.all(np.abs(run.dce - exact.dce)[2:] <= 4 * run.errors[2:])


def test_errors_hold_when_several_components_are_sampled(monkeypatch):
    rng = random.Random(9)
    paths = [
        ["s", *(f"{part}{user}" for user in rng.sample(range(12), 3)), "t"]
        for part in "abc"
        for _ in range(15)
    ]
    exact, runs = exact_and_sampled(History.from_paths(paths).nodes(0.5), monkeypatch, 8)
    scores = np.array([(run.dce - exact.dce) / run.errors for run in runs])
    assert not any(run.exact.any() for run in runs)
    assert 0.5 < np.sqrt(np.mean(scores**2)) < 1.4
