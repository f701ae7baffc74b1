"""What is particular to the Minimize page."""

from playwright.sync_api import expect

from harness.using import link_state, open_tool, picture, settle, type_into

FIGURE = "landscape"
HIMMELBLAU = {"f": "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", "start": "-1,-0.5", "rate": "0.01"}


def figure(page):
    return page.locator(f"[data-figure={FIGURE}]")


def spot(page, across, down):
    box = figure(page).locator("canvas").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def show(page, plot):
    page.get_by_role("radiogroup", name="Show").get_by_text(plot).click()
    settle(page)


def test_from_a_local_minimum_to_a_proven_global_one_and_a_race(page, site):
    open_tool(page, site, "minimize", f="x^4 - 3x^2 + x", start="2", rate="0.05")
    expect(page.get_by_text("Local minimum −1.07023 at x = 1.1309.")).to_be_visible()
    expect(page.get_by_text("This is only a local minimum")).to_be_visible()

    page.get_by_role("button", name="Search from −3 to 3").click()
    expect(page.get_by_text("Global minimum −3.51391 at x = −1.30084.")).to_be_visible()
    expect(page.get_by_text("Proven", exact=True)).to_be_visible()

    type_into(page, "bounds", "3, -3")
    expect(page.get_by_role("alert")).to_contain_text("from a lower number to a higher one")

    race = "differential-evolution,nelder-mead,bfgs"
    open_tool(page, site, "minimize", f="x^2 + y^2 + (z - 1)^2", method=race)
    expect(page.locator(".verdict", has_text="Converged")).to_have_count(3)
    before = picture(page, FIGURE)
    page.locator("select[name=up]").select_option("z")
    settle(page)
    assert picture(page, FIGURE) != before


def test_the_surface_turns_and_the_maps_fill_in(page, site):
    open_tool(page, site, "minimize", **HIMMELBLAU, view="-7,7,-4.6,4.6", steps="100")
    show(page, "3-D")
    before = picture(page, FIGURE)
    page.mouse.move(*spot(page, 0.5, 0.5))
    page.mouse.down()
    page.mouse.move(*spot(page, 0.7, 0.6), steps=4)
    page.mouse.up()
    settle(page)
    assert "turn" in link_state(page)
    assert picture(page, FIGURE) != before

    show(page, "Starts")
    expect(figure(page).get_by_text("ends near x =")).to_have_count(4)

    show(page, "Rates")
    expect(figure(page).get_by_text("diverged", exact=True)).to_be_visible()
    page.mouse.click(*spot(page, 0.9, 0.5))
    expect(page.locator(".verdict")).to_contain_text("Diverged")
    settle(page)
    assert float(link_state(page)["rate"]) > 1
