"""The site against the stock Pyodide page, in turns, in both browsers. Each figure is a median."""

import os
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from harness import browsers
from harness.link import Link, body_of
from harness.serving import built_site, serving
from harness.stock import write_stock_page
from harness.tables import duration, print_table
from harness.workers import watch_workers

ROUNDS = int(os.environ.get("SOLVERLAB_ROUNDS", "5"))
SLOW_ROUNDS = min(ROUNDS, 3)
TOOLS = ("minimize/", "solve/", "fit/", "differentiate/", "classify/")
HOVER_MS = 300
STOCK = "stock"
RATE = "input[type=range][name=rate]"
# The link that each tool is timed on, with one method, and the slider or point that is dragged.
DRAGS = {
    "minimize/": ("", RATE),
    "solve/": ("#v=1&method=proportional", RATE),
    "fit/": ("", ".handle"),
    "differentiate/": ("", ".handle"),
    "classify/": ("", RATE),
}
FORMULAS = {
    "minimize/": [
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        "x^2 + 10y^2 + x y",
        "sin(x) cos(y) + (x^2 + y^2)/10",
        "(1.5 - x + x y)^2 + (2.25 - x + x y^2)^2",
        "2x^2 - 1.05x^4 + x^6/6 + x y + y^2",
        "ln(1 + (x - 1)^2 + 3(y + 1)^2)",
        "e^(x/2) + e^(-x) + y^4",
    ],
    "solve/": ["x^2 = 2", "cos(x) = x", "x^3 - 2x = 5", "e^x = 3x", "x ln(x) = 1"],
    "fit/": [
        "y = a x^2 + b x + c",
        "y = a x",
        "y = a e^(b x)",
        "y = a x^3 + b",
        "y = a + b sqrt(x^2 + c^2)",
    ],
    "differentiate/": ["sin(x^2)", "x^3 - 3x", "1/(1 + e^(-x))", "ln(1 + x^2)", "x cos(2x)"],
}


@contextmanager
def opened(browser, url, density=1, spy=False):
    """A page with an empty cache, and the times of its first live figure."""
    size = {"width": 1280, "height": 900}
    with browser.new_context(viewport=size, device_scale_factor=density) as context:
        page = context.new_page()
        page.add_init_script(path=Path(__file__).with_name("page_timers.js"))
        if spy:
            watch_workers(page)
        time.sleep(0.7)  # Until the last page has closed and this one's process has started.
        page.goto(url, wait_until="domcontentloaded")
        yield page, page.evaluate("timers.firstFrame()")


@contextmanager
def hosted(link, site, stock):
    """The URL of the stock page, of each tool and of the first lesson."""
    lessons = [f"learn/{path.parent.name}/" for path in sorted(site.glob("learn/*/index.html"))]
    with ExitStack() as stack:
        ours, theirs = (stack.enter_context(serving(f, link.handler())) for f in (site, stock))
        pages = [page for page in (*TOOLS, *lessons[:1]) if (site / page).is_dir()]
        yield {STOCK: theirs} | {page: ours + page for page in pages}


def time_of(milliseconds):
    return "–" if milliseconds is None else duration(milliseconds / 1000)


def against(baseline, milliseconds):
    return time_of(milliseconds) + (f" ({baseline / milliseconds:.1f}×)" if milliseconds else "")


def cold_starts(title, browser, link, urls, rounds):
    samples = {name: [] for name in urls}
    for _ in range(rounds):
        for name, url in urls.items():
            with opened(browser, url) as (_, first):
                start, end = first["origin"] / 1000, (first["origin"] + first["frame"]) / 1000
                samples[name].append(
                    (first["frame"], link.bytes_between(start, end), first["shown"])
                )
    medians = {name: [*map(median, zip(*rows, strict=True))] for name, rows in samples.items()}
    stock_frame, stock_bytes, _ = medians[STOCK]
    rows = [
        (
            name,
            against(stock_frame, frame),
            f"{size / 1e6:.2f} MB ({size / stock_bytes:.0%})",
            time_of(None if name == STOCK else shown),
        )
        for name, (frame, size, shown) in medians.items()
    ]
    print_table(title, ["Page", "First live figure", "Bytes until then", "Prebuilt figure"], rows)


