import shutil
from datetime import UTC, datetime

import pytest

from benchmarks.invented_bluesky import POST, PROFILE, REPOST, at
from tagspread.collect import missing
from tagspread.collect.records import OPT_OUT_LABEL
from tagspread.errors import InputError
from tests.collect.studies import reasons, records_of


def repository_bytes(network):
    return sum(size for request, _, size in network.log if request.method.endswith("getRepo"))


def test_a_second_call_fetches_only_what_is_new_and_changes_no_file(study, network, people):
    for number in range(500):
        people[1].post(f"post {number}", 4)
    study.collect("ana.test")
    whole, before = repository_bytes(network), {path: path.stat() for path in study.files()}
    assert "Nothing is new" in str(study.collect())
    assert study.files() == list(before)
    people[1].post("one more", 5)
    assert study.collect().added["posts"] == 1
    assert repository_bytes(network) < whole / 20
    assert study.records() == records_of(*people[:4])
    assert all(path.stat().st_mtime_ns == stat.st_mtime_ns for path, stat in before.items())


def test_an_ended_follow_gets_its_end_and_a_new_one_brings_its_followee(study, people):
    ana, bob, _, _, eve = people
    study.collect("ana.test")
    ana.delete(
        next(uri for uri, r in ana.uris("app.bsky.graph.follow").items() if r["subject"] == bob.did)
    )
    ana.follow(eve, 50)
    before = datetime.now(UTC)
    study.collect()
    study.collect()
    rows = {row["followee_id"]: row for row in study.lines("follows")[3:]}
    assert len(study.lines("follows")) == 5
    assert before < datetime.fromisoformat(rows[bob.did]["unfollowed_at"]) < datetime.now(UTC)
    assert datetime.fromisoformat(rows[bob.did]["followed_at"]) == datetime.fromisoformat(at(0))
    assert datetime.fromisoformat(rows[eve.did]["followed_at"]) == datetime.fromisoformat(at(50))
    assert study.records() == records_of(*people)


def test_a_deleted_post_keeps_only_its_time_kind_and_hashtags(study, people):
    bob = people[1]
    embed = {"external": {"uri": "https://regret.example", "title": "regret"}}
    reply = {"parent": {"uri": people[0].post("parent", 1)}}
    record = {"text": "regret #हिन्दी, #1 a#b", "createdAt": at(4), "embed": embed, "reply": reply}
    uri = bob.put(POST, record)
    study.collect("ana.test")
    assert study.files_with("regret")
    bob.delete(uri)
    assert study.collect().added["deleted posts"] == 1
    assert not study.files_with("regret")
    kept = {"$type": POST, "createdAt": at(4), "tags": ["हिन्दी"], "reply": reply}
    assert dict(study.records()) == dict(records_of(*people[:4])) | {uri: kept}
    assert study.collect().added["deleted posts"] == 0


def test_originals_from_outside_the_sample_come_once_and_without_text(study, network, people):
    ana, bob, _, _, eve = people
    shy = network.add("shy")
    shy.labels.append(OPT_OUT_LABEL)
    outside, gone = eve.post("an aside #owls", 1), eve.post("gone", 1)
    for uri in (outside, outside, gone, shy.post("#private", 1), bob.post("held", 1)):
        ana.repost(uri, 5)
    eve.delete(gone)
    assert "have no hashtags: 2" in str(study.collect("ana.test"))
    [asked] = [r.parameters["uris"] for r, _, _ in network.log if r.method.endswith("getPosts")]
    assert len(asked) == 3
    study.collect()
    assert not any(request.method.endswith("getPosts") for request, _, _ in network.log)
    kept = {"$type": POST, "createdAt": at(1), "tags": ["owls"]}
    assert study.records("original") == [(outside, kept)]


def test_absent_accounts_are_left_out_each_with_its_reason(study, network, people):
    ana, bob, cat, dan, eve = people
    ana.follow(eve)
    bob.labels.append(OPT_OUT_LABEL)
    cat.status, dan.status = "deactivated", "takendown"
    eve.put(PROFILE, {"labels": {"values": [{"val": OPT_OUT_LABEL}]}}, "self")
    summary = study.collect("ana.test")
    assert reasons(summary) == {
        bob.did: missing.OPTED_OUT,
        cat.did: missing.DEACTIVATED,
        dan.did: missing.TAKEN_DOWN,
        eve.did: missing.OPTED_OUT,
    }
    assert study.records() == records_of(ana)
    assert bob.did not in {request.get("did") for request, _, _ in network.log}
    assert "2  opted out of public view\n" in str(summary) + "\n"
    cat.status = "active"
    study.collect()
    assert study.records() == records_of(ana, cat)


def test_an_ego_that_opts_out_later_leaves_the_files_and_can_come_back(study, people):
    ana, bob, cat, dan, eve = people
    study.collect("ana.test", "bob.test")
    bob.labels.append(OPT_OUT_LABEL)
    assert study.collect().egos == 1
    assert study.records() == records_of(ana, cat, dan, eve)
    assert {follower for follower, _ in study.follows()} == {ana.did}
    assert not study.files_with("bob.test at")
    bob.labels.clear()
    assert study.collect().egos == 2
    assert study.records() == records_of(*people)
    assert len(study.follows()) == 4


def test_a_deleted_account_loses_its_texts_and_a_deactivated_one_does_not(study, people):
    study.collect("ana.test")
    people[1].status, people[2].status = "deleted", "deactivated"
    summary = study.collect()
    assert reasons(summary) == {"bob.test": missing.DELETED, "cat.test": missing.DEACTIVATED}
    assert not study.files_with("bob.test at")
    assert study.files_with("cat.test at")


def test_records_that_make_no_sense_are_counted_and_a_future_post_is_dated_when_seen(study, people):
    bob = people[1]
    sound = records_of(*people[:4])
    for time in ("yesterday", "0001-01-01T00:00:00Z", 7, None):
        bob.put(POST, {"text": "when?", "createdAt": time})
    bob.put(REPOST, {"subject": "at://nowhere", "createdAt": at(1)})
    future, imported = bob.post("early", 24 * 365 * 50), bob.post("imported", -1)
    summary = str(study.collect("ana.test"))
    records = dict(study.records())
    assert datetime.fromisoformat(records.pop(future)["createdAt"]) < datetime.now(UTC)
    assert records.pop(imported)["createdAt"] == at(-1)
    assert records == dict(sound)
    assert "valid time or subject: 5" in summary
    assert "as imported archives are: 1" in summary


@pytest.mark.parametrize("lost", ["ledger.sqlite", "posts/000001.jsonl.gz"])
def test_a_collection_that_has_lost_a_file_says_so(study, people, lost):
    study.collect("ana.test")
    (study.path / "bluesky-collection" / lost).unlink()
    with pytest.raises(InputError, match=lost):
        study.collect()
    shutil.rmtree(study.path / "bluesky-collection")
    study.collect()
    assert study.records() == records_of(*people[:4])
