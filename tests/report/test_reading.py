"""Finding a topic, following links, saving and printing: by keyboard, and on a phone."""

from urllib.parse import quote

import pytest

from tests.report.pages import charts, clipped_text, drawn, listed, open_published, says
from tests.report.studies import LONG_NAME


def test_list_is_searched_sorted_and_filtered(visit, large_study):
    page = visit(large_study)
    assert listed(page)[:2] == ["#scotus", "#fit0"]
    page.click("#more-topics")
    assert len(listed(page)) == 150
    page.select_option("#topic-filter", "undetermined")
    assert listed(page) == ["#vague"]
    page.select_option("#topic-filter", "category campaign")
    page.select_option("#topic-order", "name")
    assert listed(page) == sorted(f"#fit{n}" for n in range(0, 20, 3))
    page.fill("#topic-search", "#SCÔT")
    assert "The filter hides 1 more" in page.inner_text("#list-status")
    page.click("text=Clear the filter")
    assert listed(page) == ["#scotus"]
    page.fill("#topic-search", "")
    page.keyboard.type("gj")
    page.keyboard.press("Enter")
    assert "Includes #gj." in says(drawn(page), "facts")
    page.fill("#topic-search", "small99")
    assert "76 topics with at most 2 adopters" in page.inner_text("#list-status")


def test_address_opens_its_topic_or_says_why_it_cannot(visit, large_study):
    addresses = {"GJ": "#giletsjaunes", "%23Vague": "#vague", quote("a&b+c"): "a&b+c"}
    for address, label in {**addresses, "مرحبا": "#مرحبا"}.items():
        assert says(visit(large_study, address), "label") == label
    for address in ("nosuchtag", "100%", "scot"):
        page = visit(large_study, address)
        assert page.inner_text("article:visible h2") == f"“{address}” is not in this report"
        assert "[topics]" in says(page, "absence")
    page.click("#absent-view a")
    assert says(drawn(page), "label") == "#scotus"


def test_guide_keeps_the_address_and_back_undoes_each_choice(visit, large_study):
    page = visit(large_study)
    page.click("#topic-list >> text=vague")
    page.click("text=How to read this page")
    assert page.url.endswith("#vague")
    assert page.is_visible("#reading-guide dl")
    page.go_back()
    assert drawn(page).inner_text("article:visible h2") == "Overview"


def test_topic_that_was_not_fitted_shows_only_what_was_seen(visit, demo_study):
    page = visit(demo_study, "quinceclub")
    assert says(page, "verdict") == "not fitted"
    assert "adopters" in says(page, "reason")
    assert "timeline" in charts(page)
    assert "What is inferred" not in page.inner_text("#topic-view")
    assert not {"shares", "mechanisms", "fading"} & set(charts(page))


def test_chart_is_reached_and_saved_by_keyboard(visit, demo_study, tmp_path):
    page = visit(demo_study)
    for _ in range(6):
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    label = says(drawn(page), "label")
    assert label == listed(page)[1]
    files = []
    for _ in ("svg", "png"):
        page.keyboard.press("Tab")
        with page.expect_download() as saving:
            page.keyboard.press("Enter")
        files.append(tmp_path / saving.value.suggested_filename)
        saving.value.save_as(files[-1])
    svg, png = files
    assert (svg.name, png.name) == (f"{label[1:]}-timeline.svg", f"{label[1:]}-timeline.png")
    assert png.read_bytes().startswith(b"\x89PNG")
    assert "@demo" not in svg.read_text()
    page.goto(svg.as_uri())
    words = " ".join(page.locator("text").all_text_contents())
    assert all(part in words for part in (f"{label}: When they adopted", "2024", "generated"))
    assert not clipped_text(page)


def test_phone_lands_on_the_topic_and_cuts_no_name_or_label(visit, demo_study, large_study):
    for study, topic in ((demo_study, "bikeweek"), (large_study, "scotus"), (large_study, "")):
        page = visit(study, topic, width=360)
        if topic:
            assert 0 <= page.locator("#topic-view h2").bounding_box()["y"] < 100
        assert not clipped_text(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    name = page.locator("#topic-list b", has_text=LONG_NAME)
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")


def test_print_holds_each_chart_whole(visit, demo_study):
    page = visit(demo_study, "bikeweek")
    # A browser lays the page out afresh for the paper, and runs no script before it prints.
    page.evaluate("setTimeout = () => {}")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    assert "cascade" in charts(page)
    assert not page.is_visible("nav")
    assert not clipped_text(page)


@pytest.mark.parametrize("topic", ["", "bikeweek"])
def test_accessibility_checker_finds_nothing(visit, demo_study, topic):
    from axe_playwright_python.sync_playwright import Axe

    page = open_published(visit(demo_study, topic))
    page.click("#reading-guide summary")
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
