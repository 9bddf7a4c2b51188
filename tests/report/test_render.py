import json
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import altair as alt
import platformdirs
import pyarrow as pa
import pytest
import vl_convert

from tagspread.report.render import render_page, specification, vega_script
from tagspread.report.style import MECHANISM_COLOURS, mechanism_colour

MARKUP = '</script><img src="x"><!-- & {{ 1 + 1 }}'
TEMPLATE = """
{% extends "page.html" %}
{% from "blocks.html" import chart, table %}
{% block title %}{{ name }}{% endblock %}
{% block content %}
{{ chart(bars, name, name) }}{{ chart(bars, "again") }}{{ table(rows) }}
{% endblock %}
"""


class Page(HTMLParser):
    """A page's elements as a browser would split them: (tag, attributes, text)."""

    def __init__(self, html):
        super().__init__()
        self.elements = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.elements.append([tag, dict(attrs), ""])

    def handle_data(self, data):
        if self.elements:
            self.elements[-1][2] += data

    def texts(self, tag, **attributes):
        return [
            text.strip()
            for name, found, text in self.elements
            if name == tag and attributes.items() <= found.items()
        ]


def bars(rows):
    return alt.Chart(rows).mark_bar().encode(x="share:Q", y="topic:N", color=mechanism_colour())


@pytest.fixture
def html(tmp_path, monkeypatch):
    package = tmp_path / tmp_path.name
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "example.html").write_text(TEMPLATE)
    monkeypatch.syspath_prepend(tmp_path)
    rows = pa.table(
        {"topic": [MARKUP], "mechanism": ["simple"], "share": [2 / 3], "n": [1200], "low": [None]}
    )
    return render_page(package.name, "example.html", name=MARKUP, bars=bars(rows), rows=rows)


@pytest.fixture
def page(html):
    return Page(html)


def test_any_page_draws_its_charts_and_saves_them_under_its_title(browser, html):
    with browser.new_page(offline=True) as shown:
        shown.set_content(html)
        shown.wait_for_selector("figure >> nth=1 >> svg.marks")
        with shown.expect_download() as saving:
            shown.locator("figure >> nth=1").get_by_text("SVG").press("Enter")
        assert saving.value.suggested_filename == "again.svg"
        assert MARKUP in ElementTree.parse(saving.value.path()).getroot().itertext()


def test_text_stays_text_in_headings_tables_and_charts(page):
    chart = json.loads(page.texts("script", type="application/json")[0])
    [rows] = chart["datasets"].values()
    assert rows[0]["topic"] == MARKUP
    assert page.texts("h1") == page.texts("figcaption") == [MARKUP]
    assert page.texts("td") == [MARKUP, "simple", "0.667", "1,200", "–"]
    assert not page.texts("img")


def test_page_holds_vega_once_and_fetches_nothing(page):
    assert sum("window.vegaEmbed=" in script for script in page.texts("script")) == 1
    links = [found.get("src") or found.get("href") for _, found, _ in page.elements]
    assert set(links) == {None, "data:,"}


def test_chart_keeps_every_row_and_is_valid_json_despite_nan():
    rows = pa.table({"topic": ["a"] * 6000, "share": [float("nan")] * 6000})
    [kept] = specification(bars(rows))["datasets"].values()
    assert kept == [{"topic": "a", "share": None}] * 6000


def test_mechanism_has_its_own_colour_when_it_is_the_only_one_drawn():
    rows = pa.table({"topic": ["a"], "mechanism": ["spontaneous"], "share": [1.0]})
    chart = bars(rows).encode(color=mechanism_colour().legend(None))
    svg = vl_convert.vegalite_to_svg(specification(chart))
    assert [name for name, colour in MECHANISM_COLOURS.items() if colour in svg] == ["spontaneous"]


def test_vega_is_bundled_once_for_all_runs_and_needs_no_cache_folder(tmp_path, monkeypatch):
    bundles = iter(["first", "second"])
    monkeypatch.setattr(vl_convert, "javascript_bundle", lambda: next(bundles))
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / name)
    in_a_new_process = vega_script.__wrapped__
    assert [in_a_new_process(), in_a_new_process()] == ["first", "first"]
    shutil.rmtree(tmp_path / "tagspread")
    (tmp_path / "tagspread").touch()
    assert in_a_new_process() == "second"
