"""Differentiate, as a student uses it."""

from playwright.sync_api import expect

from harness.using import link_state, open_tool, picture, settle, type_into


def drag(page, figure, start, end):
    """Drag between two places, given as fractions of the figure from its top left corner."""
    box = page.locator(f"[data-figure='{figure}'] canvas").bounding_box()
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(box["x"] + end[0] * box["width"], box["y"] + end[1] * box["height"], steps=4)
    page.mouse.up()
    settle(page)


def handle(page, label):
    box = page.locator(f"[aria-label^='{label}']").first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_from_a_typed_function_to_a_checked_answer(page, site):
    open_tool(page, site, "differentiate")
    type_into(page, "f", "1/e^x")
    expect(page.locator(".answer annotation").last).to_have_text(r"\displaystyle {} = -e^{-x}")
    rules = ["Chain rule", "Reciprocal rule", "Exponential rule", "Multiply"]
    expect(page.locator(".working strong")).to_have_text(rules)

    before = picture(page, "tangent")
    drag(page, "tangent", handle(page, "The point"), (0.9, 0.5))
    assert float(link_state(page)["at"]) > 2
    assert picture(page, "tangent") != before

    type_into(page, "check", "-e^x/e^(x^2)")
    expect(page.locator(".verdict")).to_contain_text("at x = 1, your answer gives −1")
    type_into(page, "check", "sinh x - cosh x")
    expect(page.locator(".verdict")).to_contain_text("Correct")

    open_tool(page, site, "differentiate", f="x^2 + y^2")
    drag(page, "field", handle(page, "The point"), (0.3, 0.7))
    assert all(float(at) < 0 for at in link_state(page)["at"].split(","))

    open_tool(page, site, "differentiate", f="x^2", figure="secant")
    page.get_by_role("button", name="Next halving").click()
    expect(page.locator(".side")).to_contain_text("off by 0.5")

    open_tool(page, site, "differentiate", f="x y + x", figure="graph", player=2)
    expect(page.locator(".side")).to_contain_text("Forward")
    page.get_by_role("button", name="Next step").click()
    expect(page.locator(".side")).to_contain_text("Backward")

    # Whatever the names, KaTeX can typeset every line.
    open_tool(page, site, "differentiate", f=r"sin(`50% $\a{_^~` x) θ_max/rate", figure="tangent")
    expect(page.locator(".working li").first).to_be_visible()
    expect(page.locator(".katex-error")).to_have_count(0)

    # A long derivation is typeset only as far as it is read.
    open_tool(page, site, "differentiate", f="1/(1+" * 30 + "x" + ")" * 30)
    assert page.locator(".working li").count() < 40
    page.get_by_role("button", name="Show all 80 steps").dispatch_event("click")
    expect(page.locator(".working li")).to_have_count(80)


def test_a_link_at_fault_shows_none_of_the_opening_examples_steps(page, site):
    open_tool(page, site, "differentiate", f="derivative of x^2")
    expect(page.get_by_role("alert")).to_contain_text("is not part of a formula")
    steps = page.locator(".working").first
    expect(steps).to_contain_text("Product rule")
    expect(steps).to_be_hidden()
    page.get_by_role("button", name="Remove it").click()
    expect(steps).not_to_contain_text("Product rule")
    expect(steps).to_be_visible()
    settle(page)
