import pytest

from tagspread import open_study
from tagspread.errors import InputError
from tagspread.posterior.explanation import explain_adoption


@pytest.fixture(scope="module")
def study(demo_study):
    return open_study(demo_study)


@pytest.fixture(scope="module")
def adoption(study):
    [row] = study.sql(
        "select * from classifications join users using (user_id) join threshold_intervals"
        " using (user_id, topic) where not reposted_from_followee"
        " order by p_complex desc, topic, user_id limit 1"
    ).to_pylist()
    return row


def test_explain_shows_the_label_the_posts_and_the_evidence(tagspread, study, adoption):
    user, topic = f"@{adoption['handle'].upper()}", f"#{adoption['topic'].title()}"
    shown = tagspread("explain", study.path, user, topic).stdout
    assert f"Mechanism: complex, with probability {adoption['p_complex']:.2f}" in shown
    assert f"to {adoption['threshold_high']:.1%}" in shown
    assert all(word in shown for word in ("own, untagged", "stimulus", "infected_share"))


def test_story_ends_with_the_adoption_and_all_its_stimuli(study, adoption):
    explanation = explain_adoption(study, adoption["user_id"], adoption["topic"])
    last = explanation.story.to_pylist()[-1]
    assert last["what"] == "adoption"
    assert last["stimuli_before"] == explanation.window["stimuli_total"][0].as_py()


def explained(study, condition):
    """The first adoption that meets the condition, and all that `explain` says of it in words."""
    [row] = study.sql(
        f"select * from classifications where {condition} order by topic, user_id limit 1"
    ).to_pylist()
    explanation = explain_adoption(study, row["user_id"], row["topic"])
    return row, " ".join(explanation.summary + explanation.evidence)


def test_social_adoption_is_explained_by_its_likeliest_source(study):
    row, words = explained(study, "p_spontaneous < 0.2 and not reposted_from_followee")
    [source] = study.sql(
        "select handle, probability from adoption_sources join users on source_id = users.user_id"
        " where adoption_sources.user_id = $user and topic = $topic"
        " order by probability desc limit 1",
        user=row["user_id"],
        topic=row["topic"],
    ).to_pylist()
    assert f"{source['handle']} ({source['probability']:.2f})" in words


def test_spontaneous_adoption_names_no_source(study):
    _, words = explained(study, "mechanism = 'spontaneous' and p_simple > 0")
    assert "Mechanism: spontaneous" in words
    assert "likeliest sources" not in words


def test_adoption_in_an_unfitted_topic_is_explained_by_the_reason(study):
    [row] = study.sql(
        "select user_id, topic from ego_windows anti join topic_fits using (topic) limit 1"
    ).to_pylist()
    explanation = explain_adoption(study, row["user_id"], row["topic"])
    assert "Too few adopters" in " ".join(explanation.summary)
    assert not explanation.evidence


def test_unknown_user_topic_or_adoption_is_named_in_the_error(study, adoption):
    topic = "quinceclub"
    with pytest.raises(InputError, match="No user has the id or handle nobody"):
        explain_adoption(study, "nobody", topic)
    with pytest.raises(InputError, match="No post in the study has #nothing"):
        explain_adoption(study, adoption["user_id"], "Nothing")
    [row] = study.sql(
        "select user_id from users except select user_id from adoptions where topic = $topic"
        " limit 1",
        topic=topic,
    ).to_pylist()
    with pytest.raises(InputError, match=f"never used #{topic}"):
        explain_adoption(study, row["user_id"], topic)
