import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from tagspread.report.cascade_layout import lay_out


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 25)), min_size=1, max_size=20))
def test_any_reposts_make_trees_that_grow_in_time_and_never_mix(adopters):
    """Each adopter has a time and a source, who may adopt later, at once or not at all."""
    seconds = dict(enumerate(sorted(second for second, _ in adopters)))
    transmissions = [
        {
            **dict.fromkeys(["place", "transmissions", "kind", "probability"], 0),
            **dict.fromkeys(["mechanism", "source_mechanism"], "simple"),
            "user_id": user,
            "name": user,
            "second": seconds[user],
            "source_id": source,
            "source_name": source,
            "source_second": seconds.get(source),
        }
        for user, (_, source) in enumerate(adopters)
        if source != user
    ]
    users = lay_out(transmissions)
    trees = nx.DiGraph((s, turn) for turn, s in enumerate(users["source_turn"]) if s is not None)
    given_pairs = {(row["source_id"], row["user_id"]) for row in transmissions}
    assert {(users["name"][a], users["name"][b]) for a, b in trees.edges} <= given_pairs
    assert all(source < turn for source, turn in trees.edges)
    assert users["second"] == sorted(users["second"])
    assert len(trees) == len(set(users["name"])) == len(users["turn"])
    for turn in trees:
        below = nx.descendants(trees, turn)
        assert users["descendants"][turn] == len(below)
        lines = [users["line"][other] for other in {turn, *below}]
        ends = [other for other in trees if not trees.out_degree(other)]
        level = {other for other in ends if min(lines) <= users["line"][other] <= max(lines)}
        assert level <= {turn, *below}
