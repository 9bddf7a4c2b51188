import io
from contextlib import suppress

import libipld
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.invented_bluesky import FOLLOW, LIKE, POST, REPOST, Account
from tagspread.collect.repository import DamagedRepositoryError, Repository, paths_in

KINDS = (POST, REPOST, FOLLOW, LIKE)
EDITS = st.lists(st.tuples(st.sampled_from(KINDS), st.integers(0, 40)), max_size=25)


def filled(records=30):
    account = Account("ana", 0)
    for number in range(records):
        for kind in KINDS:
            account.put(kind, {"number": number}, str(number))
    return account


def read(car, earlier=None):
    repository = Repository(io.BytesIO(car))
    outline, blocks = repository.walk(earlier)
    return repository, outline, {path: repository.record(block) for path, block in blocks.items()}


def test_every_post_repost_and_follow_is_read_as_libipld_reads_it():
    car = filled().car()
    whole = [b for b in libipld.decode_car(car)[1].values() if b.get("$type") in KINDS[:3]]
    assert read(car)[2] == {f"{block['$type']}/{block['number']}": block for block in whole}
    assert len(whole) == 90


@settings(max_examples=40)
@given(st.lists(EDITS.filter(bool), min_size=1, max_size=4))
def test_new_blocks_and_the_earlier_outline_give_the_whole_tree(rounds):
    account = filled()
    repository, outline, records = read(account.car())
    for edits in rounds:
        for kind, number in edits:
            if f"{kind}/{number}" in account.records:
                account.delete(f"at://{account.did}/{kind}/{number}")
            else:
                account.put(kind, {"number": number}, str(number))
        repository, outline, new = read(account.car(repository.commit().revision), outline)
        records = {path: (records | new)[path] for path in paths_in(outline)}
        assert records == {p: r for p, r in account.records.items() if r["$type"] != LIKE}


def test_a_file_cut_anywhere_is_refused():
    car = filled(2).car()
    for length in range(len(car)):
        with pytest.raises(DamagedRepositoryError):
            read(car[:length])


def test_new_blocks_alone_are_refused():
    account = filled()
    revision = read(account.car())[0].commit().revision
    account.post("new", 1)
    with pytest.raises(DamagedRepositoryError, match="missing"):
        read(account.car(revision))


def test_a_changed_byte_raises_nothing_but_damage():
    car, refused = filled(2).car(), 0
    for place in range(len(car)):
        for byte in (0x00, 0x61, 0xFF):
            refused += 1
            with suppress(DamagedRepositoryError):
                read(car[:place] + bytes([byte]) + car[place + 1 :])
                refused -= 1
    assert 0 < refused < 3 * len(car)


def test_a_record_that_is_not_utf8_spoils_only_itself():
    account = Account("ana", 0)
    account.post("spoiled", 1)
    account.post("sound", 2)
    records = read(account.car().replace(b"spoiled", b"spo\xffled"))[2]
    assert [record.get("text") for record in records.values()] == [None, "sound"]
