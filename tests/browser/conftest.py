"""Fixtures for tests in real browsers.

The site is built once, unless SOLVERLAB_SITE names a built one. `-k chromium` picks one browser.
"""

import itertools
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from harness import browsers
from harness.probe import write_probe
from harness.serving import built_site, serving

# Generous, since no test may depend on how busy the machine is.
TIMEOUT_MS = 60_000
expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def site_folder():
    with built_site() as folder:
        yield folder


@pytest.fixture(scope="session")
def site(site_folder):
    """The site's base URL, which has a sub-path and ends in a slash."""
    with serving(site_folder) as url:
        yield url


@pytest.fixture(scope="session")
def probe_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe")
    write_probe(folder)
    return folder


@pytest.fixture(scope="session")
def probe(probe_folder):
    """The URL of a page on which harness.probe.run_python works."""
    with serving(probe_folder) as url:
        yield url


class Host:
    """A second origin, such as a course's. What is written to `folder` is served at `url`."""

    def __init__(self, folder, url):
        self.folder, self.url, self.numbers = folder, url, itertools.count()

    def page(self, body):
        """The URL of a new page with this markup."""
        name = f"page-{next(self.numbers)}.html"
        head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
        (self.folder / name).write_text(f"{head}<title>Course</title>{body}", "utf-8")
        return self.url + name


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    with serving(folder, sub_path="/") as url:
        yield Host(folder, url)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session", params=browsers.NAMES)
def browser(request, playwright):
    with browsers.launch(playwright, request.param) as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Opens a page in a context of its own, with options such as `viewport` or `color_scheme`.

    The test fails if a page throws, breaks its security policy, or asks another machine for
    anything.
    """
    contexts, faults = [], []

    def check_request(request):
        url = urlsplit(request.url)
        if url.scheme in ("http", "https", "ws", "wss") and url.hostname != "127.0.0.1":
            faults.append(f"request to {request.url}")

    def check_console(message):
        if "content security policy" in message.text.lower().replace("-", " "):
            faults.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(TIMEOUT_MS)
        # Otherwise each test would download the whole site for offline use.
        contexts[-1].add_init_script("delete Navigator.prototype.serviceWorker")
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(f"page error: {error}"))
        page.on("request", check_request)
        page.on("console", check_console)
        return page

    yield open_page
    found = list(faults)
    for context in contexts:
        context.close()
    assert not found


@pytest.fixture
def page(new_page):
    return new_page()
