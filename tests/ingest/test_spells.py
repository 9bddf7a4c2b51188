"""When follows began and ended."""

import random

from tests.ingest.studies import json_lines, table

SPELLS = "select follower_id, day(followed_at), day(unfollowed_at) from follows order by all"


def plain_spells(copies):
    """Day by day, a follow holds if a copy covers the day. An open copy lasts to the next end."""
    ends = {}
    for began, ended in copies:
        ends[began] = max(ends.get(began, 0), ended or 0)
    covered = set()
    for began, ended in ends.items():
        later = [end for start, end in ends.items() if start >= began and end]
        covered |= set(range(began, ended or min(later, default=99)))
    starts = sorted(day for day in covered if day - 1 not in covered)
    stops = sorted(day + 1 for day in covered if day + 1 not in covered)
    return [
        (start, None if stop == 99 else stop) for start, stop in zip(starts, stops, strict=True)
    ]


def test_copies_of_a_follow_are_joined_into_spells_that_never_overlap(ingest, write):
    rng, rows, expected = random.Random(0), [], []
    for follower in range(100, 400):
        starts = [rng.randrange(1, 20) for _ in range(rng.randrange(1, 5))]
        copies = [(day, rng.choice([None, day + rng.randrange(1, 6)])) for day in starts]
        rows += [f"{follower},1,2024-05-{a:02},{f'2024-05-{b:02}' if b else ''}" for a, b in copies]
        rows += [f"{follower},1,,"] * rng.randrange(2)
        expected += [(str(follower), *spell) for spell in plain_spells(copies)]
    header = "follower_id,followee_id,followed_at,unfollowed_at"
    result = ingest(follows=write("f.csv", table(*rows, "5,1,,", "6,1,,2024-05-02", header=header)))
    assert result.rows(SPELLS) == [*expected, ("5", None, None), ("6", None, 2)]
    assert result.column("select distinct followees from egos") == [1]


def test_a_deleted_bluesky_follow_ends_and_a_repost_keeps_its_parent(ingest, write):
    def event(day, collection, key, **record):
        commit = {"collection": f"app.bsky.{collection}", "rkey": key, "operation": "delete"}
        if record:
            record["createdAt"] = f"2024-05-{day:02}T00:00:00Z"
            commit |= {"operation": "create", "record": record}
        seen = (1714521600 + 86400 * (day - 1)) * 10**6
        return {"did": "did:plc:a", "time_us": seen, "kind": "commit", "commit": commit}

    original, via = ({"uri": f"at://did:plc:{name}/app.bsky.feed.post/k"} for name in "bc")
    events = json_lines(
        event(1, "graph.follow", "one", subject="did:plc:b"),
        event(3, "graph.follow", "one"),
        event(5, "graph.follow", "two", subject="did:plc:b"),
        event(6, "feed.repost", "three", subject=original, via=via),
    )
    result = ingest(write("stream.jsonl", events), "stream.jsonl")
    assert result.rows(SPELLS) == [("did:plc:a", 1, 3), ("did:plc:a", 5, None)]
    assert result.column("select via_author_id from repost_parents") == ["did:plc:c"]
    assert result.counts == (3, 0, 1, 0)
