import numpy as np
import pyarrow as pa
import pytest

from tagspread import open_study
from tagspread.check.checking import read_subject
from tagspread.check.placebos import backwards, compare, one_way_follows, placebos, without_marks
from tagspread.check.planting import prepare_ground
from tagspread.check.power import describe_power
from tagspread.check.predictive import predictive
from tagspread.check.sensitivity import describe_sensitivity
from tagspread.check.subject import Answer, Follows
from tagspread.posterior.estimates import SHARES
from tagspread.posterior.feeds import last_stimuli, read_feeds
from tagspread.settings import Settings
from tagspread.terms import MECHANISMS


def in_turn(task, items, label):
    return list(map(task, items))


def stimuli_by_hand(subject, ego, earliest, latest):
    """The authors of the topic's posts between two times, both left out, whom the ego follows."""
    topic, follows = subject.topic, subject.follows
    followees = set(follows.followee[follows.follower == ego])
    posts = zip(topic.post_time, topic.post_account, strict=True)
    return [author for time, author in posts if earliest < time < latest and author in followees]


def test_checked_fit_is_the_studys_own(study, answer):
    [stored] = open_study(study).sql("from topic_fits where topic = 'viral'").to_pylist()
    assert answer.fit == stored


@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_planted_topic_has_the_size_and_the_mechanism_asked_for(db, viral, answer, mechanism):
    ground = prepare_ground(db, viral, answer)
    subject, shares = ground.plant(mechanism, 100, np.random.default_rng(0))
    topic = subject.topic
    assert 95 <= len(topic.adopter) <= 100
    assert shares[MECHANISMS.index(mechanism)] > 0.6
    assert (topic.post_account >= 200).any(), "followees who are no egos use the topic too"
    sources = np.array(
        [
            len(set(stimuli_by_hand(subject, ego, 0, time)))
            for ego, time in zip(topic.adopter, topic.adopted_at, strict=True)
        ]
    )
    assert np.mean(sources >= 1) >= shares[0]
    assert np.mean(sources >= 2) >= shares[1]


def test_stimuli_of_the_future_are_the_posts_after_the_adoption(viral):
    topic, mirrored = viral.topic, backwards(viral)
    feeds = read_feeds(mirrored.audience, mirrored.topic)
    expected = [
        len(stimuli_by_hand(viral, ego, time, np.inf))
        for ego, time in zip(topic.adopter, topic.adopted_at, strict=True)
    ]
    assert np.diff(feeds.offsets)[topic.adopter].tolist() == expected
    adopting_posts = mirrored.audience.post_time[feeds.stop[mirrored.topic.adopter]]
    assert adopting_posts.tolist() == mirrored.topic.adopted_at.tolist()


def test_only_unreturned_follows_between_egos_are_reversed(viral):
    pairs = np.array([(0, 1), (1, 0), (2, 0), (3, 239)], np.int32)
    subject = viral.with_follows(Follows(*pairs.T, np.zeros(4, int), np.ones(4, int)))
    found = one_way_follows(subject)
    assert (found.follower.tolist(), found.followee.tolist()) == ([2], [0])


def test_placebos_see_no_repost(viral):
    marked = viral.topic._replace(
        by_repost=~viral.topic.by_repost, seen_source=viral.topic.adopter[::-1]
    )
    hidden = without_marks(viral.with_topic(marked)).topic
    assert not hidden.by_repost.any()
    assert (hidden.seen_source < 0).all()


def test_true_contagion_passes_both_placebos(viral):
    rows = placebos(viral, in_turn).tables["placebos"]
    assert rows["result"].to_pylist() == ["passed", "passed"]


@pytest.mark.parametrize(
    ("real", "placebo", "result"),
    [
        (0.6, 0.1, "passed"),
        (0.6, 0.55, "failed"),
        (0.15, 0.1, "unclear"),
        (0.1, 0.1, "idle"),
        (0.1, 0.6, "failed"),
    ],
)
def test_placebo_fails_if_it_finds_as_much_contagion(real, placebo, result):
    def around(share):
        fit = {"social": share, "social_low": share - 0.1, "social_high": share + 0.1}
        draws = {"spontaneous": 1 - share + np.linspace(-0.1, 0.1, 50)}
        return Answer({"topic_fits": pa.Table.from_pylist([fit]), "share_draws": pa.table(draws)})

    assert compare(around(real), around(placebo))["result"] == result


def test_predictive_check_passes_the_fit_and_fails_one_that_missed_the_contagion(viral, answer):
    fitted = answer.tables["classifications"]["p_spontaneous"].to_numpy()
    right, wrong = (predictive(viral, chances) for chances in (fitted, np.ones(len(fitted))))
    assert all(right.tables["predictive"]["fits"].to_pylist())
    unexposed = wrong.tables["predictive"].to_pylist()[0]
    last = last_stimuli(read_feeds(viral.audience, viral.topic), viral.topic)
    assert unexposed["observed"] == (last < 0).sum() < unexposed["expected_low"]
    assert wrong.finding.startswith("The fit misses")


def test_predictive_check_fails_a_fit_that_credits_every_stimulus_of_the_news(db):
    news = read_subject(db, Settings(), "news")
    unexposed = last_stimuli(read_feeds(news.audience, news.topic), news.topic) < 0
    assert "reproduces all" in predictive(news, np.ones(len(unexposed))).finding
    assert "misses" in predictive(news, unexposed.astype(float)).finding


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, "50 adopters are enough here"),
        ({"complex": {"named": 15}}, "50 adopters are too few here"),
        ({"simple": {"found_contagion": 5}}, "may not even show that there is contagion"),
        ({"spontaneous": {"found_contagion": 3}}, "cannot be trusted"),
        ({"complex": {"true_share": 0.3}}, "follows are too few for complex contagion"),
    ],
)
def test_power_is_put_in_plain_words(changes, words):
    good = {"size": 50, "worlds": 20, "named": 16, "misnamed": 0, "true_share": 0.8}
    rows = {
        name: good
        | {"planted": name, "found_contagion": 20 * (name != "spontaneous")}
        | changes.get(name, {})
        for name in MECHANISMS
    }
    assert words in describe_power(rows)


def test_sensitivity_names_the_choices_that_matter():
    ends = {"": 0.5, "_low": 0.4, "_high": 0.6}
    own = {name + end: value for name in SHARES for end, value in ends.items()}
    own |= {"verdict": "mixed", "converged": True, "choice": "seed", "value": "1"}
    other = own | {"verdict": "simple", "choice": "window", "value": "1 day", "simple": 0.7}
    assert "same in all 2 refits" in describe_sensitivity(own, own, own)
    finding = describe_sensitivity(own, own, other)
    assert "it is simple with a window of 1 day" in finding
    assert "leaves its interval with a window of 1 day" in finding
