import random
from itertools import count

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagspread.errors import InputError
from tagspread.ranking.history import Participants, node_names
from tagspread.ranking.measures import Method, rank
from tagspread.ranking.rank import rank_traces
from tests.ranking import oracle


def rank_sets(traces, chances=None, **method):
    """Rank a history given as sets of names, and index the rows by name."""
    names = sorted(set().union(*traces))
    numbered = {tuple(sorted(names.index(name) for name in set(trace))) for trace in traces}
    participants = Participants(
        node_names(names),
        np.array([(chances or {}).get(name, 0.5) for name in names]),
        sorted(numbered, key=lambda trace: (len(trace), trace)),
    )
    rows = rank(participants, Method(**method), np.random.default_rng(0)).to_pylist()
    return {row["user_id"]: row for row in rows}


def members(row):
    return {member["user_id"] for member in row["contingency_set"]}


def random_sets(rng, names, traces, longest):
    return [set(rng.sample(names, rng.randint(1, min(longest, len(names))))) for _ in range(traces)]


@pytest.mark.parametrize(
    ("traces", "edge", "expected"),
    [
        ("AB AC D", "A", (1 / 2, 1 / 2, 3 / 8, 3 / 4)),
        ("AB AC D", "B", (1 / 3, 1 / 2, 1 / 8, 1 / 3)),
        ("AB AC D", "D", (1 / 2, 1, 5 / 8, 1)),
        ("AB AC AD", "A", (1, 1 / 2, 7 / 8, 7 / 8)),
        ("AB AC AD", "C", (1 / 3, 1 / 2, 1 / 8, 1 / 5)),
        ("AD AF CE DE EF", "C", (1 / 3, 1 / 2, 1 / 8, 2 / 7)),
        ("A AB C", "B", (0, 1 / 2, 0, 0)),
    ],
)
def test_worked_values_hold(traces, edge, expected):
    row = rank_sets(traces.split())[edge]
    assert [row[name] for name in ("responsibility", "capability", "dce", "ps")] == pytest.approx(
        expected
    )


def test_nresp_overstates_by_removing_every_trace():
    row = rank_sets(["AB", "AC", "AD"])["B"]
    assert (row["nresp"], row["appresp"]) == (1 / 2, 1 / 3)


def test_exact_search_improves_on_appresp():
    traces = ["AD", "AF", "CE", "DE", "EF"]
    greedy, exact = rank_sets(traces, effort=0)["C"], rank_sets(traces)["C"]
    assert (members(greedy), greedy["responsibility_method"]) == (set("ADF"), "greedy")
    assert (members(exact), exact["responsibility_method"]) == (set("DF"), "exact")


def test_every_measure_agrees_with_brute_force_on_thousands_of_histories():
    rng = random.Random(1)
    for _ in range(2000):
        traces = random_sets(rng, "ABCDEFG"[: rng.randint(2, 7)], rng.randint(1, 9), 4)
        chances = {
            name: rng.choice([0.5, 0.5, 0.1, 0.9, 1]) for name in sorted(set().union(*traces))
        }
        rows = rank_sets(traces, chances)
        for name, expected in oracle.measures(traces, chances).items():
            row = rows[name]
            for measure, value in expected.items():
                assert row[measure] == (value and pytest.approx(value, rel=1e-7, abs=0))
            assert row["responsibility_method"] == row["dce_method"] == "exact"
            if row["responsibility"]:
                assert oracle.is_contingency(traces, name, members(row))
                assert row["responsibility"] == 1 / (1 + len(members(row)))


def test_appresp_is_valid_and_both_greedy_methods_match_plain_ones():
    rng = random.Random(2)
    for _ in range(150):
        traces = random_sets(rng, [f"{n:02}" for n in range(30)], rng.randint(5, 80), 6)
        minimal = oracle.minimal(traces)
        for name, row in rank_sets(traces, effort=0).items():
            expected = oracle.greedy_set(minimal, name)
            if expected is None:
                assert row["appresp"] == row["nresp"] == 0
                continue
            assert members(row) == expected
            assert oracle.is_contingency(traces, name, expected)
            assert row["nresp"] == 1 / (1 + len(oracle.greedy_set(minimal, name, False)))


def test_branch_and_bound_agrees_with_an_integer_program():
    rng = random.Random(3)
    names = [f"{n:02}" for n in range(24)]
    histories = [[set(rng.sample(names, 3)) for _ in range(size)] for size in (15, 30, 70)]
    for traces in histories:
        for name, row in rank_sets(traces).items():
            assert row["responsibility_method"] == "exact"
            assert row["responsibility"] == oracle.solved_responsibility(traces, name)
            assert oracle.is_contingency(traces, name, members(row))


def test_history_too_hard_to_solve_falls_back_and_says_so():
    rng = random.Random(4)
    names = [f"{n:03}" for n in range(150)]
    traces = [set(rng.sample(names, 4)) for _ in range(500)]
    rows = rank_sets(traces, effort=0.001)
    assert {(row["responsibility_method"], row["dce_method"]) for row in rows.values()} == {
        ("greedy", "sampled")
    }
    assert all(oracle.is_contingency(traces, name, members(row)) for name, row in rows.items())


