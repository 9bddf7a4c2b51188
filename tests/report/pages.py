"""Using the report in a browser, as a reader would."""

from decimal import ROUND_HALF_UP, Decimal


def drawn(page):
    """Waits until the view that the address names has all its charts."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    page.wait_for_selector("#view-pane[aria-busy=false]")
    return page


def open_published(page):
    page.click("article:visible .published summary")
    return drawn(page)


def says(page, name):
    return page.locator(f"article:visible [data-says={name}]").first.inner_text()


def listed(page):
    return page.locator("#topic-list b").all_text_contents()


def charts(page):
    """The names of the charts on view."""
    return page.locator("figure:visible").evaluate_all("all => all.map((f) => f.dataset.chart)")


def labels(page, chart):
    """The text that a chart writes beside its marks, layer by layer."""
    return page.locator(f"[data-chart={chart}] .role-mark text").all_text_contents()


def tooltip(page, chart, number=0):
    """What a reader sees on pointing at one of the chart's dots or bars."""
    page.mouse.move(0, 0)
    page.wait_for_selector("#vg-tooltip-element.visible", state="detached")
    marks = f"[data-chart={chart}] .role-mark:is(.mark-symbol, .mark-rect) path:not([opacity='0'])"
    page.locator(marks).nth(number).hover(force=True)
    shown = page.wait_for_selector("#vg-tooltip-element.visible")
    assert shown.bounding_box()["width"] < 400
    cells = [cell.inner_text() for cell in shown.query_selector_all("td")]
    return dict(zip((key.rstrip(":") for key in cells[::2]), cells[1::2], strict=True))


def points(share):
    """A share in whole points, rounded once and as SQL rounds."""
    return str(Decimal(100 * share).quantize(1, ROUND_HALF_UP) + 0).replace("-", "−")


def with_interval(row, name, unit="%"):
    estimate, low, high = (points(row[f"{name}{end}"]) for end in ("", "_low", "_high"))
    return f"{estimate}{unit} ({low} to {high})"


def clipped_text(page):
    """The texts of charts that reach beyond their picture, or beyond the page."""
    return page.evaluate(
        """() => [...document.querySelectorAll("svg text")].filter((text) => {
          const own = text.getBoundingClientRect();
          const frame = text.ownerSVGElement.getBoundingClientRect();
          const right = Math.min(frame.right, document.documentElement.clientWidth);
          return own.width && text.getAttribute("opacity") !== "0"
            && (own.left < frame.left - 1 || own.right > right + 1 || own.top < frame.top - 2);
        }).map((text) => text.textContent)"""
    )
