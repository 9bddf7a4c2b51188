"""From one handle to a verdict, against Bluesky's own servers. `make test-bluesky` starts them."""

import os
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.invented_bluesky import FOLLOW, POST, PROFILE, REPOST, SOME_CID, START, at
from tagspread import open_study
from tagspread.simulation.activity_driven import spread
from tagspread.simulation.network import clustered_network
from tagspread.simulation.timelines import Timelines
from tagspread.simulation.traits import Traits
from tagspread.terms import DAY
from tests.bluesky.servers import Servers
from tests.collect.studies import Study

pytestmark = pytest.mark.skipif(
    "BLUESKY_NETWORK" not in os.environ, reason="`make test-bluesky` starts Bluesky's servers"
)

USERS, DAYS, POSTS_EACH = 300, 21, 40
SECRET = "a remark that its author came to regret"


def post(text, hours):
    return {"$type": POST, "text": text, "createdAt": at(hours)}


def planted_world(rng):
    """The follows, and each user's posts. #relay is caught from followees, and #eclipse is news."""
    network = clustered_network(USERS, rng, mean_degree=10)
    hours = np.sort(rng.uniform(0, 24 * DAYS, USERS * POSTS_EACH))
    times = (START.timestamp() * 1e6 + hours * DAY / 24).astype(np.int64)
    timelines = Timelines(rng.integers(USERS, size=len(hours), dtype=np.int32), times)
    texts = [f"post {number}" for number in range(len(hours))]
    for tag, beta, rate in (
        ("relay", 0.08, 0.003 * (hours > 72)),
        ("eclipse", 0.0, 0.4 * ((hours > 240) & (hours < 264))),
    ):
        ones = np.ones(USERS)
        traits = Traits(ones, np.zeros(USERS, np.bool_), beta * ones, ones)
        cascade = spread(network, traits, timelines, rng, outside_rate=rate, repeat=0.3)
        for time in cascade.topic_posts()["posted_at"].cast("int64").to_pylist():
            texts[np.searchsorted(times, time)] += f" #{tag}"
    posts = [[] for _ in range(USERS)]
    for author, text, hour in zip(timelines.authors, texts, hours, strict=True):
        posts[author].append(post(text, hour))
    return list(zip(network.followers, network.followees, strict=True)), posts


@pytest.fixture(scope="module")
def servers():
    started = Servers(os.environ["BLUESKY_NETWORK"])
    yield started
    started.stop()


@pytest.fixture(scope="module")
def world(servers):
    """`hub` follows everyone but `outsider`, so its second wave makes egos of them all."""
    users = [f"user{number}" for number in range(USERS)]
    cast = ["source", "early", "late", "shy", "gone", "regretful"]
    for name in ("hub", "outsider", *cast, *users):
        servers.add(name)
    dids, (edges, timelines) = servers.dids, planted_world(np.random.default_rng(0))
    [aside] = servers.write("outsider", [post("an aside on #owls", 1)])
    repost = {"$type": REPOST, "subject": {"uri": aside, "cid": SOME_CID}, "createdAt": at(2)}
    records = dict(zip(users, timelines, strict=True)) | {
        "source": [post("up early #kites", 10), repost],
        "early": [post("hello", 1), post("me too #kites", 30)],
        "late": [post("hello", 1), post("me too #kites", 30)],
        "regretful": [post(f"{SECRET} #oops", 5)],
    }
    posts = {name: servers.write(name, theirs) for name, theirs in records.items()}
    follows = {"hub": [(name, 0) for name in (*cast, *users)]}
    follows |= {"early": [("source", 0)], "late": [("source", 20)]}
    for follower, followee in edges:
        follows.setdefault(users[follower], []).append((users[followee], 0))
    follow_uris = {
        name: servers.write(
            name, [{"$type": FOLLOW, "subject": dids[who], "createdAt": at(h)} for who, h in theirs]
        )
        for name, theirs in follows.items()
    }
    label = {
        "$type": "com.atproto.label.defs#selfLabels",
        "values": [{"val": "!no-unauthenticated"}],
    }
    servers.write("shy", [{"$type": PROFILE, "labels": label}, post("for members only", 1)])
    servers.write("gone", [post("goodbye", 1)])
    servers.call("gone", "server.deactivateAccount")
    servers.wait_for_index()
    pairs = [(dids[name], dids[who]) for name, theirs in follows.items() for who, _ in theirs]
    return SimpleNamespace(posts=posts, follows=sorted(pairs), follow_uris=follow_uris)


