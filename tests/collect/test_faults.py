import copy
import gzip
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from benchmarks.invented_bluesky import APP_VIEW, DIRECTORY, Reply, error
from tagspread.collect import guest, missing, raw_files
from tagspread.errors import TagspreadError
from tests.collect.studies import Study, reasons, records_of

FAULTS = {
    "refused for the rate": (lambda reply: error("RateLimitExceeded", 429), missing.RATE_LIMITED),
    "server error": (lambda reply: error("InternalServerError", 500), missing.NO_ANSWER),
    "silent": (lambda reply: replace(reply, delay=60), missing.NO_ANSWER),
    "cut connection": (lambda reply: replace(reply, sent_bytes=100), missing.DAMAGED),
    "cut file": (lambda reply: Reply(reply.body[:-40]), missing.DAMAGED),
    "a web page": (lambda reply: Reply(b"<html>" * 100), missing.DAMAGED),
    "oversized": (lambda reply: Reply(bytes(2**21)), missing.TOO_LARGE),
    "oversized once unpacked": (
        lambda reply: Reply(gzip.compress(bytes(2**21)), headers={"content-encoding": "gzip"}),
        missing.TOO_LARGE,
    ),
    "endless redirect": (lambda reply: Reply(b"", 302, {"location": ""}), missing.REFUSED),
}


def crowd(network, size):
    """An ego and its followees, each with two posts."""
    accounts = [network.add(f"user{number}") for number in range(size)]
    for account in accounts:
        account.post(f"first of {account.handle}", 1)
        account.post("second", 2)
        accounts[0].follow(account)
    return accounts


@pytest.mark.parametrize("fault", FAULTS)
def test_one_bad_account_stops_no_other_and_the_next_call_gets_it(study, network, people, fault):
    ana, bob, cat, dan, _ = people
    spoiled, reason = FAULTS[fault]
    study.set(timeout_seconds=0.5 if fault == "silent" else 30, max_repository_mb=1)
    network.spoil = lambda request, reply: spoiled(reply) if request.get("did") == bob.did else None
    assert reasons(study.collect("ana.test")) == {bob.did: reason}
    assert study.records() == records_of(ana, cat, dan)
    network.spoil = lambda request, reply: None
    assert study.collect().missing == []
    assert study.records() == records_of(ana, bob, cat, dan)


@pytest.mark.parametrize("fault", ["refused for the rate", "server error", "cut connection"])
def test_a_fault_in_the_first_try_of_every_request_loses_nothing(study, network, people, fault):
    tried = set()

    def spoil_once(request, reply):
        key = request.method, str(request.parameters)
        if key not in tried:
            tried.add(key)
            return FAULTS[fault][0](reply)
        return None

    people[0].repost(people[4].post("#owls", 1), 2)
    network.spoil = spoil_once
    assert study.collect("ana.test").missing == []
    assert study.records() == records_of(*people[:4])
    assert len(study.records("original")) == 1


def test_each_host_is_paced_by_its_own_headers(study, network):
    accounts = crowd(network, 40)
    network.limit = 25, 1
    assert study.collect("user0.test").missing == []
    assert sum(request.host == DIRECTORY for request, _, _ in network.log) > 25
    assert set(network.statuses) == {200}
    assert study.records() == records_of(*accounts)


def test_a_host_that_asks_for_a_day_of_peace_gets_it_and_holds_up_no_other(study, network):
    accounts = crowd(network, 20)
    refusal = Reply({}, 429, {"retry-after": 86_400})
    network.spoil = lambda request, reply: refusal if request.host == 1 else None
    assert set(reasons(study.collect("user0.test")).values()) == {missing.RATE_LIMITED}
    assert network.statuses[429] == 1
    assert study.records() == records_of(*accounts[::2])


def test_a_host_that_is_down_is_soon_left_alone(study, network, monkeypatch):
    accounts = crowd(network, 60)
    monkeypatch.setattr(guest, "TIMEOUTS_OF_A_DOWN_HOST", 0)
    network.spoil = lambda request, reply: (
        replace(reply, sent_bytes=0) if request.host == 1 else None
    )
    assert len(study.collect("user0.test").missing) == 30
    assert sum(request.host == 1 for request, _, _ in network.log) < 30
    assert study.records() == records_of(*accounts[::2])


