import base64
import re
from xml.etree import ElementTree

import pytest

from tagspread import open_study
from tagspread.warehouse.store import Store

CHARTS = ("shares", "timeline", "exposure", "grid", "route")


def listed(page):
    return page.locator("#list tbody a").all_inner_texts()


@pytest.mark.parametrize("width", [1280, 360])
def test_topic_shows_its_numbers_and_every_chart_within_the_screen(visit, demo_study, width):
    page = visit(demo_study, "walkout", width)
    for chart in CHARTS:
        drawing = page.wait_for_selector(f"#{chart} svg.marks").bounding_box()
        assert 250 < drawing["width"] <= width - drawing["x"]
    study = open_study(demo_study)
    [topic] = study.sql("select * from topics where topic = 'walkout'").to_pylist()
    assert page.inner_text("#verdict") == topic["verdict"] == "complex"
    shown = re.search(r"Complex (\d+)%", page.text_content("#shares svg.marks"))
    assert int(shown[1]) == pytest.approx(100 * topic["complex"], abs=0.6)
    leader = study.sql(
        "select arg_max(handle, adoptions_lost) as handle from cascade_influence"
        " join users using (user_id) where topic = 'walkout'"
    )
    assert page.inner_text("#leader bdi") == f"@{leader['handle'][0]}"
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_list_is_searched_sorted_and_filtered_and_a_choice_can_be_undone(visit, demo_study):
    page = visit(demo_study)
    first, everything = page.inner_text("#name"), listed(page)
    assert everything[-1] == "#quinceclub"
    page.click("#list th >> text=Topic")
    assert listed(page) == sorted(everything)
    page.click("#verdicts >> text=simple")
    assert listed(page) == ["#petpun"]
    page.click("#verdicts >> text=simple")
    page.fill("#search", "#ÉCLI")
    assert listed(page) == ["#eclipse"]
    page.click("#list tbody tr")
    assert page.inner_text("#topic header").split() == ["#eclipse", "spontaneous"]
    page.go_back()
    page.wait_for_selector(f"#name >> text={first}")


def test_topic_too_small_to_tell_gets_a_reason_and_no_shares(visit, demo_study):
    page = visit(demo_study, "quinceclub")
    page.wait_for_selector("#timeline svg.marks")
    assert "cannot tell" in page.inner_text("#answer")
    assert "Too few adopters" in page.inner_text("#reason")
    assert not any(page.is_visible(f"#{chart}") for chart in ("shares", "exposure", "grid"))


def test_chart_saves_as_svg(visit, demo_study):
    page = visit(demo_study, "petpun")
    with page.expect_download() as saving:
        page.click("#shares >> text=SVG")
    assert saving.value.suggested_filename == "petpun-shares.svg"
    assert "Simple" in "".join(ElementTree.parse(saving.value.path()).getroot().itertext())


def test_published_forest_is_drawn_on_request(visit, demo_study):
    page = visit(demo_study)
    page.click("#published > summary")
    assert "Waiting time" in page.wait_for_selector("#all-waits svg.marks").text_content()


def test_dagster_gets_small_pictures_of_the_key_charts(demo_study):
    charts = Store.at(demo_study).manifest()["steps"]["report"]["charts"]
    assert list(charts) == ["Why they adopted", "When they adopted"]
    for markdown in charts.values():
        png = base64.b64decode(markdown.removeprefix("![chart](data:image/png;base64,")[:-1])
        assert png.startswith(b"\x89PNG")
        assert 5_000 < len(png) < 100_000