@pytest.fixture(scope="module")
def story(servers, world, tagspread, tmp_path_factory):
    """A collection and a run; then a deletion, an ended follow and a new post; then both again."""
    study = Study(tmp_path_factory.mktemp("bluesky") / "study")
    first = tagspread("collect", study.path, "a-hub.test", "--waves=2", *servers.options)
    tagspread("run", study.path)
    held_secret = study.files_with(SECRET)
    servers.delete("regretful", world.posts["regretful"][0])
    servers.delete("early", world.follow_uris["early"][0])
    world.posts["user0"] += servers.write("user0", [post("one more", 24 * DAYS)])
    servers.wait_for_index()
    second = tagspread("collect", study.path)
    tagspread("run", study.path)
    print(first.stderr, first.stdout, second.stdout)
    return SimpleNamespace(study=study, said=(first.stdout, second.stdout), held_secret=held_secret)


def rows(study, query, *parameters):
    with open_study(study.path).connect() as connection:
        return connection.execute(query, parameters).fetchall()


def test_every_record_arrives_exactly_once(story, world):
    uris = sorted(uri for theirs in world.posts.values() for uri in theirs)
    assert [uri for uri, _ in story.study.records()] == uris
    assert sorted(uri for (uri,) in rows(story.study, "select post_id from posts")) == uris
    assert (
        sorted(rows(story.study, "select follower_id, followee_id from follows")) == world.follows
    )
    assert "New: posts 1, ended follows 1, deleted posts 1." in story.said[1]


def test_contagion_and_news_get_their_verdicts(story):
    found = rows(story.study, "select topic, verdict, adopters, reason from topics")
    print(found)
    verdicts = {topic: verdict for topic, verdict, *_ in found}
    assert (verdicts["relay"], verdicts["eclipse"]) == ("simple", "spontaneous")


def test_a_post_from_before_a_follow_is_no_stimulus(story, servers):
    query = "select user_id from stimuli where topic = 'kites'"
    assert rows(story.study, query) == [(servers.dids["early"],)]


def test_an_ended_follow_has_its_end(story, servers):
    query = "select follower_id from follows where unfollowed_at > followed_at"
    assert rows(story.study, query) == [(servers.dids["early"],)]


def test_a_deleted_post_has_its_text_in_no_file_of_the_study(story, world):
    assert story.held_secret
    assert story.study.files_with(SECRET) == []
    query = "select text, tag from posts inner join post_tags using (post_id) where post_id = ?"
    assert rows(story.study, query, world.posts["regretful"][0]) == [(None, "oops")]


def test_a_repost_has_the_hashtags_of_an_original_from_outside(story, world):
    query = "select post_id from post_tags where tag = 'owls'"
    assert rows(story.study, query) == [(world.posts["source"][1],)]


def test_an_opt_out_and_a_deactivated_account_are_counted_and_left_out(story):
    assert "1  opted out of public view" in story.said[0]
    assert "1  deactivated" in story.said[0]
    assert story.study.files_with("for members only") == []


def test_a_starter_pack_gives_its_members_as_seeds(servers, world, tagspread, tmp_path):
    def record(kind, **fields):
        return {"$type": f"app.bsky.graph.{kind}", "createdAt": at(0), **fields}

    purpose = "app.bsky.graph.defs#referencelist"
    [listed] = servers.write("outsider", [record("list", name="Kites", purpose=purpose)])
    items = [record("listitem", list=listed, subject=servers.dids[n]) for n in ("late", "user7")]
    *_, pack = servers.write("outsider", [*items, record("starterpack", name="Kites", list=listed)])
    servers.wait_for_index()
    address = f"https://bsky.app/starter-pack/a-outsider.test/{pack.rpartition('/')[2]}"
    tagspread("collect", tmp_path / "study", address, *servers.options)
    egos = {follower for follower, _ in Study(tmp_path / "study").follows()}
    assert egos == {servers.dids["late"], servers.dids["user7"]}


def test_an_exported_repository_is_an_input_file(servers, world, tagspread, tmp_path):
    car, study = tmp_path / "repo.car", Study(tmp_path / "study")
    reply = servers.pds.get("com.atproto.sync.getRepo", params={"did": servers.dids["user7"]})
    car.write_bytes(reply.content)
    tagspread("run", study.path, "--posts", car, "--follows", car, "--until", "posts")
    assert {uri for (uri,) in rows(study, "select post_id from posts")} == set(world.posts["user7"])
    theirs = [pair for pair in world.follows if pair[0] == servers.dids["user7"]]
    assert sorted(rows(study, "select follower_id, followee_id from follows")) == theirs
