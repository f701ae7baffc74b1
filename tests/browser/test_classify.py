"""Classify, as a reader uses it."""

from playwright.sync_api import expect

from harness.using import link_state, open_tool, picture, settle


def click_plane(page, across, down):
    canvas = page.locator("[data-figure='plane'] canvas")
    box = canvas.bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
    settle(page)


def test_bending_a_boundary_and_placing_points(page, site):
    open_tool(page, site, "classify")
    answer = page.locator(".answer")
    expect(answer).to_contain_text("A straight line can separate")

    page.get_by_text("Rings", exact=True).click()
    expect(answer).to_contain_text("No straight line can separate")
    settle(page)
    straight = picture(page, "plane")
    page.get_by_role("button", name="Switch on x² and y²").click()
    expect(answer).to_contain_text("with x² and y² a curve can")
    expect(page.locator(".method")).to_contain_text("120 of 120")
    settle(page)
    assert picture(page, "plane") != straight
    assert link_state(page).items() >= {"sample": "rings", "x2": "1", "y2": "1"}.items()

    open_tool(page, site, "classify", blank=1)
    click_plane(page, 0.3, 0.3)
    click_plane(page, 0.7, 0.7)
    expect(answer).to_contain_text("Add a point of class B")
    page.get_by_role("radiogroup", name="New points are").get_by_text("B", exact=True).click()
    settle(page)
    click_plane(page, 0.7, 0.3)
    expect(answer).to_contain_text("A straight line can separate")
    click_plane(page, 0.3, 0.7)
    expect(answer).to_contain_text("Switch on xy")

    page.reload()
    settle(page)
    expect(page.locator(".method")).to_contain_text("of 4)")
