import re
from datetime import timedelta

import pytest

from tagspread.warehouse.store import Store
from tests.report.pages import charts, drawn, labels, says, tooltip
from tests.report.studies import (
    FITNESS,
    START,
    adoptions,
    chain,
    embedded,
    fitted_topic,
    reported,
    topic,
)

HOSTILE = [
    '</script><img src=x onerror="console.log(1)">\x01',
    "=1+1 [a](b) {{ 7 * 7 }} <!--",
    "\u202eمرحبا's",
    "__proto__",
]


def test_hashtags_and_handles_stay_text(visit, tmp_path):
    study = reported(
        tmp_path,
        settings="[report]\ntitle = '<i>Mine</i>'\nnote = '<i>Yours</i>'",
        topics=[fitted_topic(name, 9 - n, 0.5) for n, name in enumerate(HOSTILE)],
        users=[{"user_id": f"u{n}", "handle": name} for n, name in enumerate(HOSTILE)],
        **chain(HOSTILE[0], 4),
    )
    page, handles = visit(study), [f"@{name}" for name in HOSTILE]
    assert page.inner_text("h1") == "<i>Mine</i>"
    for name in reversed(HOSTILE):
        page.fill("#topic-search", name)
        page.click("#topic-list a")
        assert name in drawn(page).text_content("#topic-view h2")
    assert handles[2] in labels(page, "route")
    assert page.locator("#topic-drivers bdi").all_text_contents() == handles
    assert tooltip(page, "route")["user"] == tooltip(page, "cascade")["user"] == handles[0]
    assert not page.locator("img, i").count()
    [markdown] = Store.at(study).manifest()["steps"]["report"]["charts"].values()
    assert re.fullmatch(r"!\[chart\]\(data:image/png;base64,[\w+/=]+\)", markdown)


def test_study_with_no_topics_says_so(visit, tmp_path):
    study = reported(tmp_path)
    assert "No post has a hashtag" in visit(study).inner_text("main")
    assert "check the spelling" in says(visit(study, "any"), "absence")


def test_keyword_search_shows_its_caution_and_who_was_reposted(visit, tmp_path):
    caution = {"measure": "untagged_share", "value": 0, "caution": "Whole timelines are needed."}
    fitness = [row for row in FITNESS if row["measure"] != caution["measure"]] + [caution]
    study = reported(tmp_path, data_fitness=fitness, topics=[topic("a", 5)], **chain("a", 5))
    page = visit(study)
    assert "No topic could be fitted" in page.inner_text("#overview-view .answer")
    assert page.inner_text(".cautions") == caution["caution"]
    assert not charts(page)
    page = visit(study, "a")
    assert charts(page) == ["timeline", "cascade", "route"]
    assert says(page, "seen").startswith("Of 5 users, 4 adopted by a repost, and 1 in a post")


def test_long_list_is_cut_to_the_named_the_fitted_and_the_largest(visit, tmp_path):
    study = reported(
        tmp_path,
        settings="[topics]\nt1 = []\n[report]\nlisted_topics = 300\ndrawn_topics = 3",
        topics=[topic(f"t{n}", n, fitted=n == 2) for n in range(1, 2_001)],
        adoptions=[row for n in (1, 2, 2_000, 1_999) for row in adoptions(f"t{n}", [0])],
    )
    datasets = embedded(study)
    assert datasets["topic_list"]["topic"][:4] == ["t1", "t2", "t2000", "t1999"]
    assert datasets["timeline"]["place"] == [0, 1, 2]
    page = visit(study, "t1999")
    assert re.match("300 topics.* 1,700 smaller", page.inner_text("#list-status"))
    assert "[topics]" in says(page, "undrawn")
    assert not page.locator("#topic-view section:visible").count()


def test_timeline_spreads_a_burst_over_many_bars_and_adds_up_probabilities(tmp_path):
    burst = adoptions("a", [*range(200), 100_000])
    chances = {"p_simple": 0.5, "p_complex": 0.3, "p_spontaneous": 0.2}
    periods = [(-50, 2, 0.1), (2, 7.5, 0.6), (7.5, 200_000, 0.2)]
    study = reported(
        tmp_path,
        topics=[topic("a", 201)],
        adoptions=burst,
        classifications=[{**row, **chances} for row in burst[:150]],
        outside_rates=[
            {
                "topic": "a",
                "starts_at": START + timedelta(minutes=start),
                "ends_at": START + timedelta(minutes=end),
                "rate": rate,
            }
            for start, end, rate in periods
        ],
    )
    datasets = embedded(study)
    assert datasets["span"]["width"] == [5 * 60_000]
    assert sum(datasets["timeline"]["adoptions"]) == 200
    expected = {"simple": 75, "complex": 45, "spontaneous": 30, "undetermined": 50}
    assert {name: sum(datasets["mechanisms"][name]) for name in expected} == pytest.approx(expected)
    assert datasets["outside_rate"]["rate"][:4] == pytest.approx([0.1, 0.4, 0.4, 0.2], abs=1e-4)


def test_long_history_is_drawn_from_its_target_back(tmp_path):
    datasets = embedded(reported(tmp_path, topics=[topic("a", 50)], **chain("a", 50)))
    route, edges = datasets["route"], datasets["route_edges"]
    assert route["name"] == [f"u{n}" for n in range(30, 50)]
    assert route["users"][0] == 50
    assert edges["receiver"] == [line + 1 for line in edges["sender"]]
    assert len(edges["sender"]) == 19


def test_cascade_names_no_source_for_an_adoption_that_is_called_spontaneous(tmp_path):
    users = adoptions("a", range(4))
    sources = [("u2", "u0", 0.2), ("u2", "u1", 0.4), ("u3", "u2", 0.45)]
    study = reported(
        tmp_path,
        topics=[fitted_topic("a", 4, 0.3)],
        adoptions=users,
        classifications=[
            {**user, "mechanism": "simple" if user["user_id"] == "u2" else "spontaneous"}
            for user in users
        ],
        adoption_sources=[
            {"topic": "a", "user_id": user, "source_id": source, "probability": probability}
            for user, source, probability in sources
        ],
    )
    cascade = embedded(study)["cascade"]
    assert cascade["name"] == ["u1", "u2"]
    assert (cascade["source_turn"], cascade["probability"]) == ([None, 0], [None, 0.4])
