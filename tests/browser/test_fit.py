"""The Fit page in a browser: fitting a table of one's own, and dragging a line."""

import math

from playwright.sync_api import expect

from harness.using import downloaded, link_state, open_tool, picture, settle, type_into


def drag(page, handle, down):
    box = page.locator(f"[data-handle='{handle}']").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + down, steps=4)
    page.mouse.up()
    settle(page)


def test_a_file_is_fitted_with_no_guess_and_exported(page, site, tmp_path):
    rows = [f"{t / 4};{3 * math.sin(t / 2 + 1) + 5:.6f}".replace(".", ",") for t in range(60)]
    (tmp_path / "swing.csv").write_text("\n".join(["Time (s);Angle (deg)", *rows, "16;"]))
    open_tool(page, site, "fit")
    answer = page.locator(".answer")
    page.locator("input[type=file]").set_input_files(tmp_path / "swing.csv")
    expect(answer).to_contain_text("Best fit to 60 points")
    expect(page.get_by_text("1 row left out")).to_be_visible()

    settle(page)
    line = picture(page, "plot")
    page.get_by_role("button", name="Try them all").click()
    settle(page)
    page.get_by_role("region", name="Models ranked by AICc").get_by_role("button").first.click()
    settle(page)
    assert link_state(page)["f"] == "y = a sin(omega x + phi) + c"
    values = page.get_by_role("region", name="Parameters").locator("td:nth-child(2)")
    assert [round(float(text), 5) for text in values.all_inner_texts()] == [3, 2, 1, 5]
    assert picture(page, "plot") != line

    page.get_by_role("tab", name="Export").click()
    assert "Angle (deg)" in downloaded(page, page.locator("button[title='fit-plot.svg']"))

    type_into(page, "f", "y = a b x")
    expect(answer).to_contain_text("cannot determine a and b")


def test_learning_least_squares(page, site):
    open_tool(page, site, "fit", mode="learn", k=2, b=3)
    answer, surface = page.locator(".answer"), picture(page, "surface")
    drag(page, "right grip", 60)
    assert float(link_state(page)["k"]) < 1.8
    assert picture(page, "surface") != surface
    page.get_by_role("button", name="Move mine there").click()
    expect(answer).to_contain_text("Yours is within 1%")

    open_tool(page, site, "fit", mode="learn", topic="descent")
    expect(page.locator(".verdict[data-outcome=converged]")).to_have_count(3)
    page.get_by_role("button", name="Scale x").click()
    expect(answer).to_contain_text("round bowl")

    page.get_by_text("Overfitting", exact=True).click()
    settle(page)
    type_into(page, "degree", "12")
    expect(answer).to_contain_text("the curve follows the noise")
