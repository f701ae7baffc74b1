"""Every page passes axe-core in both themes, and fits a phone."""

import pytest

from harness.using import open_tool, settle
from solverlab.tools import catalog
from solverlab_site import toolchain

RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
AUDIT = """async (values) => {
    const { violations } = await axe.run({ runOnly: { type: "tag", values } });
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)}`);
}"""
# A new size or theme is noticed in the next frame, as is a figure that has come near.
STAYS_READY = """async () => {
    for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
    await new Promise((done) => setTimeout(done));
    return document.documentElement.dataset.state === "ready";
}"""


def come_to_rest(page):
    """A figure that comes alive changes in height, and so may bring another near enough to wake."""
    settle(page)
    while not page.evaluate(STAYS_READY):
        settle(page)
    settle(page)


def faults(page):
    """What axe finds in either theme, and anything that sticks out of a phone's screen."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((toolchain.node_modules() / "axe-core/axe.min.js").read_text("utf-8"))
    found = []
    for theme, width in (("light", 1280), ("dark", 360)):
        come_to_rest(page)
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        page.evaluate("(theme) => { document.documentElement.dataset.theme = theme }", theme)
        come_to_rest(page)
        page.set_viewport_size({"width": width, "height": 800})
        come_to_rest(page)
        found += page.evaluate(AUDIT, RULES)
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append(f"wider than {width} px")
    return found


@pytest.mark.parametrize("tool", catalog.NAMES)
def test_a_tool_with_each_of_its_tabs(page, site, tool):
    open_tool(page, site, tool)
    for index in range(page.get_by_role("tab").count()):
        page.get_by_role("tab").nth(index).click()
        settle(page)
        assert not faults(page)


def test_an_error_and_the_share_dialog(page, site):
    open_tool(page, site, "minimize", f="x +")
    page.get_by_role("button", name="What can I type?").click()
    page.get_by_text("sqrt(x)").wait_for()
    assert not faults(page)
    page.keyboard.press("Escape")
    open_tool(page, site, "minimize", f="x^2", method="adam,newton")
    page.get_by_role("button", name="Share").click()
    page.get_by_role("dialog").locator(".verdict").first.wait_for()
    assert not faults(page)


def test_the_editor_with_its_output_and_an_error(page, site):
    code = "def m(x):\n    print('at', x)  # A comment\n    yield x\n    x + unknown"
    open_tool(page, site, "minimize", method="own", tab="code", code=code)
    page.get_by_role("button", name="Run", exact=True).click()
    page.locator(".faulty-line").wait_for()
    assert not faults(page)


def test_every_other_page(page, site, site_folder):
    paths = [path.parent.relative_to(site_folder) for path in site_folder.rglob("index.html")]
    others = sorted(path.as_posix() for path in paths if path.name not in catalog.NAMES)
    assert others
    for path in others:
        page.goto(f"{site}{path}/")
        for options in page.locator(".prediction .options").all():
            options.get_by_role("button").first.click()
        assert not faults(page), path
