import asyncio
from datetime import date

import pytest

from tagspread.collect import missing
from tagspread.collect.seeds import read_seeds, seed_name
from tagspread.collect.study import collect
from tagspread.errors import InputError
from tagspread.settings.file import read_settings
from tests.collect.studies import reasons, records_of


def test_one_wave_is_the_seed_and_its_followees(study, people):
    ana, bob, cat, dan, _ = people
    said = []
    summary = study.collect("@Ana.test", say=said.append)
    assert study.records() == records_of(ana, bob, cat, dan)
    assert study.follows() == sorted((ana.did, other.did) for other in (bob, cat, dan))
    assert (summary.accounts, summary.egos, summary.missing) == (4, 1, [])
    assert said[-1].startswith("Fetching 3 new accounts with 9 posts: about")
    for request, _, _ in study.network.log:
        assert request.headers["user-agent"].startswith("tagspread/")
        assert "authorization" not in request.headers


def test_a_second_wave_makes_egos_of_the_first(study, people):
    study.collect("ana.test")
    assert study.collect(waves=2).egos == 2
    assert study.records() == records_of(*people)
    assert (people[1].did, people[4].did) in study.follows()


def test_the_arguments_are_remembered_but_for_a_seed_that_does_not_exist(study, people):
    summary = study.collect("ana.test", "anna.test", waves=2, since="2025-03-01")
    settings = read_settings(study.path / "study.toml")
    assert list(reasons(summary)) == ["anna.test"]
    assert (settings.collect.seeds, settings.collect.waves) == (["ana.test"], 2)
    assert settings.collect.since == date(2025, 3, 1)
    assert settings.inputs.posts == ["bluesky-collection/posts"]
    assert collect(study.path, say=len).accounts == 5


def test_a_handle_that_changes_hands_still_means_its_first_owner(study, people):
    ana, eve = people[0], people[4]
    study.collect("ana.test")
    ana.handle, eve.handle = "anna.test", "ana.test"
    study.collect()
    assert study.records() == records_of(*people[:4])
    handles = [e["identity"] for e in study.lines("posts") if e["kind"] == "identity"]
    assert [h["handle"] for h in handles if h["did"] == ana.did] == ["ana.test", "anna.test"]


def test_lists_and_starter_packs_are_seeds(study, network, people):
    ana, bob = people[:2]
    listed = f"at://{ana.did}/app.bsky.graph.list/3k1"
    network.lists[listed] = [*[people[2]] * 100, bob]  # Bob is on the second page
    network.starter_packs[f"at://{ana.did}/app.bsky.graph.starterpack/3k2"] = "at://other"
    network.lists["at://other"] = [ana]
    assert study.collect("https://bsky.app/profile/ana.test/lists/3k1").egos == 1
    assert study.collect("https://bsky.app/starter-pack/ana.test/3k2").egos == 2


def test_a_limit_keeps_whole_neighbourhoods(study, network):
    egos = [network.add(f"ego{number}") for number in range(4)]
    for ego, size in zip(egos, (4, 9, 3, 3), strict=True):
        for number in range(size):
            followee = network.add(f"{ego.handle[:4]}-{number}")
            followee.post("hello", 1)
            ego.follow(followee)
        ego.post("hello", 1)
    summary = study.collect(*(ego.handle for ego in egos), max_accounts=10)
    assert {follower for follower, _ in study.follows()} == {egos[0].did, egos[2].did}
    sample = {did for pair in study.follows() for did in pair}
    assert study.records() == records_of(*(network.accounts[did] for did in sample))
    assert summary.accounts == 9
    assert "would not fit under max_accounts: 2" in str(summary)

    newcomers = [network.add("new1"), network.add("new2")]
    for newcomer in newcomers:
        last_follow = egos[0].follow(newcomer)
    summary = study.collect()
    assert (summary.accounts, list(reasons(summary).values())) == (10, [missing.NO_ROOM])

    egos[0].delete(last_follow)
    assert study.collect().missing == []

    summary = study.collect(max_accounts=100)
    assert (summary.egos, summary.missing) == (4, [])
    assert study.records() == records_of(*network.accounts.values())


def test_a_limit_that_no_ego_fits_says_what_would_do(study, people):
    with pytest.raises(InputError, match="Raise --max-accounts to 4"):
        study.collect("ana.test", max_accounts=3)


def test_an_earlier_since_adds_only_the_posts_that_were_left_out(study, people):
    people[1].post("a day later", 30)
    study.collect("ana.test", since="2025-03-04")
    assert [record["text"] for _, record in study.records()] == ["a day later"]
    assert len(study.follows()) == 3
    study.collect(since="2025-03-03")
    assert study.records() == records_of(*people[:4])


def test_collecting_works_inside_a_notebooks_event_loop(study, people):
    async def cell():
        return study.collect("ana.test")

    assert asyncio.run(cell()).accounts == 4


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((), {}, "has no collection yet"),
        (("ana",), {}, "whole handle"),
        (("anna.test",), {}, "anna.test: no such handle"),
        (("eve.test",), {}, "No seed follows anyone"),
        (("ana.test",), {"waves": 0}, "collect.waves = 0"),
        (("ana.test",), {"since": "03/04/2025"}, "collect.since"),
        (("ana.test",), {"since": "20250304"}, "collect.since"),
    ],
)
def test_an_unusable_argument_is_named(study, people, arguments, options, message):
    with pytest.raises(InputError, match=message):
        study.collect(*arguments, **options)


@pytest.mark.parametrize(
    "typed",
    [
        "@Ana.Test ",
        "\u202a@ana.test\u202c",
        "https://bsky.app/profile/ana.test/?ref=x",
        "ana.test,",
    ],
)
def test_a_handle_is_read_as_people_paste_it(typed):
    assert seed_name(typed) == "ana.test"


@pytest.mark.parametrize(
    "content",
    [
        b"# my seeds\r\n@ana.test\r\n\r\nbob.test",
        "handle\nana.test\nbob.test\n".encode("utf-16"),
        b'Members\nname;site;handle\n"Ana; MP";ana.example;ana.test\nBob;;bob.test\nCat;;\n',
        b"ana.test, bob.test\n",
        b"ana.test  # the first\nbob.test\n",
    ],
)
def test_a_file_of_seeds_is_read_as_people_save_it(tmp_path, content):
    (tmp_path / "seeds.csv").write_bytes(content)
    assert read_seeds(tmp_path / "seeds.csv") == ["ana.test", "bob.test"]


@pytest.mark.parametrize(("content", "line"), [("ana.test\nbob\n", 2), ("bob\nana.test\n", 1)])
def test_a_line_that_is_no_account_is_named(tmp_path, content, line):
    (tmp_path / "seeds.txt").write_text(content)
    with pytest.raises(InputError, match=f"line {line}: 'bob'"):
        read_seeds(tmp_path / "seeds.txt")
