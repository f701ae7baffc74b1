"""Start-up: its progress, its failures, and frames that have no origin."""

import itertools
import time

import pytest
from playwright.sync_api import expect

from harness.link import Link
from harness.probe import SnippetError, run_python
from harness.serving import serving
from harness.using import settle
from solverlab_site.server import Handler

SETTLED = """() => new Promise((resolve) => {
  const { runtime } = solverlab;
  const check = (status) => ["ready", "failed"].includes(status.state) && resolve(status);
  runtime.subscribe(check);
  check(runtime.status);
})"""


def faulty(faults):
    """A handler that spoils the download of each pack named in `faults`."""

    class Faulty(Handler):
        def do_GET(self):
            fault = faults.get(self.path.rpartition("/")[2].partition(".")[0])
            if fault is None:
                return super().do_GET()
            if fault == "refused":
                return self.send_error(503)
            with open(self.translate_path(self.path), "rb") as file:  # noqa: PTH123
                data = file.read()
            half = data[: len(data) // 2]
            self.send_response(200)
            self.send_header("Content-Length", len(data if fault == "dropped" else half))
            self.end_headers()
            self.wfile.write(half)
            self.close_connection = True
            return None

    return Faulty


class NoCors(Handler):
    def send_header(self, keyword, value):
        if keyword != "Access-Control-Allow-Origin":
            super().send_header(keyword, value)


class Halting(Handler):
    """Stops for a moment inside a page's first few fractions, as a slow link may."""

    def copyfile(self, source, outputfile):
        first, *rest = source.read().split(b"<mfrac>", 4)
        outputfile.write(first)
        for piece in rest:
            outputfile.write(b"<mfrac>")
            time.sleep(0.3)
            outputfile.write(piece)


@pytest.fixture
def unwatched(browser):
    """A page on which requests may fail, which Firefox reports as page errors."""
    with browser.new_context() as context:
        yield context.new_page()


def sandboxed(page, host, url):
    page.goto(host.page(f'<iframe sandbox="allow-scripts" src="{url}"></iframe>'))
    return page.frames[1]


def test_a_page_that_arrives_in_pieces_has_no_fault_and_keeps_its_math_readable(page, site_folder):
    with serving(site_folder, Halting) as url:
        page.goto(f"{url}differentiate/")
        settle(page)
        assert page.locator(".katex-mathml:has(mfrac)").first.evaluate("(it) => it.offsetWidth")
        page.close()  # While its server still answers.


def test_a_theme_that_is_set_while_figures_arrive_brings_no_fault(page, site_folder):
    numbers = itertools.count()

    class Halfway(Handler):
        """The first light figures stay unfinished while the dark ones overtake them."""

        def copyfile(self, source, outputfile):
            if "/app." in self.path:
                time.sleep(1)
            if self.path.endswith(".webp") and next(numbers) < 3:
                outputfile.write(source.read(4000))
                time.sleep(3)
            super().copyfile(source, outputfile)

    with serving(site_folder, Halfway) as url:
        page.goto(f"{url}learn/gradient-descent/#embed=1&theme=dark")
        settle(page)
        assert page.locator(".live img").count() > 5
        expect(page.locator(".live source[media*=color-scheme]")).to_have_count(0)
        page.close()


def test_an_embed_downloads_nothing_until_started_and_then_shows_progress(page, probe):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(probe + "#embed=1")
    assert page.evaluate("solverlab.runtime.status.state") == "idle"
    assert not [url for url in requests if "/assets/" in url]
    page.evaluate("window.seen = []; solverlab.runtime.subscribe((s) => seen.push(s.fraction)); 0")
    assert run_python(page, "1") == 1
    fractions = page.evaluate("seen")
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert len(set(fractions)) > 5


def test_failed_downloads_say_why_and_retry_runs_the_waiting_job(unwatched, probe_folder):
    page = unwatched
    faults = {"python": "refused"}
    with serving(probe_folder, faulty(faults)) as url:
        page.goto(url)
        assert "503" in page.evaluate(SETTLED)["reason"]
        page.evaluate("""window.answer = new Promise((onMessage) =>
            solverlab.runtime.submit("a", { request: () => ({ code: "6 * 7" }), onMessage })); 0""")
        # A truncated file comes with a length that fits it, and the browser may cache it.
        for pack, fault in [("interpreter", "dropped"), ("numpy", "truncated")]:
            faults.clear()
            faults[pack] = fault
            page.evaluate("solverlab.runtime.retry()")
            status = page.evaluate(SETTLED)
            assert status["state"] == "failed"
            assert "Check the connection" in status["reason"]
        faults.clear()
        page.evaluate("solverlab.runtime.retry()")
        assert page.evaluate("answer") == 42

        faults["workbook"] = "truncated"
        with pytest.raises(SnippetError, match="cut short"):
            run_python(page, "import openpyxl\n1")
        faults.clear()
        assert run_python(page, "import openpyxl\nopenpyxl.Workbook().active.title") == "Sheet"


def test_a_download_that_is_abandoned_midway_throws_nothing(page, probe_folder):
    """The page fixture fails on any uncaught error."""
    with serving(probe_folder, Link(bits_per_second=8e6).handler()) as url:
        page.goto(url + "#embed=1")
        page.evaluate("""() => new Promise((resolve) => {
          const { runtime } = solverlab;
          runtime.subscribe(({ fraction }) => {
            if (fraction < 0.05) return;
            runtime.release();
            setTimeout(resolve, 300);
          });
          runtime.start();
        })""")
        assert page.evaluate("solverlab.runtime.status.state") == "idle"


def test_a_page_can_call_no_other_origin_and_run_no_injected_script(unwatched, host, probe):
    unwatched.goto(probe + "#embed=1")
    tries = """async (addresses) => {
      const script = document.createElement("script");
      script.textContent = "window.injected = true";
      document.head.append(script);
      const reach = (url) => fetch(url, { mode: "no-cors" }).then(() => true, () => false);
      return [...(await Promise.all(addresses.map(reach))), Boolean(window.injected)];
    }"""
    assert unwatched.evaluate(tries, [probe, host.page("")]) == [True, False, False]


def test_a_browser_without_webassembly_is_told_so(page, probe):
    page.add_init_script("delete globalThis.WebAssembly")
    page.goto(probe)
    assert "WebAssembly" in page.evaluate(SETTLED)["reason"]


def test_runs_in_a_sandboxed_frame_on_another_origin(page, host, probe):
    frame = sandboxed(page, host, probe + "#embed=1")
    assert frame.evaluate("(() => { try { return !localStorage } catch { return 'blocked' } })()")
    assert frame.evaluate("origin") == "null"
    assert run_python(frame, "import numpy\nnumpy.fft.rfft([1, 1]).real.tolist()") == [2, 0]


def test_runs_where_a_worker_with_no_origin_may_import_nothing_as_in_safari(page, host, probe):
    page.add_init_script("""{
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (message, transfer) {
        window.refused ||= "source" in message;
        postMessage.call(this, message.source ? { source: "throw 0" } : message, transfer);
      };
    }""")
    frame = sandboxed(page, host, probe + "#embed=1")
    assert run_python(frame, "6 * 7") == 42
    assert frame.evaluate("window.refused")


def test_a_sandboxed_frame_names_a_host_without_cors(unwatched, host, probe_folder):
    with serving(probe_folder, NoCors) as url:
        status = sandboxed(unwatched, host, url).evaluate(SETTLED)
    assert "Access-Control-Allow-Origin" in status["reason"]
