import shutil

import pytest

from tests.report import studies
from tests.report.pages import drawn

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a study's report with no network. Any complaint or request fails the test."""
    page, trouble = browser.new_page(offline=True), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or trouble.append(r.url))

    def open_report(study, topic="", width=1280):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(f"{(study / 'report.html').as_uri()}#{topic}")
        return drawn(page)

    yield open_report
    page.close()
    assert not trouble


@pytest.fixture(scope="session")
def large_study(tmp_path_factory):
    return studies.large_study(tmp_path_factory.mktemp("large"))
