"""The size of a study's report, and how long Chromium takes to open it and draw every chart.

python -m benchmarks.report [STUDY]

Without a study, it makes the demo and times that.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import sync_playwright

from tagspread import open_study


def time_report(path: Path) -> None:
    study = open_study(path)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", nargs="?", type=Path, help="the folder of a finished study")
    parser.add_argument("--tiny", action="store_true", help="the same as giving no study")
    study = parser.parse_args().study
    if not shutil.which("chromium"):
        print("Chromium is not installed, so nothing is timed.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        if study is None:
            study = Path(scratch) / "demo"
            subprocess.run([sys.executable, "-m", "tagspread", "demo", study], check=True)
        time_report(study)


if __name__ == "__main__":
    main()
