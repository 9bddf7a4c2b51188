import json
import re
from datetime import datetime, timedelta

import pytest

from tagspread.assets.report import report
from tagspread.warehouse.store import Store
from tests.export.stub import stub_study

HOSTILE = [
    '</script><img src=x onerror="console.log(1)">\x01',
    "=1+1 [a](b) {{ 7 * 7 }} <!--",
    "\u202eمرحبا's",
    "__proto__",
]
MEASURES = "posts authors egos_with_posts followee_coverage untagged_share capped_timelines"
FITNESS = [{"measure": name} for name in [*MEASURES.split(), "time_resolution_seconds"]]
START = datetime(2020, 1, 1)


def reported(root, settings="", **rows):
    return stub_study(root, {"data_fitness": FITNESS, **rows}, then=[report], settings=settings)


def embedded(study):
    page = (study / "report.html").read_text(encoding="utf-8")
    return json.loads(re.search(r'id="report"[^>]*>(.*?)</script>', page, re.DOTALL)[1])


def topic(name, adopters, **more):
    return {"topic": name, "adopters": adopters, "verdict": "undetermined", **more}


def adoptions(name, minutes):
    return [
        {"topic": name, "user_id": f"u{n}", "adopted_at": START + timedelta(minutes=minute)}
        for n, minute in enumerate(minutes)
    ]


def chain(name, users):
    """A history in which each user passed the topic to the next."""
    history = {"topic": name, "target_id": f"u{users - 1}"}
    edges = [{"sender": f"u{n}", "receiver": f"u{n + 1}", **history} for n in range(users - 1)]
    return {
        "adoptions": adoptions(name, range(users)),
        "histories": [history],
        "traces": [{"trace_id": 1, "step": n + 1, **edge} for n, edge in enumerate(edges)],
        "edge_rankings": [{"dce": 0.25, **edge} for edge in edges],
        "node_rankings": [{"user_id": edge["sender"], "dce": 0.25, **history} for edge in edges],
        "cascade_influence": [
            {
                "topic": name,
                "user_id": f"u{n}",
                "adoption_order": n + 1,
                "adoptions_lost": users - n,
            }
            for n in range(users)
        ],
    }


def test_hashtags_and_handles_stay_text(visit, tmp_path):
    study = reported(
        tmp_path,
        settings="[report]\ntitle = '<i>Mine</i>'",
        topics=[topic(name, 9 - n) for n, name in enumerate(HOSTILE)],
        users=[{"user_id": f"u{n}", "handle": name} for n, name in enumerate(HOSTILE)],
        **chain(HOSTILE[0], 4),
    )
    page, handles = visit(study), [f"@{name}" for name in HOSTILE]
    assert page.inner_text("h1") == "<i>Mine</i>"
    assert handles[2] in page.wait_for_selector("#route svg.marks").text_content()
    assert page.locator("#drivers tbody bdi").all_text_contents() == handles
    page.locator("#route .mark-symbol.role-mark path").first.hover()
    assert handles[0] in page.inner_text("#vg-tooltip-element")
    for name in HOSTILE:
        page.fill("#search", name)
        page.click("#list tbody tr")
        assert page.text_content("#name") == f"#{name}"
    assert not page.locator("img, i").count()
    [markdown] = Store.at(study).manifest()["steps"]["report"]["charts"].values()
    assert re.fullmatch(r"!\[chart\]\(data:image/png;base64,[\w+/=]+\)", markdown)


def test_study_with_no_topics_says_so(visit, tmp_path):
    assert "no topics" in visit(reported(tmp_path)).inner_text("main")


def test_long_list_is_cut_to_the_named_the_fitted_and_the_largest(visit, tmp_path):
    study = reported(
        tmp_path,
        settings="[topics]\nt1 = []\n[report]\nlisted_topics = 300\ndrawn_topics = 3",
        topics=[topic(f"t{n}", n, simple=0.5 if n == 2 else None) for n in range(1, 20_001)],
        adoptions=[row for n in (1, 2, 20_000, 19_999) for row in adoptions(f"t{n}", [0])],
    )
    content = embedded(study)
    assert content["topics"]["topic"][:4] == ["t1", "t2", "t20000", "t19999"]
    assert len(content["details"]) == 3
    page = visit(study, "t19999")
    assert page.inner_text("#found").startswith("300 topics.")
    assert "19,700 smaller" in page.inner_text("#found")
    assert page.is_visible("#undrawn")
    assert not page.is_visible("#drivers")
    page.click("#more")
    assert page.locator("#list tbody tr").count() == 300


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
    [details] = embedded(study)["details"]
    assert details["span"]["width"] == [5 * 60_000]
    totals = {name: sum(values) for name, values in details["timeline"].items() if name != "bar"}
    expected = {"simple": 75, "complex": 45, "spontaneous": 30, "undetermined": 50}
    assert totals == pytest.approx({**expected, "adoptions": 200})
    assert details["outside"]["rate"][:4] == pytest.approx([0.1, 0.4, 0.4, 0.2], abs=1e-4)


def test_long_history_is_drawn_from_its_target_back(tmp_path):
    [details] = embedded(reported(tmp_path, topics=[topic("a", 50)], **chain("a", 50)))["details"]
    assert details["stops"]["name"] == [f"u{n}" for n in range(30, 50)]
    assert details["stops"]["users"][0] == 50
    assert details["links"]["receiver"] == [line + 1 for line in details["links"]["sender"]]
    assert len(details["links"]["sender"]) == 19