@pytest.mark.parametrize("effort", [0, 1])
def test_separate_groups_of_traces_rank_as_brute_force_says(effort):
    rng = random.Random(5)
    for _ in range(60):
        shapes = [random_sets(rng, "abcd", rng.randint(1, 4), 2) for _ in range(2)]
        traces = [
            {name + str(copy) for name in trace}
            for copy in range(rng.randint(2, 3))
            for trace in rng.choice(shapes)
        ][:7]
        chances = {name: rng.choice([0.5] * 9 + [1]) for name in sorted(set().union(*traces))}
        expected, minimal = oracle.measures(traces, chances), oracle.minimal(traces)
        for name, row in rank_sets(traces, chances, effort=effort).items():
            for measure in ("dce", "ps", "pn", *["responsibility"] * effort):
                value = expected[name][measure]
                assert row[measure] == (value and pytest.approx(value))
            if row["responsibility"]:
                assert oracle.is_contingency(traces, name, members(row))
                assert row["appresp"] == 1 / (1 + len(oracle.greedy_set(minimal, name)))
                assert row["nresp"] == 1 / (1 + len(oracle.greedy_set(minimal, name, False)))


def test_many_disjoint_paths_are_ranked_exactly():
    ranking = rank_traces(["s", user, "t"] for user in range(20_000)).to_pydict()
    assert set(ranking["responsibility"]) == {1 / 20_000}
    assert set(ranking["ps"]) == {1 / 2}
    assert set(ranking["responsibility_method"] + ranking["dce_method"]) == {"exact"}


def test_resp_cap_blends_standard_scores():
    rows = rank_sets(["AB", "AC", "D"], alpha=0.25)
    assert rows["D"]["resp_cap"] == pytest.approx(0.25 * 1 + 0.75 * 3**0.5)
    assert rank_sets(["AB"])["A"]["resp_cap"] == 0


def test_edges_are_ranked_from_paths_with_the_highest_dce_first():
    ranking = rank_traces([["s", "a", "t"], ["s", "t"]])
    assert ranking.select(["sender", "receiver", "dce"]).to_pydict() == {
        "sender": ["s", "a", "s"],
        "receiver": ["t", "t", "a"],
        "dce": [0.75, 0.25, 0.25],
    }


def test_no_user_matters_when_the_source_reaches_the_target_directly():
    [row] = rank_traces([["s", "a", "t"], ["s", "t"]], nodes=True).to_pylist()
    assert [row[name] for name in ("responsibility", "capability", "dce", "ps", "pn")] == [
        0,
        1,
        0,
        None,
        0,
    ]
    assert not len(rank_traces([["s", "t"]], nodes=True))


def test_origins_are_ranked_when_there_are_many_sources():
    ranking = rank_traces([["a", "t"], ["b", "t"]], nodes=True, many_sources=True)
    assert ranking.select(["user_id", "dce"]).to_pydict() == {
        "user_id": ["a", "b"],
        "dce": [0.5, 0.5],
    }


def test_labels_tell_parallel_edges_apart_and_edges_have_their_own_chances():
    table = pa.table(
        {
            "trace_id": [1, 2],
            "sender": ["s"] * 2,
            "receiver": ["t"] * 2,
            "edge": ["x", "y"],
            "chance": [0.9, None],
        }
    )
    ranking = rank_traces(table)
    assert ranking["edge"].to_pylist() == ["x", "y"]
    assert ranking["dce"].to_pylist() == pytest.approx([0.5, 0.1])


@given(
    st.lists(st.lists(st.sampled_from("abcdes"), max_size=5), min_size=1, max_size=8),
    st.randoms(),
    st.booleans(),
)
def test_order_and_repetition_of_traces_change_nothing(middles, rng, nodes):
    paths = [["s", *middle, "t"] for middle in middles]
    shuffled = rng.sample(paths * 2, 2 * len(paths))
    assert rank_traces(shuffled, nodes=nodes).equals(rank_traces(paths, nodes=nodes))


def table_of(*rows):
    names = ("trace_id", "sender", "receiver", "chance")
    return pa.Table.from_pylist([dict(zip(names, row, strict=False)) for row in rows])


@pytest.mark.parametrize(
    ("traces", "message"),
    [
        ([], "history is empty"),
        ([["s", "t"], ["s"]], "Trace 2 has no edge"),
        ([["s", "t"], ["s", "u"]], "Trace 2 ends at u"),
        ([["s", "t"], ["r", "t"]], "Trace 2 starts at r"),
        (table_of(("x", "s", "a"), ("x", "b", "t")), "Trace x is broken"),
        (table_of(("x", "s", None)), "Trace x lacks"),
        (table_of(("x", "s")), "no column receiver"),
        (table_of(("x", "s", "t", "often")), "Trace x has the chance often"),
        (table_of(("x", "s", "t", 0.2), ("y", "s", "t", 0.3)), "Trace y gives s -> t a second"),
    ],
)
def test_bad_history_is_refused_by_the_name_of_its_trace(traces, message):
    with pytest.raises(InputError, match=message):
        rank_traces(traces)


def test_endless_supply_of_paths_is_refused():
    with pytest.raises(InputError, match="over 100,000 traces"):
        rank_traces(["s", user, "t"] for user in count())
