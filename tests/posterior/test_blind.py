import pytest

from tagspread import open_study
from tagspread.posterior.blind import blind_test
from tagspread.settings import Settings
from tests.posterior.studies import FEW_DRAWS, only_row


@pytest.fixture(scope="module")
def study(demo_study):
    return open_study(demo_study)


def test_blind_test_hides_the_marks_and_still_finds_the_demos_transmissions(study):
    topics = []

    def mapper(function, batches, label):
        topics.extend(task.topic for batch in batches for task, _ in batch)
        return list(map(function, batches))

    scores = blind_test(study, Settings(posterior=FEW_DRAWS), mapper)
    assert not any(topic.by_repost.any() or (topic.seen_source >= 0).any() for topic in topics)
    transmissions = study.sql(
        "select count(distinct (topic, user_id)) as n from stimuli"
        " join adoptions using (topic, user_id) semi join classifications using (topic, user_id)"
        " where followee_id = reposted_author_id"
    )
    assert scores.transmissions == only_row(transmissions)["n"] > 0
    assert scores.topics == len(topics) == len(study.table("topic_fits"))
    assert scores.auc > 0.5
    assert 0 < scores.source_probability < 1