def at_rest(page):
    """Wait until the first job and the copy for offline use are done."""
    page.evaluate("timers.settled()")
    page.evaluate("timers.keptOffline()")


def middle(times):
    return median(times) if times else None


def stock_redraws(browser, urls):
    with opened(browser, urls[STOCK]) as (stock, _):
        return stock.evaluate("(selector) => timers.drag(selector, 15)", RATE)


def input_times(browser, url, name, density):
    fragment, dragged = DRAGS[name]
    with opened(browser, url + fragment, density) as (page, _):
        at_rest(page)
        drags = page.evaluate("(selector) => timers.drag(selector, 60)", dragged)
        pause = page.evaluate("(selector) => timers.longestPause(selector, 90)", dragged)
        typed = page.evaluate("(all) => timers.type(all)", FORMULAS.get(name, []))
    return middle(drags), middle(typed), pause


def interactions(title, browser, urls):
    # One page at a time, since a browser slows down a window that is behind another.
    redraws, times = stock_redraws(browser, urls), {}
    for density in (1, 2):
        times |= {(n, density): input_times(browser, urls[n], n, density) for n in TOOLS}
        redraws += stock_redraws(browser, urls)
    stock = median(redraws)
    rows = [
        (name, density, against(stock, drag), against(stock, typed), time_of(pause))
        for (name, density), (drag, typed, pause) in times.items()
    ]
    header = ["Page", "Density", "Drag to pixels", "New formula to pixels", "Longest pause"]
    print_table(title, header, [(STOCK, 1, time_of(stock), time_of(stock), "–"), *rows])


def moves(title, browser, urls):
    names = [name for name in urls if name != STOCK]
    tour = [*names[1:], names[0]]

    def move(page, name, resting):
        if name.startswith("learn/"):  # Lessons are listed on a page of their own.
            page.evaluate("(url) => timers.visit(url)", urls[name].rsplit("/", 2)[0] + "/")
        return page.evaluate("(given) => timers.follow(...given)", [urls[name], resting])

    def two_tours(resting):
        with opened(browser, urls[names[0]]) as (page, _):
            at_rest(page)
            return [[move(page, name, resting) for name in tour] for _ in range(2)]

    def medians(tours):
        return [time_of(median(times)) for times in zip(*tours, strict=True)]

    sudden, hovered = (
        [two_tours(resting) for _ in range(SLOW_ROUNDS)] for resting in (0, HOVER_MS)
    )
    first, again = zip(*sudden, strict=True)
    columns = map(medians, (first, [tours[0] for tours in hovered], again))
    header = ["To", "First time", f"After a {HOVER_MS} ms hover", "Again"]
    print_table(title, header, zip(tour, *columns, strict=True))


def heap(title, browser, urls):
    sizes = []
    with opened(browser, urls["minimize/"], spy=True) as (page, _):
        for count in (100, 2000):
            page.evaluate(f"timers.drag({RATE!r}, {count}, 0).then(() => {{}})")
            sizes.append(f"{page.evaluate('heapBytes()') / 1e6:.0f} MB")
    print_table(title, ["After 100 redraws", "After 2,000 more"], [sizes])


def measure(name, browser, site, stock):
    link = Link()
    with hosted(link, site, stock) as urls:
        cold_starts(f"{name}: cold start", browser, link, urls, ROUNDS)
        interactions(f"{name}: input", browser, urls)
        moves(f"{name}: moving to another page, to its first live figure", browser, urls)
        heap(f"{name}: WebAssembly heap", browser, urls)
    if name.startswith("Chromium"):
        link = Link(bits_per_second=20e6, latency=0.04)
        with hosted(link, site, stock) as urls:
            cold_starts(f"{name}: cold start, 20 Mbit/s, 40 ms", browser, link, urls, SLOW_ROUNDS)


def main():
    with built_site() as site, TemporaryDirectory() as stock, sync_playwright() as playwright:
        write_stock_page(Path(stock))
        for path in (*site.rglob("*"), *Path(stock).rglob("*")):
            if path.is_file():
                body_of(path)  # Compressed before any clock starts.
        for name in browsers.NAMES:
            with browsers.launch(playwright, name) as browser:
                measure(f"{name.title()} {browser.version.split('.')[0]}", browser, site, stock)