def test_an_account_that_moves_is_followed_to_its_new_server(study, network, people):
    bob, cat = people[1:3]

    def move_cat(request, reply):
        if request.method == cat.did:  # just after the directory has answered
            cat.server = 1

    network.spoil = move_cat
    assert study.collect("ana.test").missing == []
    bob.server = 0
    bob.post("from my new server", 9)
    assert study.collect().missing == []
    assert study.records() == records_of(*people[:4])


def test_an_older_copy_or_another_accounts_repository_erases_nothing(study, network, people):
    bob, cat, dan = people[1:4]
    bob.car()
    backup = copy.deepcopy(bob)
    bob.post("after the backup", 9)
    study.collect("ana.test")
    wrong = {bob.did: backup.car(), cat.did: dan.car()}
    network.spoil = lambda request, reply: (car := wrong.get(request.get("did"))) and Reply(car)
    assert reasons(study.collect()) == {"bob.test": missing.OLDER_COPY, "cat.test": missing.DAMAGED}
    assert study.records() == records_of(*people[:4])


def test_new_blocks_that_do_not_fit_bring_the_whole_repository(study, network, people):
    study.collect("ana.test")
    people[1].post("new", 9)
    network.spoil = lambda request, reply: Reply(reply.body[:-9]) if request.get("since") else None
    assert study.collect().missing == []
    assert study.records() == records_of(*people[:4])


def test_an_account_that_the_app_view_rejects_spoils_no_batch(study, network, people):
    ana, bob, cat, dan, _ = people
    network.spoil = lambda request, reply: (
        error("InvalidRequest") if cat.did in request.parameters.get("actors", ()) else None
    )
    assert reasons(study.collect("ana.test")) == {cat.did: missing.REFUSED}
    assert study.records() == records_of(ana, bob, dan)


def test_a_call_that_reaches_nobody_fails_and_loses_nothing(study, network, people):
    study.collect("ana.test")
    network.spoil = lambda request, reply: error("Down", 503) if request.host == APP_VIEW else None
    with pytest.raises(TagspreadError, match="did not answer"):
        study.collect()
    assert study.records() == records_of(*people[:4])


def test_a_stop_at_any_write_to_disk_loses_and_repeats_nothing(
    tmp_path, network, people, monkeypatch
):
    ana, bob = people[:2]
    commit, left = raw_files.commit, [0]

    def commit_until_the_disk_fails(draft, path):
        left[0] -= 1
        if left[0] == 0:
            raise OSError("No space left on device")
        commit(draft, path)

    monkeypatch.setattr(raw_files, "commit", commit_until_the_disk_fails)
    ana.repost(people[4].post("#owls", 1), 2)
    for stop in range(1, 100):
        study, regret = Study(tmp_path / str(stop), network), bob.post("regret", 4)
        left[0], expected = stop, [uri for uri, _ in records_of(*people[:4])]
        for is_second in (False, True):
            if is_second:
                bob.delete(regret)
            try:
                study.collect("ana.test")
            except OSError:
                study.collect()
        assert [uri for uri, _ in study.records()] == expected
        assert (len(study.follows()), len(study.records("original"))) == (3, 1)
        assert not study.files_with("regret")
        if left[0] > 0:
            break
    assert 5 < stop < 99


def test_a_killed_collection_is_finished_by_the_next_call(study, network):
    accounts = crowd(network, 30)
    slow = {account.did for account in accounts[-5:]}
    network.spoil = lambda request, reply: replace(reply, delay=60 * (request.method in slow))
    saving_at_once = (
        "from tagspread.collect import tasks; tasks.CHECKPOINT_SECONDS = 0;"
        "from tagspread.cli import main; main()"
    )
    options = [f"--{name}={url}" for name, url in network.addresses.items()]
    command = [sys.executable, "-c", saving_at_once, "collect", study.path, "user0.test", *options]
    with subprocess.Popen(command) as process:
        deadline = time.monotonic() + 120
        while len(study.files("posts")) < 10 and time.monotonic() < deadline:
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGKILL)
    assert study.follows() == []  # no ego yet, since some followees are still to come
    network.spoil = lambda request, reply: None
    assert study.collect().missing == []
    assert sum(bool(request.get("since")) for request, _, _ in network.log) >= 10
    assert study.records() == records_of(*accounts)
    assert len(study.follows()) == 29
