"""The Solve page. Each test is a whole visit, since starting Python takes seconds."""

from playwright.sync_api import expect

from harness.using import link_state, open_tool, picture, settle, type_into


def expect_answer(page, words):
    expect(page.locator(".answer")).to_contain_text(words)
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def test_answers_are_exact_and_say_what_is_proven(page, site):
    open_tool(page, site, "solve")
    expect_answer(page, "m = 2.5")
    for equation, words in [
        ("cos x = x", "x = 0.7390851332151607"),
        ("x = 1e6", "x = 1000000"),
        ("e^x = 1 + 1e-9", "x = 9.999999995e−10"),
        ("x^2 + 1e-20 = 0", "There is no root between"),
        ("sin^2 x + cos^2 x = 1", "looks like an identity"),
    ]:
        type_into(page, "f", equation)
        expect_answer(page, words)

    type_into(page, "between", "0 to 10")
    type_into(page, "f", "sin(50x) = 0")
    expect_answer(page, "These are all the roots between 0 and 10.")
    page.get_by_text("All 160 roots").click()
    expect(page.get_by_text("0, 0.06283185307179587, ")).to_be_visible()
    type_into(page, "f", "ln x = x/e")
    expect_answer(page, "x ≈ 2.718281828459045")
    expect_answer(page, "Not proven")

    type_into(page, "between", "3")
    expect(page.get_by_role("alert")).to_contain_text("Type 2 numbers")


def test_sliders_clicks_and_remedies_steer_the_race(page, site):
    open_tool(page, site, "solve", f="y = m x", unknown="m", **{"given.x": 2, "given.y": 5})
    before = picture(page, "guesses")
    page.locator("input[type=range][name='given.x']").fill("-2")
    expect_answer(page, "m = −2.5")
    assert picture(page, "guesses") != before
    expect(page.get_by_text("but here the error falls")).to_have_count(3)

    open_tool(page, site, "solve", f="-2m = 5", method="proportional")
    press(page, "Swap the sides")
    expect(page.get_by_text("Converged in")).to_be_visible()
    assert link_state(page)["swap"] == "1"

    open_tool(page, site, "solve", f="m^2 = 2", method="newton")
    expect(page.get_by_text("the tangent is level")).to_be_visible()
    plot = page.locator("[data-figure=plot] canvas")
    plot.click(position={"x": 0.8 * plot.bounding_box()["width"], "y": 150})
    expect(page.get_by_text("to m = 1.41421")).to_be_visible()
    expect(page.get_by_role("cell", name="order 2.0")).to_be_visible()
    settle(page)
    assert float(link_state(page)["start"]) > 0
