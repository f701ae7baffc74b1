"""A reader's code in a real browser: consent, the editor, runaway code, and isolation."""

import html

from playwright.sync_api import expect

from harness.serving import serving
from harness.using import link, link_state, open_tool, settle, type_into
from solverlab_site.server import Handler

BOWL = {"f": "x^2", "start": "4", "method": "own", "tab": "code"}
HALVING = "def m(x, share=0.5):\n    while True:\n        yield x\n        x = share * x"

# The worker's fetch is replaced, so this digs out the real one. Its failure ends the worker.
FETCH = "import js; js.WorkerGlobalScope.prototype.fetch.call(js.self, URL + 'fetch')"
CALL_HOME = """\
import js

def by_request():
    request = js.XMLHttpRequest.new()
    request.open("GET", URL + "request", False)
    request.send()

def m(x):
    print("origin", js.origin)
    for attempt in (
        by_request,
        lambda: js.indexedDB.open("notes"),
        lambda: js.WebSocket.new(URL.replace("http", "ws") + "socket"),
        lambda: js.EventSource.new(URL + "events"),
    ):
        try:
            attempt()
            print("tried")
        except Exception:
            print("refused")
    yield x
"""


def run(page):
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator(".editor-result .note")).to_have_count(0)
    settle(page)


def sandboxes(page):
    return page.locator("iframe[sandbox]")


def test_code_in_a_link_waits_for_run_and_then_follows_the_sliders(page, site):
    open_tool(page, site, "minimize", **BOWL, code=HALVING, ran="code")
    verdict = page.locator(".method .verdict")
    expect(page.locator(".cm-content")).to_contain_text("share * x")
    expect(verdict).to_have_text("Not run yet.")
    expect(sandboxes(page)).to_have_count(0)

    run(page)
    expect(verdict).to_contain_text("Converged")
    type_into(page, "own.share", "2")
    expect(verdict).to_contain_text("Diverged")
    expect(page.get_by_role("slider", name="share")).to_be_visible()

    open_tool(page, site, "minimize", **BOWL, code=HALVING + " ")
    expect(verdict).to_have_text("Not run yet.")
    open_tool(page, site, "minimize", **BOWL, code=HALVING)
    expect(verdict).to_contain_text("Converged")
    page.reload()
    settle(page)
    expect(verdict).to_have_text("Not run yet.")


def test_a_method_is_edited_and_run_by_keyboard_alone(page, site):
    open_tool(page, site, "solve", f="m^2 = 2", start="1", method="newton", tab="code")
    page.get_by_role("button", name="Edit", exact=True).press("Enter")
    page.locator(".cm-content").press("Control+End")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("print('at', m)")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".editor-output")).to_contain_text("at 1.5")
    expect(page.locator(".editor .verdict")).to_contain_text("Converged in 5 steps")
    settle(page)
    assert link_state(page)["code"].endswith("\n        print('at', m)")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Run", exact=True)).to_be_focused()


def test_runaway_code_ends_with_a_message_and_can_be_stopped(page, site):
    for body, words in {
        "while True: pass": "Line 3: Stopped here",
        "(r := lambda: r())()": "Line 3: RecursionError",
        "[bytearray(10**7) for _ in range(10**4)]": "Line 3: MemoryError",
        "import statistics; statistics.mean([])": "Line 3: StatisticsError",
        "sum(range(10**18))": "no sign of life",
    }.items():
        open_tool(page, site, "minimize", **BOWL, code=f"def m(x):\n    yield x\n    {body}")
        run(page)
        expect(page.locator(".editor").get_by_role("alert")).to_contain_text(words)
        expect(page.locator(".faulty-line")).to_have_count(int("Line" in words))
        expect(page.locator(".cm-content")).to_contain_text(body)

    page.get_by_role("button", name="Run", exact=True).click()
    page.locator(".editor").get_by_role("button", name="Stop").click()
    expect(sandboxes(page)).to_have_count(0)
    settle(page)
    page.locator(".cm-content").press("Control+a")
    page.keyboard.type("def m(): yield 0")
    settle(page)
    run(page)
    assert link_state(page)["code"] == "def m(): yield 0"
    expect(page.locator(".editor .verdict")).to_have_attribute("data-outcome", "converged")


def test_stop_ends_a_sandbox_that_is_still_waiting_for_its_work(page, site):
    open_tool(page, site, "minimize", **BOWL, code=HALVING)
    page.evaluate("() => { Worker.prototype.postMessage = () => {}; }")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(sandboxes(page)).to_have_count(1)
    page.locator(".editor").get_by_role("button", name="Stop").click()
    expect(sandboxes(page)).to_have_count(0)


def test_code_has_no_origin_and_reaches_no_server(browser, site, tmp_path):
    asked = []

    class Listening(Handler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(204)
            self.end_headers()

    # Not the usual page fixture, which fails a test whenever the policy refuses something.
    with serving(tmp_path, Listening, "/") as url, browser.new_context() as context:
        context.add_init_script("delete Navigator.prototype.serviceWorker")
        context.set_default_timeout(60_000)
        page = context.new_page()
        for address in (url, site):  # Not even the site itself.
            open_tool(page, site, "minimize", **BOWL, code=f"URL = {address!r}\n{CALL_HOME}")
            run(page)
            printed = page.locator(".editor-output pre").inner_text().split()
            assert printed[:4] == ["origin", "null", "refused", "refused"]
        open_tool(page, site, "minimize", **BOWL, code=f"URL = {url!r}\n{FETCH}\n{HALVING}")
        run(page)
        context.new_page().evaluate("(url) => fetch(url, {mode: 'no-cors'})", f"{url}control")
    assert asked == ["/control"]


def test_a_python_function_runs_inside_a_sandboxed_embed(page, site, host):
    source = html.escape(link(site, "minimize", python_example="projectile", embed=1))
    page.goto(host.page(f'<iframe src="{source}" width=900 height=900 sandbox="allow-scripts">'))
    frame = page.locator("iframe").element_handle().content_frame()
    frame.get_by_role("button", name="Start").click()
    frame.get_by_role("button", name="Run", exact=True).click()
    expect(frame.locator(".headline")).to_contain_text("Local maximum")
    expect(frame.locator(".answer .badge")).to_have_text("Not proven")

    settle(frame)
    frame.evaluate("solverlab.runtime.release()")  # As an embed does once it is off screen.
    expect(sandboxes(frame)).to_have_count(0)
    type_into(frame, "steps", "300")
    expect(sandboxes(frame)).to_have_count(1)
    expect(frame.locator(".headline")).to_contain_text("Local maximum")
