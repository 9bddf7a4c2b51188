"""The size of a study's report, and how long Chromium takes to open it and draw every chart.

python -m benchmarks.report STUDY
"""

import argparse
import shutil
import time
from urllib.parse import quote

from playwright.sync_api import sync_playwright

from tagspread import open_study


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", help="the folder of a finished study")
    study = open_study(parser.parse_args().study)
    report = study.path / "report.html"
    largest = study.sql("select topic from topics order by adopters desc limit 1")["topic"]
    print(f"{report.stat().st_size / 1e6:.2f} MB")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for topic in ["", *largest.to_pylist()]:
            page = browser.new_page(offline=True)
            meter = page.context.new_cdp_session(page)
            meter.send("Performance.enable", {"timeDomain": "threadTicks"})
            started = time.perf_counter()
            page.goto(f"{report.as_uri()}#{quote(topic)}")
            page.wait_for_selector("#view-pane[aria-busy=false]")
            seconds = time.perf_counter() - started
            metrics = {
                m["name"]: m["value"] for m in meter.send("Performance.getMetrics")["metrics"]
            }
            print(
                f"{topic or 'overview'}: {page.locator('.plot svg').count()} charts in"
                f" {seconds:.1f} s, with {metrics['TaskDuration']:.1f} s of the page's thread"
            )


if __name__ == "__main__":
    main()
