"""A course page with ten embeds: how soon it opens, and its memory with two of them live."""

import html
import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import sync_playwright

from harness import browsers
from harness.serving import built_site, serving
from harness.tables import duration, print_table
from harness.using import link, settle


def descendants(pid):
    children = [
        int(child)
        for path in Path(f"/proc/{pid}/task").glob("*/children")
        for child in path.read_text().split()
    ]
    return [*children, *(each for child in children for each in descendants(child))]


def browser_megabytes():
    """The proportional memory of all the browser's processes, which Linux alone reports."""
    total = 0
    for driver in map(int, Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()):
        for pid in descendants(driver):
            with suppress(OSError):  # It has ended meanwhile.
                lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
                total += sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return f"{total * 1024 / 1e6:.0f} MB"


def course(site):
    sources = [link(site, "minimize", f=f"(x-{k})^2+y^2", rate=0.1, embed=1) for k in range(10)]
    frame = '<iframe src="{}" width="600" height="400" sandbox="allow-scripts"></iframe>'
    return "".join(frame.format(html.escape(source)) for source in sources)


def measure(browser, url):
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.wait_for_timeout(2000)  # Until the browser has finished starting.
    empty, began = browser_megabytes(), perf_counter()
    page.goto(url)
    opened, waiting = perf_counter() - began, browser_megabytes()
    for frame in page.main_frame.child_frames[:2]:
        frame.get_by_role("button", name="Start").click()
        frame.locator(".verdict[data-outcome=converged]").wait_for()
        settle(frame)
    return duration(opened), empty, waiting, browser_megabytes()


def main():
    rows = []
    with built_site() as folder, serving(folder) as site, TemporaryDirectory() as host:
        Path(host, "index.html").write_text(f"<!doctype html>{course(site)}", "utf-8")
        with serving(host) as url, sync_playwright() as playwright:
            for name in browsers.NAMES:
                with browsers.launch(playwright, name) as browser:
                    rows.append((name.title(), *measure(browser, url)))
    header = ["Browser", "All ten loaded", "Memory with a blank tab", "None live", "Two live"]
    print_table("Ten sandboxed embeds on one page", header, rows)
