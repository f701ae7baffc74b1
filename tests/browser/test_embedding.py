"""Embeds on a second origin: Share's snippet, sandboxes, many at once, and real doc builders."""

import html
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from harness.using import link, open_tool, settle, type_into

BOWL = {"f": "(x-3)^2 + y^2", "start": "1,1", "rate": "0.1"}
LISTEN = (
    "<script>heights = []; addEventListener('message', ({ data }) => "
    "data.subject === 'lti.frameResize' && heights.push(data.height))</script>"
)


def iframe(site, height=600, sandbox="", **params):
    source = html.escape(link(site, "minimize", **BOWL, **params, embed=1))
    return f'<iframe src="{source}" width="700" height="{height}" {sandbox}></iframe>'


def embedded(page, index=0):
    return page.locator("iframe").nth(index).element_handle().content_frame()


def start(frame):
    frame.get_by_role("button", name="Start").click()
    expect(frame.locator(".verdict")).to_contain_text("Converged")
    settle(frame)


def runtime_state(frame):
    return frame.evaluate("solverlab.runtime.status.state")


def test_a_sandboxed_embed_waits_runs_resets_and_leaves_its_host_alone(page, site, host):
    markup = iframe(site, sandbox='sandbox="allow-scripts"', hide="answer")
    page.goto(host.page(f'{LISTEN}{markup}<div style="height: 3000px"></div>'))
    frame, steps = embedded(page), page.evaluate("history.length")
    expect(frame.locator(".poster")).to_contain_text(BOWL["f"])
    expect(frame.locator(".view img, .site-header:visible")).to_have_count(0)
    assert runtime_state(frame) == "idle"

    start(frame)
    expect(frame.locator(".answer")).to_be_empty()
    type_into(frame, "rate", "2")
    expect(frame.locator(".verdict")).to_contain_text("Diverged")
    assert "rate=2" in frame.get_by_role("link", name="Open full size").get_attribute("href")
    frame.get_by_role("button", name="Reset", exact=True).click()
    expect(frame.locator(".verdict")).to_contain_text("Converged")
    settle(frame)

    content = frame.evaluate("document.body.scrollHeight")
    page.wait_for_function("(content) => Math.abs(heights.at(-1) - content) < 2", arg=content)
    assert page.evaluate("history.length") == steps


def test_a_waiting_embed_shows_no_formula_that_is_hidden_or_not_its_own(page, site, host):
    sources = [
        link(site, "minimize", **BOWL, hide="f,preview", embed=1),
        link(site, "minimize", python_example="projectile", embed=1),
        link(site, "fit", mode="learn", embed=1),
    ]
    page.goto(host.page("".join(f'<iframe src="{html.escape(s)}"></iframe>' for s in sources)))
    for index, title in enumerate(["Minimize", "Minimize", "Fit"]):
        expect(embedded(page, index).locator(".poster")).to_have_text(title)


def test_of_ten_embeds_only_those_in_use_hold_python(page, site, host):
    page.goto(host.page("<br>".join([iframe(site)] * 10)))
    first = embedded(page)
    start(first)
    type_into(first, "steps", "3")
    assert [runtime_state(embedded(page, index)) for index in range(1, 10)] == ["idle"] * 9

    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    first.wait_for_function("() => solverlab.runtime.status.state === 'idle'", polling=200)
    page.evaluate("scrollTo(0, 0)")
    expect(first.locator(".verdict")).to_contain_text("Out of steps")
    type_into(first, "rate", "0.5")
    expect(first.locator(".verdict")).to_contain_text("Converged")
    expect(first.locator("input[type=text][name=steps]")).to_have_value("3")


def test_share_does_not_bring_back_an_answer_that_the_link_hides(page, site):
    open_tool(page, site, "minimize", **BOWL, hide="answer,rate")
    page.get_by_role("button", name="Share").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("checkbox", name="The answer")).to_be_disabled()
    dialog.get_by_role("checkbox", name="Rate").check()
    expect(dialog.get_by_label("Link", exact=True)).to_have_value(re.compile("hide=answer$"))


def build_mkdocs(source, snippet, out):
    (source / "docs").mkdir()
    (source / "docs/index.md").write_text(f"# Course\n\n{snippet}\n")
    (source / "mkdocs.yml").write_text(
        "site_name: Course\ntheme: {name: mkdocs, highlightjs: false}"
    )
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-qd", out], cwd=source, check=True)


def build_sphinx(source, snippet, out):
    (source / "index.rst").write_text(f"Course\n======\n\n.. raw:: html\n\n   {snippet}\n")
    subprocess.run([sys.executable, "-m", "sphinx", "-qC", source, out], check=True)


@pytest.mark.parametrize("build", [build_mkdocs, build_sphinx])
def test_the_snippet_from_share_works_in_a_course(page, site, host, tmp_path, build):
    open_tool(page, site, "minimize", **BOWL)
    page.get_by_role("button", name="Share").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".answer")).to_contain_text("x = 3")
    dialog.get_by_role("checkbox", name="The answer").uncheck()
    expect(dialog.locator(".answer")).to_be_empty()
    expect(dialog.get_by_label("Link", exact=True)).to_have_value(re.compile("hide=answer$"))
    expect(dialog.get_by_role("tab")).to_have_text(["Code", "Export"])
    expect(dialog.get_by_role("checkbox", name="Table")).to_be_disabled()
    settle(page)

    build(
        tmp_path,
        dialog.get_by_label("Embed", exact=True).input_value(),
        host.folder / tmp_path.name,
    )
    page.goto(f"{host.url}{tmp_path.name}/")
    frame = embedded(page)
    start(frame)
    expect(frame.locator(".answer")).to_be_empty()
