"""The static site: a lesson's build beside running it, and its page on a slow link.

The link is Chromium's own throttle, and the server does not compress. The floor of each wait is a
round trip and the transfer of the page as far as the thing that is waited for. Linux only.
"""

import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import sync_playwright

from relviz import course
from tests.benchmarks.lessons import cost
from tests.benchmarks.measure import Row
from tests.browser.driver import PATIENCE, QUIET, find_chromium
from tests.browser.pyodide import served
from tests.browser.test_touch import PHONE
from tests.refresh_notebooks import FOLDER

LESSONS = "00-what-is-near", "03b-routes"
BYTES_A_SECOND, ROUND_TRIP = 1.6e6 / 8, 0.15
NOTE_FIRST_PICTURE = """new MutationObserver(() => (window.drawn ??= performance.now()))
  .observe(document, { subtree: true, attributeFilter: ["data-frame"] })"""
MOMENTS = """[
  performance.getEntriesByName("first-contentful-paint")[0].startTime,
  drawn,
  performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd,
]"""
ENDS = {"first text": rb"</h1>", "first live picture": rb"data-relviz=.*?>", "all": rb"</html>"}


def build(lesson, folder):
    """Processor time, with that of the kernel."""
    source = folder / lesson
    source.mkdir()
    path = shutil.copy(FOLDER / f"{lesson}.ipynb", source)
    floor, *_ = cost(nbformat.read(path, as_version=4).cells)
    start = sum(os.times()[:4])
    course.build_site(folder / "site", source, report=lambda line: None)
    spent = sum(os.times()[:4]) - start
    ours = f"{spent:.0f} s: {spent / floor:.1f} x"
    return Row(f"{lesson}: building its page", ours, f"running it: {floor:.0f} s")


def on_a_slow_link(browser, path):
    with served(path.parent) as address, browser.new_context(**PHONE) as context:
        context.set_default_timeout(PATIENCE)
        context.add_init_script(NOTE_FIRST_PICTURE)
        page = context.new_page()
        link = context.new_cdp_session(page)
        link.send("Network.enable")
        speeds = {"downloadThroughput": BYTES_A_SECOND, "uploadThroughput": BYTES_A_SECOND}
        conditions = {"offline": False, "latency": 1000 * ROUND_TRIP, **speeds}
        link.send("Network.emulateNetworkConditions", conditions)
        page.goto(f"{address}/{path.name}")
        page.wait_for_function("window.drawn")
        moments = page.evaluate(MOMENTS)
    for (what, end), moment in zip(ENDS.items(), moments, strict=True):
        size = re.search(end, path.read_bytes()).end()
        floor = f"its {size / 1e6:.2f} MB: {ROUND_TRIP + size / BYTES_A_SECOND:.1f} s"
        yield Row(f"{path.stem} at 1.6 Mbit/s: {what}", f"{moment / 1000:.1f} s", floor)


def run(tables):
    with TemporaryDirectory() as scratch:
        for lesson in LESSONS:
            yield build(lesson, Path(scratch))
            with sync_playwright() as playwright:
                chromium = find_chromium(playwright)
                browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
                yield from on_a_slow_link(browser, Path(scratch, "site", f"{lesson}.html"))
