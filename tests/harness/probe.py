"""Run Python snippets in the real browser runtime, on a page that is no part of the site.

with browser_python() as run:
    run("import numpy; float(numpy.sqrt(data))", data=4)  # 2.0
"""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent

from playwright.sync_api import sync_playwright

from harness import browsers
from harness.serving import serving
from solverlab_site.assets import Assets
from solverlab_site.runtime import write_runtime

RUN = """([code, data]) => new Promise((resolve) => {
  const { runtime } = solverlab;
  let value;
  const unsubscribe = runtime.subscribe(({ reason }) => reason && resolve({ error: reason }));
  runtime.submit("probe", {
    request: () => ({ code, data }),
    onMessage: (message) => { value = message; },
    onDone: () => { unsubscribe(); resolve({ value }); },
    onError: (error) => { unsubscribe(); resolve({ error }); },
  });
})"""


class SnippetError(Exception):
    """The snippet raised an exception, or the runtime failed."""


def write_probe(folder, manifest=()):
    """Write a page with the site's loader and packs, whose jobs go to probe_bridge.py."""
    assets = Assets(folder, dict(manifest))
    bridge = Path(__file__).with_name("probe_bridge.py").read_bytes()
    write_runtime(assets, entry="probe_bridge", extra={"probe_bridge.py": bridge})
    head = f'<meta charset="utf-8">{assets.loader("")}<link rel="icon" href="data:,">'
    (folder / "index.html").write_text(f"<!doctype html>{head}<title>Probe</title>", "utf-8")


def run_python(page, code, data=None):
    """The value of the snippet's last expression, by way of JSON. The snippet can read `data`.

    A snippet starts again when it needs another pack, and must not work for 20 s without a pause.
    """
    reply = page.evaluate(RUN, [dedent(code), data])
    if "error" in reply:
        raise SnippetError(reply["error"])
    return reply.get("value")


@contextmanager
def browser_python(name="chromium"):
    """A function like run_python, on a probe page in a browser of its own."""
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_probe(Path(folder))
        with serving(folder) as url, browsers.launch(playwright, name) as browser:
            page = browser.new_page()
            page.goto(url)
            yield lambda code, data=None: run_python(page, code, data)
